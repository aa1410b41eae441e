#include "ingest/readers/table_rows.h"

#include "base/error.h"
#include "ingest/readers/look_ahead.h"

#include <csv.h>

enum { MOST_TITLE_LINES = 30, SAMPLE_ROWS = 8 };

typedef struct {
    TmRowVisitor visit;
    void *context;
    TmArena *header_arena, *arena;
    const TmJson *header;
    TmJson *cells;
    gint64 line; /* where the row starts */
    gboolean at_end;
} Csv;

static void take_cell(void *bytes, size_t length, void *data) {
    Csv *csv = data;
    TmText text = tm_text_of(bytes ? bytes : "", length);
    /* Spreadsheets leave no-break spaces, and files joined end to end their byte order marks. */
    for (gsize before = 0; before != text.length;) {
        before = text.length;
        text = tm_text_trim(text);
        gsize lead = tm_text_starts(text, "\xC2\xA0")       ? 2
                     : tm_text_starts(text, "\xEF\xBB\xBF") ? 3
                                                            : 0;
        text = tm_text_of(text.data + lead, text.length - lead);
        if (text.length >= 2 && tm_text_is(tm_text_of(text.data + text.length - 2, 2), "\xC2\xA0"))
            text.length -= 2;
    }
    if (text.length)
        tm_json_add_text(
            csv->arena, csv->cells, NULL,
            tm_text_of(tm_arena_copy(csv->arena, text.data, text.length), text.length));
    else
        tm_json_add(csv->arena, csv->cells, NULL, TM_JSON_NULL);
}

static guint filled_length(const TmJson *cells) {
    guint length = 0, at = 0;
    TM_JSON_EACH (cell, cells)
        if (at++, cell->type != TM_JSON_NULL) length = at;
    return length;
}

static const TmJson *row_of(Csv *csv, GError **error) {
    guint columns = filled_length(csv->header);
    if (filled_length(csv->cells) > csv->header->count) {
        tm_fail(error, TM_ERROR_PARSE,
                "more cells than the header's %u; a cell that holds the separator needs quotes",
                columns);
        return NULL;
    }
    /* Writers leave out empty cells at the end, but a lone cell is a note, not a row. */
    if (csv->cells->count < columns && (csv->at_end || csv->cells->count == 1)) {
        tm_fail(error,
                csv->at_end && csv->cells->count > 1 ? TM_ERROR_CUT_SHORT : TM_ERROR_NOT_FOUND,
                "not a row of the table, and left out");
        return NULL;
    }
    TmJson *row = tm_json_new(csv->arena, TM_JSON_OBJECT);
    const TmJson *cell = tm_json_first(csv->cells);
    TM_JSON_EACH (name, csv->header) {
        TmText text = tm_json_text(cell, NULL);
        if (text.data && !tm_text_is_utf8(text)) {
            tm_fail(error, TM_ERROR_PARSE,
                    "not UTF-8 text; save the table as UTF-8 (in Excel, as CSV UTF-8)");
            return NULL;
        }
        const char *key = tm_json_string(name, NULL);
        if (key && text.data) tm_json_add_text(csv->arena, row, key, text);
        if (key && !text.data) tm_json_add(csv->arena, row, key, TM_JSON_NULL);
        if (cell) cell = cell->next;
    }
    return row;
}

static gboolean repeats_header(const Csv *csv) {
    return tm_json_hash(tm_json_first(csv->cells)) == tm_json_hash(tm_json_first(csv->header)) &&
           tm_json_hash(csv->cells) == tm_json_hash(csv->header);
}

static void take_row(G_GNUC_UNUSED int terminator, void *data) {
    Csv *csv = data;
    g_autoptr(GError) fault = NULL;
    if (!csv->header) {
        TmJson *header = tm_json_copy(csv->header_arena, csv->cells);
        for (TmJson *name = header->as.children.first; name; name = name->next) {
            g_autofree char *valid =
                name->type ? g_utf8_make_valid(name->as.string.data, -1) : NULL;
            if (valid) name->as.string = tm_text(tm_arena_strdup(csv->header_arena, valid));
        }
        csv->header = header;
    } else if (filled_length(csv->cells) && !repeats_header(csv)) {
        const TmJson *row = row_of(csv, &fault);
        csv->visit(row, fault, csv->line, csv->context);
    }
    tm_arena_reset(csv->arena);
    csv->cells = tm_json_new(csv->arena, TM_JSON_ARRAY);
    csv->line = 0;
}

