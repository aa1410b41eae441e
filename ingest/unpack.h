/* Turns an archive's stream of members into folders that can be walked, in bounded memory and with
 * nothing on disk, where it would lie unredacted.
 *
 * A reader wants a whole folder, such as one trial. Members are therefore held until they pass a
 * budget, and then the finished folders nearest the top are let go. Archives list a folder's
 * members together, so only a single trial larger than the budget comes apart. */
#pragma once
#include "ingest/archive.h"

typedef struct TmUnpacker TmUnpacker;

/* Takes `input`, which has the bytes of `entry`. */
TmUnpacker *tm_unpacker_new(const TmEntry *entry, TmInput *input, GError **error);
void tm_unpacker_free(TmUnpacker *unpacker);

/* The next part: the archive as a folder with some of its members, or one very large member whose
 * bytes are then `*stream`, to be read before the next call. NULL at the end. An error comes after
 * all that could be read. */
TmEntry *tm_unpacker_next(TmUnpacker *unpacker, TmInput **stream, GError **error);

/* From 0 to 1. */
double tm_unpacker_progress(const TmUnpacker *unpacker);
