/* The members of a tar or zip archive, in the order in which it holds them. */
#pragma once
#include "ingest/input.h"

typedef struct TmArchive TmArchive;

gboolean tm_is_tar(TmText head);
gboolean tm_is_zip(TmText head);
gboolean tm_is_archive(TmText head);

/* `input` has the bytes of `entry`, none of them taken, and must outlive the archive. */
TmArchive *tm_archive_open(const TmEntry *entry, TmInput *input, GError **error);
void tm_archive_free(TmArchive *archive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmArchive, tm_archive_free)

/* Moves to the next plain file. FALSE at the end, with an error if the archive is damaged or cut
 * short. `name` lasts until the next call; `size` is -1 if the archive does not say. */
gboolean tm_archive_next(TmArchive *archive, const char **name, gint64 *size, GError **error);

/* The bytes of that file, for use before the next move. */
TmSource *tm_archive_member(TmArchive *archive);

/* How much of the archive's file has been read. */
gint64 tm_archive_packed_bytes(const TmArchive *archive);