static void each_csv_row(TmInput *input, const TmTableShape *shape, TmRowVisitor visit,
                         void *context) {
    g_autoptr(TmArena) header_arena = tm_arena_new();
    g_autoptr(TmArena) arena = tm_arena_new();
    Csv csv = {visit, context, header_arena, arena, NULL, tm_json_new(arena, TM_JSON_ARRAY),
               0,     FALSE};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, shape->separator);
    csv_set_blk_size(&parser, 64 << 10);
    if (tm_input_peek(input, shape->header_at).length >= shape->header_at)
        tm_input_take(input, shape->header_at);
    for (TmText line; tm_input_line(input, &line);) {
        if (!csv.line) csv.line = input->line - 1;
        csv_parse(&parser, line.data, line.length, take_cell, take_row, &csv);
        csv.at_end = input->ended && line.data + line.length == input->buffer + input->end;
        csv_parse(&parser, "\n", 1, take_cell, take_row, &csv);
    }
    if (csv.line) {
        g_autoptr(GError) fault = g_error_new(
            TM_ERROR, TM_ERROR_PARSE, "a quotation mark is never closed, so the rest was not read");
        visit(NULL, fault, csv.line, context);
    }
    csv_free(&parser);
}

static void each_json_row(TmInput *input, const TmTableShape *shape, TmRowVisitor visit,
                          void *context) {
    g_autoptr(TmJsonParser) parser = tm_json_parser_new();
    g_autoptr(TmArena) arena = tm_arena_new();
    TmRecords records = {.input = input, .parser = parser};
    g_autoptr(GError) fault = NULL;
    if (shape->array && !tm_records_enter(&records, shape->array, arena, &fault)) {
        visit(NULL, fault, records.line, context);
        return;
    }
    for (const TmJson *row; (row = tm_records_next(&records, &fault)) || fault;) {
        if (row && row->type != TM_JSON_OBJECT)
            tm_fail(&fault, TM_ERROR_PARSE, "not a JSON object");
        visit(fault ? NULL : row, fault, records.line, context);
        g_clear_error(&fault);
    }
}

void tm_table_each_row(TmInput *input, const TmTableShape *shape, TmRowVisitor visit,
                       void *context) {
    (shape->separator ? each_csv_row : each_json_row)(input, shape, visit, context);
}

typedef struct {
    TmArena *arena;
    TmJson *rows;
} Sample;

static void add_to_sample(const TmJson *row, G_GNUC_UNUSED const GError *fault,
                          G_GNUC_UNUSED gint64 line, void *data) {
    Sample *sample = data;
    if (row && sample->rows->count < SAMPLE_ROWS)
        tm_json_link(sample->rows, tm_json_copy(sample->arena, row));
}

static gboolean has_columns(const TmReadOptions *options, const TmJson *row) {
    const TmJson *found[TM_FIELDS];
    if (!tm_json_is(row, TM_JSON_OBJECT)) return FALSE;
    tm_fields_find(options, row, found);
    return (found[TM_FIELD_CASE] || found[TM_FIELD_RUN_ID]) &&
           (found[TM_FIELD_OUTCOME] || found[TM_FIELD_SCORE]);
}

static const TmJson *sample_of(TmText head, const TmTableShape *shape, TmArena *arena) {
    Sample sample = {arena, tm_json_new(arena, TM_JSON_ARRAY)};
    g_autoptr(GBytes) bytes = g_bytes_new_static(head.data, head.length);
    g_autoptr(TmInput) input = tm_input_new(tm_source_from_bytes(bytes));
    tm_table_each_row(input, shape, add_to_sample, &sample);
    return sample.rows;
}

static void take_name(void *bytes, size_t length, void *data) {
    Sample *names = data;
    tm_json_add(names->arena, names->rows, tm_arena_copy(names->arena, bytes, length),
                TM_JSON_NULL);
}

