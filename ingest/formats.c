/* The formats, and how a file's is recognised. */
#include "base/config.h"
#include "base/error.h"
#include "ingest/archive.h"
#include "ingest/json_scan.h"
#include "ingest/reader.h"

/* Those that are told by little come last. */
// clang-format off
#define FORMATS(X) \
    X(native) X(harbor) X(atif) X(swe_agent) X(mini_swe_agent) X(swe_bench) X(tau_bench) \
    X(tau2_bench) X(openhands_output) X(openhands_events) X(openhands_sdk) X(claude_stream) \
    X(claude_session) X(codex_stream) X(codex_session) X(gemini_stream) X(gemini_session) \
    X(inspect) X(promptfoo) X(otlp) X(jaeger) X(sqlite) X(table)
// clang-format on

#define DECLARE(name) extern const TmFormat tm_format_##name;
#define LIST(name) &tm_format_##name,

enum { SHORTEST_HEAD_BYTES = 8 << 10, LONGEST_HEAD_BYTES = 2 << 20, MOST_RECORDS = 64 };

FORMATS(DECLARE)

const TmFormat *const *tm_formats(void) {
    static const TmFormat *const formats[] = {FORMATS(LIST) NULL};
    return formats;
}

const TmFormat *tm_format_named(const char *name, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (const TmFormat *const *format = tm_formats(); *format; format++) {
        if (tm_config_same_key((*format)->name, name)) return *format;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*format)->name);
    }
    tm_fail(error, TM_ERROR_USAGE, "there is no format '%s'. The formats are %s", name, names->str);
    return NULL;
}

/* Takes the next record's text off `rest`. FALSE if the head ends within it. */
static gboolean next_record(TmText *rest, TmLayout layout, GString *record) {
    TmText text = *rest;
    const char *line_end = layout == TM_LAYOUT_LINES ? memchr(text.data, '\n', text.length) : NULL;
    TmJsonScan scan = {0};
    if (!line_end && !tm_json_scan(&scan, text)) {
        tm_json_scan_close(&scan, text, record);
        return FALSE;
    }
    gsize length = line_end ? (gsize)(line_end - text.data) : scan.at;
    g_string_append_len(record, text.data, (gssize)length);
    *rest = tm_text_of(text.data + length, text.length - length);
    return TRUE;
}

/* Returns whether a longer head would show more. */
static gboolean fill_probe(TmProbe *probe, gboolean head_is_all, TmArena *arena) {
    TmJson *records = tm_json_new(arena, TM_JSON_ARRAY);
    probe->records = records;
    probe->layout = tm_layout_of(probe->head);
    if (tm_is_archive(probe->head)) return FALSE;
    TmText rest = tm_text_trim(probe->head);
    if (probe->layout == TM_LAYOUT_ARRAY) rest.data++, rest.length--;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint tried = 0; tried < MOST_RECORDS; tried++) {
        while (rest.length && (g_ascii_isspace(*rest.data) || *rest.data == ','))
            rest.data++, rest.length--;
        if (!rest.length) break;
        gboolean is_object = *rest.data == '{';
        gboolean whole = next_record(&rest, probe->layout, g_string_truncate(text, 0));
        TmJson *record = is_object ? tm_json_read(arena, tm_text_in(text)) : NULL;
        if (record && !records->count) probe->first = record, probe->first_is_whole = whole;
        if (record) tm_json_link(records, record);
        if (!whole) return is_object && !head_is_all && records->count < 4;
    }
    return FALSE;
}

static gboolean recognises(const TmFormat *format, const TmProbe *probe) {
    return format && format->recognises && format->recognises(probe);
}

const TmFormat *tm_format_of(TmInput *input, TmProbe *probe, const TmFormat *preferred) {
    for (gsize bytes = SHORTEST_HEAD_BYTES;; bytes *= 16) {
        g_autoptr(TmArena) arena = tm_arena_new();
        TmText held = tm_input_peek(input, bytes + 1);
        probe->head = tm_text_of(held.data, MIN(held.length, bytes));
        probe->first = NULL;
        /* A tar file's members show through, and are not the file's own records. */
        if (tm_is_tar(probe->head)) return NULL;
        gboolean more =
            fill_probe(probe, held.length <= bytes, arena) && bytes < LONGEST_HEAD_BYTES;
        if (recognises(preferred, probe)) return preferred;
        for (const TmFormat *const *format = tm_formats(); *format; format++)
            if (!(more && (*format)->told_by_little) && recognises(*format, probe)) return *format;
        if (!more) return NULL;
    }
}
