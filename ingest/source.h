/* Where an input's bytes come from: a file, memory, or another source being decoded. */
#pragma once
#include "ingest/entry.h"

typedef struct TmSource TmSource;
struct TmSource {
    /* At least one byte and at most `room`; 0 at the end; -1 with `error` set. */
    gssize (*read)(TmSource *source, char *to, gsize room, GError **error);
    void (*free)(TmSource *source);
    gint64 raw_bytes; /* taken from the disk or the pipe so far; for progress */
};

/* An entry that is on disk or in memory. */
TmSource *tm_source_open(const TmEntry *entry, GError **error);
TmSource *tm_source_from_bytes(GBytes *bytes);
/* The descriptor stays the caller's. Reads return as soon as anything has come. */
TmSource *tm_source_from_descriptor(int descriptor);

/* If `head`, the bytes taken from `inner` so far, starts gzip, zstd or UTF-16: a source that owns
 * `inner` and gives it all decoded. Else NULL. */
TmSource *tm_source_decoding(TmSource *inner, TmText head);

/* Fails once more has come out of an archive than any real one holds for its size. */
gboolean tm_check_expansion(gint64 packed_bytes, gint64 unpacked_bytes, GError **error);
