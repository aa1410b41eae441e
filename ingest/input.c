#include "ingest/input.h"

#include "base/error.h"
#include "base/json_parse.h"

enum { LEAST_READ_BYTES = 32 << 10, MOST_READ_BYTES = 4 << 20, MAX_LAYERS = 3 };

static void make_room(TmInput *input, gsize bytes) {
    gsize held = input->end - input->start;
    if (input->buffer && input->end + bytes <= input->capacity) return;
    if (input->buffer && input->start) memmove(input->buffer, input->buffer + input->start, held);
    input->start = 0, input->end = held;
    if (input->buffer && held + bytes <= input->capacity) return;
    input->capacity = MAX(held + bytes, input->capacity + input->capacity / 2);
    input->buffer = g_realloc(input->buffer, input->capacity + TM_JSON_PADDING);
}

static gboolean read_more(TmInput *input, gsize bytes) {
    if (input->ended) return FALSE;
    gssize count = -1;
    if (input->end - input->start > TM_MAX_RECORD_BYTES) {
        tm_fail(&input->fault, TM_ERROR_LIMIT,
                "a record is larger than the limit of 1 GB; the rest of the file was not read");
        input->start = input->end;
    } else {
        make_room(input, bytes);
        count =
            input->source->read(input->source, input->buffer + input->end, bytes, &input->fault);
    }
    input->end += MAX(count, 0);
    input->ended = count <= 0;
    memset(input->buffer + input->end, 0, TM_JSON_PADDING);
    return count > 0;
}

gboolean tm_input_more(TmInput *input) {
    return read_more(input,
                     CLAMP(input->end - input->start, 4 * LEAST_READ_BYTES, MOST_READ_BYTES));
}

TmText tm_input_peek(TmInput *input, gsize bytes) {
    for (gsize held; (held = input->end - input->start) < bytes;)
        if (!read_more(input, CLAMP(bytes - held, LEAST_READ_BYTES, MOST_READ_BYTES))) break;
    return tm_input_held(input);
}

TmInput *tm_input_new(TmSource *source) {
    enum { MAGIC_BYTES = 4 };
    TmInput *input = g_new(TmInput, 1);
    *input = (TmInput){.source = source, .line = 1, .ended = !source};
    make_room(input, 2 * LEAST_READ_BYTES); /* for the read that finds the end, too */
    for (int layer = 0; source && layer < MAX_LAYERS; layer++) {
        TmText head = tm_input_peek(input, MAGIC_BYTES);
        if (input->fault || !(source = tm_source_decoding(input->source, head))) break;
        input->source = source;
        input->decoded = TRUE;
        input->start = input->end = 0;
        input->ended = FALSE;
    }
    if (tm_text_starts(tm_input_held(input), "\xEF\xBB\xBF")) input->start += 3;
    return input;
}

TmInput *tm_input_open(const TmEntry *entry, GError **error) {
    TmSource *source = tm_source_open(entry, error);
    return source ? tm_input_new(source) : NULL;
}

TmInput *tm_input_again(TmInput *input, const TmEntry *entry, GError **error) {
    if (entry->size && !input->ended) return tm_input_open(entry, error);
    TmText all = tm_input_peek(input, G_MAXSIZE);
    g_autoptr(GBytes) bytes = g_bytes_new_static(all.data, all.length);
    return tm_input_new(tm_source_from_bytes(bytes));
}

void tm_input_free(TmInput *input) {
    if (!input) return;
    if (input->source) input->source->free(input->source);
    g_clear_error(&input->fault);
    g_free(input->buffer);
    g_free(input);
}

TmText tm_input_take(TmInput *input, gsize bytes) {
    TmText taken = tm_text_of(input->buffer + input->start, bytes);
    input->start += bytes;
    for (const char *at = taken.data, *end = at + bytes; (at = memchr(at, '\n', end - at)); at++)
        input->line++;
    return taken;
}

gboolean tm_input_line(TmInput *input, TmText *line) {
    const char *end = NULL;
    TmText held = tm_input_held(input);
    for (gsize searched = 0; !(end = memchr(held.data + searched, '\n', held.length - searched));) {
        searched = held.length;
        gboolean more = tm_input_more(input);
        held = tm_input_held(input);
        if (!more) break;
    }
    if (!held.length) return FALSE;
    gsize length = end ? (gsize)(end - held.data) : held.length;
    input->start += length + (end != NULL);
    input->line++;
    *line = tm_text_of(held.data, length - (length && held.data[length - 1] == '\r'));
    return TRUE;
}

TmText tm_input_rest(TmInput *input) {
    while (tm_input_more(input)) continue;
    TmText rest = tm_input_held(input);
    input->start = input->end;
    return rest;
}

/* The length of `lines` without the last ones that hold `word`; all of it if every line does. */
static gsize length_before(TmText lines, const char *word) {
    for (gsize length = lines.length; length;) {
        const char *end = memrchr(lines.data, '\n', length - 1),
                   *start = end ? end + 1 : lines.data;
        if (!tm_text_find(tm_text_between(start, lines.data + length), word)) return length;
        length = start - lines.data;
    }
    return lines.length;
}

void tm_input_take_lines(TmInput *input, TmInput *piece, gsize bytes, const char *unfinished) {
    /* The last line that has text stays behind, so a piece knows whether it ends the file. */
    gsize length = 0;
    for (gsize wanted = bytes; !length; wanted = input->end - input->start + wanted / 2) {
        TmText held = tm_input_peek(input, wanted);
        if (input->ended) {
            length = held.length;
            break;
        }
        TmText text = tm_text_trim(held);
        const char *end = memrchr(held.data, '\n', text.data + text.length - held.data);
        length = end ? end + 1 - held.data : 0;
        if (unfinished) length = length_before(tm_text_of(held.data, length), unfinished);
    }
    TmInput spare = *piece;
    gsize left = input->end - input->start - length;
    *piece = (TmInput){.buffer = input->buffer,
                       .capacity = input->capacity,
                       .start = input->start,
                       .end = input->start + length,
                       .line = 1,
                       .ended = TRUE,
                       .is_piece = TRUE,
                       .continues = !input->ended};
    input->buffer = spare.buffer, input->capacity = spare.capacity;
    input->start = input->end = 0;
    if (input->capacity > MOST_READ_BYTES) {
        g_clear_pointer(&input->buffer, g_free);
        input->capacity = 0;
    }
    make_room(input, left + bytes);
    memcpy(input->buffer, piece->buffer + piece->end, left);
    input->end = left;
}