static gboolean find_header(const TmReadOptions *options, TmText head, TmArena *arena,
                            TmTableShape *shape) {
    TmText rest = head, line;
    for (int tried = 0; tried < MOST_TITLE_LINES && tm_text_next_line(&rest, &line); tried++) {
        const char *old_mac_end = memchr(line.data, '\r', line.length);
        if (old_mac_end) line.length = old_mac_end - line.data;
        for (const char *separator = ",;\t|"; *separator; separator++) {
            if (!memchr(line.data, *separator, line.length)) continue;
            Sample names = {arena, tm_json_new(arena, TM_JSON_OBJECT)};
            struct csv_parser parser;
            csv_init(&parser, 0);
            csv_set_delim(&parser, *separator);
            csv_parse(&parser, line.data, line.length, take_name, NULL, &names);
            csv_fini(&parser, take_name, NULL, &names);
            csv_free(&parser);
            *shape = (TmTableShape){.separator = *separator, .header_at = line.data - head.data};
            if (has_columns(options, names.rows)) return TRUE;
        }
    }
    return FALSE;
}

static gboolean some_row_has_columns(const TmReadOptions *options, const TmJson *rows) {
    TM_JSON_EACH (row, rows)
        if (has_columns(options, row)) return TRUE;
    return FALSE;
}

/* Such as task_id or caseId. A bare `id` may be anything's. */
static gboolean is_named_as_id(const TmJson *member) {
    return member && member->key_length > strlen("id") &&
           !g_ascii_strcasecmp(member->key + member->key_length - strlen("id"), "id");
}

/* One case's result may list its tests, each with a name and a status. */
static gboolean lists_own_tests(const TmReadOptions *options, const TmJson *result,
                                const TmJson *list) {
    const TmJson *outer[TM_FIELDS], *inner[TM_FIELDS];
    if (!has_columns(options, tm_json_first(list))) return FALSE;
    tm_fields_find(options, result, outer);
    tm_fields_find(options, tm_json_first(list), inner);
    return is_named_as_id(outer[TM_FIELD_CASE]) &&
           tm_json_is(outer[TM_FIELD_OUTCOME], TM_JSON_BOOLEAN) && inner[TM_FIELD_CASE] &&
           !is_named_as_id(inner[TM_FIELD_CASE]);
}

static const TmJson *rows_within(const TmReadOptions *options, const TmJson *document) {
    TM_JSON_EACH (member, tm_json_is(document, TM_JSON_OBJECT) ? document : NULL)
        if (member->type == TM_JSON_ARRAY && !strchr(member->key, '.') &&
            some_row_has_columns(options, member) && !lists_own_tests(options, document, member))
            return member;
    return NULL;
}

static const TmJson *sample_of_json(const TmReadOptions *options, TmText head, TmArena *arena,
                                    TmTableShape *shape) {
    TmText rest;
    const TmJson *top = tm_first_value(head, arena, &rest);
    const TmJson *within = rest.length ? NULL : rows_within(options, top);
    *shape = (TmTableShape){.array = within ? within->key : NULL};
    if (within || tm_json_is(top, TM_JSON_ARRAY)) return within ? within : top;
    const TmJson *rows = sample_of(head, shape, arena);
    if (rows->count || rest.data) return rows;
    shape->is_sample_cut = TRUE;
    TmJson *only = tm_json_new(arena, TM_JSON_ARRAY);
    tm_json_add_node(arena, only, NULL, top);
    return only;
}

gboolean tm_table_shape_of(const TmReadOptions *options, TmText head, TmArena *arena,
                           TmTableShape *shape, const TmJson **sample) {
    if (tm_text_starts(tm_text_trim(head), "{") || tm_layout_of(head) == TM_LAYOUT_ARRAY) {
        *sample = sample_of_json(options, head, arena, shape);
        return some_row_has_columns(options, *sample);
    }
    if (memchr(head.data, '\0', head.length) || !find_header(options, head, arena, shape))
        return FALSE;
    *sample = sample_of(head, shape, arena);
    return TRUE;
}
