#include "ingest/records.h"

#include "base/error.h"
#include "ingest/json_scan.h"

enum { END = -1 };

TmLayout tm_layout_of(TmText head) {
    head = tm_text_trim(head);
    TmText rest = head, first = {0}, second = {0};
    tm_text_next_line(&rest, &first);
    if (tm_text_starts(head, "[")) {
        /* Not "[2027-01-01] starting" at the top of a log. */
        TmText inside = tm_text_trim(tm_text_of(head.data + 1, head.length - 1));
        return !inside.length || strchr("{[]", inside.data[0]) ? TM_LAYOUT_ARRAY : TM_LAYOUT_LINES;
    }
    if (!tm_text_starts(head, "{") || !rest.length) return TM_LAYOUT_LINES;
    TmJsonScan scan = {0};
    if (tm_json_scan(&scan, first) || scan.in_string) return TM_LAYOUT_LINES;
    while (tm_text_next_line(&rest, &second) && !second.length) continue;
    /* A first line that is cut short, with whole records after it. */
    return tm_text_starts(second, "{\"") ? TM_LAYOUT_LINES : TM_LAYOUT_VALUES;
}

/* Skips white space and any of `also`, and returns the next byte without taking it. */
static int next_byte(TmInput *input, const char *also) {
    do {
        TmText held = tm_input_held(input);
        gsize at = 0;
        while (at < held.length &&
               (g_ascii_isspace(held.data[at]) || (held.data[at] && strchr(also, held.data[at]))))
            at++;
        tm_input_take(input, at);
        if (at < held.length) return (guchar)held.data[at];
    } while (tm_input_more(input));
    return END;
}

static const TmJson *parse(TmRecords *records, TmText text, gboolean may_be_cut, GError **error) {
    g_autoptr(GError) fault = NULL;
    const TmJson *value = tm_json_parse_padded(records->parser, text, &fault);
    if (value) return value;
    records->line += tm_json_parser_error_line(records->parser) - 1;
    if (fault->code == TM_ERROR_CUT_SHORT && !may_be_cut) fault->code = TM_ERROR_PARSE;
    g_propagate_error(error, g_steal_pointer(&fault));
    return NULL;
}

static const TmJson *next_value(TmRecords *records, GError **error) {
    TmInput *input = records->input;
    TmJsonScan scan;
    scan.at = scan.whole = scan.depth = scan.in_string = 0;
    records->line = input->line;
    while (!tm_json_scan(&scan, tm_input_held(input)))
        if (!tm_input_more(input)) {
            records->finished = TRUE;
            scan.at = tm_input_held(input).length;
            break;
        }
    return parse(records, tm_input_take(input, scan.at), FALSE, error);
}

static const TmJson *next_line(TmRecords *records, GError **error) {
    TmInput *input = records->input;
    TmText line = {0};
    while (!line.length) {
        records->line = input->line;
        if (!tm_input_line(input, &line)) return NULL;
        /* Files that were joined end to end each bring their own byte order mark. */
        if (tm_text_starts(line, "\xEF\xBB\xBF")) line.data += 3, line.length -= 3;
        line = tm_text_trim(line);
    }
    GError *fault = NULL;
    const TmJson *record = parse(records, line, TRUE, &fault);
    if (!fault) return record;
    if (fault->code == TM_ERROR_CUT_SHORT && (input->continues || next_byte(input, "") != END))
        fault->code = TM_ERROR_PARSE;
    g_propagate_error(error, fault);
    return NULL;
}

static const TmJson *fail_cut_short(TmRecords *records, GError **error) {
    records->finished = TRUE;
    records->line = records->input->line;
    tm_fail(error, TM_ERROR_PARSE, "the JSON is cut short");
    return NULL;
}

const TmJson *tm_records_next(TmRecords *records, GError **error) {
    TmInput *input = records->input;
    if (!records->layout) {
        next_byte(input, "");
        TmText head = tm_input_held(input);
        /* On a pipe, wait for no more than it takes to tell. */
        while ((head.length < 2 || head.data[head.length - 1] != '\n') && head.length < 4096 &&
               tm_input_more(input))
            head = tm_input_held(input);
        records->layout = tm_layout_of(tm_input_held(input));
    }
    if (records->layout == TM_LAYOUT_LINES) return next_line(records, error);
    /* Within a document, the records end with their array. */
    while (!records->finished && (records->in_array || !records->depth)) {
        int byte = next_byte(input, ",");
        if (byte == END) return records->in_array ? fail_cut_short(records, error) : NULL;
        if (records->layout != TM_LAYOUT_ARRAY || byte != (records->in_array ? ']' : '['))
            return next_value(records, error);
        tm_input_take(input, 1);
        records->in_array = !records->in_array;
    }
    return NULL;
}

const TmJson *tm_records_document(TmRecords *records, GError **error) {
    records->line = records->input->line;
    records->finished = TRUE;
    return parse(records, tm_input_rest(records->input), FALSE, error);
}

/* Reads members into the innermost open object until it closes, or until the one named `wanted`
 * turns out to start with `opening`, which is then taken. `*key` says which of the two it was. */
static gboolean read_members(TmRecords *records, const char *wanted, char opening, TmArena *arena,
                             const char **key, GError **error) {
    TmInput *input = records->input;
    for (int byte; (byte = next_byte(input, ",")) != '}';) {
        if (byte == END || records->finished) return fail_cut_short(records, error) != NULL;
        const TmJson *name = next_value(records, error);
        if (!name) return FALSE;
        if (name->type != TM_JSON_STRING || next_byte(input, "") != ':')
            return tm_fail(error, TM_ERROR_PARSE, "not valid JSON: a key and a colon expected");
        *key = tm_arena_strdup(arena, name->as.string.data);
        if (next_byte(input, ":") == opening && wanted && g_str_equal(*key, wanted))
            return tm_input_take(input, 1), TRUE;
        const TmJson *value = next_value(records, error);
        if (!value) return FALSE;
        tm_json_add_node(arena, records->around[records->depth - 1], *key,
                         tm_json_copy(arena, value));
    }
    tm_input_take(input, 1);
    records->depth--;
    *key = NULL;
    return TRUE;
}

const TmJson *tm_records_enter(TmRecords *records, const char *path, TmArena *arena,
                               GError **error) {
    g_auto(GStrv) names = g_strsplit(path, ".", G_N_ELEMENTS(records->around));
    records->layout = TM_LAYOUT_ARRAY;
    records->line = records->input->line;
    if (next_byte(records->input, "") != '{')
        return tm_fail(error, TM_ERROR_PARSE, "expected a JSON object"), NULL;
    tm_input_take(records->input, 1);
    TmJson *root = records->around[0] = tm_json_new(arena, TM_JSON_OBJECT);
    records->depth = 1;
    for (char **name = names; *name; name++) {
        const char *key = NULL;
        if (!read_members(records, *name, name[1] ? '{' : '[', arena, &key, error)) return NULL;
        if (!key) break;
        records->in_array = !name[1];
        if (!name[1]) break;
        TmJson *parent = records->around[records->depth - 1];
        records->around[records->depth++] = tm_json_add(arena, parent, key, TM_JSON_OBJECT);
    }
    records->finished = !records->depth;
    return root;
}

gboolean tm_records_leave(TmRecords *records, TmArena *arena, GError **error) {
    const char *key = NULL;
    while (records->depth && !records->finished)
        if (!read_members(records, NULL, 0, arena, &key, error)) return FALSE;
    return TRUE;
}
