/* A file's bytes through a buffer that holds one record at a time. gzip, zstd and UTF-16 are
 * decoded, and a byte order mark is dropped.
 *
 * A fault, such as a record past the limit, ends the input as if the file did, and stays in
 * `fault` for whoever opened it. Texts last until the next call, and TM_JSON_PADDING follows them.
 */
#pragma once
#include "ingest/source.h"

enum { TM_MAX_RECORD_BYTES = 1 << 30 };

typedef struct {
    TmSource *source;
    char *buffer;
    gsize capacity, start, end; /* what is not yet taken lies from `start` to `end` */
    gint64 line;                /* of `start`, from 1 */
    gboolean ended;             /* the source has no more */
    gboolean decoded;           /* its bytes are not those of the file */
    gboolean is_piece;          /* it holds a part of its file */
    gboolean continues;         /* and the file goes on after it */
    GError *fault;
} TmInput;

/* Takes `source`, which is NULL for an input that tm_input_take_lines() fills. */
TmInput *tm_input_new(TmSource *source);
TmInput *tm_input_open(const TmEntry *entry, GError **error);
/* A second input from the start of the first, none of which has been taken. A stream is held whole
 * for that, and the second must then be done with before the first goes on. */
TmInput *tm_input_again(TmInput *input, const TmEntry *entry, GError **error);
void tm_input_free(TmInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmInput, tm_input_free)

static inline TmText tm_input_held(const TmInput *input) {
    return tm_text_of(input->buffer + input->start, input->end - input->start);
}

/* Reads once more. FALSE if nothing came. */
gboolean tm_input_more(TmInput *input);
/* All that is held, after reading until that is `bytes` or the file has ended. */
TmText tm_input_peek(TmInput *input, gsize bytes);
/* Takes `bytes` of what is held. */
TmText tm_input_take(TmInput *input, gsize bytes);
/* Takes the next line, without its line end. */
gboolean tm_input_line(TmInput *input, TmText *line);
/* Takes all the rest. */
TmText tm_input_rest(TmInput *input);

/* Moves about `bytes` of whole lines into `piece`, whose lines count from 1. Buffers are swapped,
 * so that the bytes stay in the cache of the thread that read them and will parse them. If it can,
 * the piece ends with a line that lacks `unfinished`, which may be NULL. */
void tm_input_take_lines(TmInput *input, TmInput *piece, gsize bytes, const char *unfinished);
