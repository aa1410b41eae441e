/* Result tables: a row for each trial, with its case and its verdict.
 *
 * The table is read twice. The first pass finds how it writes numbers and dates, and which table it
 * is. */
#include "base/error.h"
#include "ingest/readers/chat.h"
#include "ingest/readers/table_cells.h"
#include "ingest/readers/table_identity.h"
#include "ingest/readers/table_rows.h"

enum { HEAD_BYTES = 256 << 10 };

typedef struct {
    TmReader *reader;
    TmTableStyle style;
    TmTableIdentity *identity;
    TmOrigin origin;
} Table;

static void survey_row(const TmJson *record, G_GNUC_UNUSED const GError *fault,
                       G_GNUC_UNUSED gint64 line, void *data) {
    Table *table = data;
    TmResultRow row;
    g_autoptr(GError) refusal = NULL;
    if (record && (tm_result_row_read(&table->style, record, &row, &refusal) ||
                   refusal->code == TM_ERROR_AMBIGUOUS))
        tm_table_identity_add(table->identity, record);
}

static void set_labels(TmReader *reader, const TmResultRow *row) {
    tm_set(reader, reader->started, "case_id", row->cells[TM_FIELD_CASE]);
    for (TmField field = TM_FIELD_HARNESS; field <= TM_FIELD_DIFFICULTY; field++)
        if (!tm_cell_is_blank(row->cells[field]))
            tm_set(reader, reader->started, tm_field_name(field), row->cells[field]);
    if (fabs(row->numbers[TM_FIELD_TRIAL]) < G_MAXINT)
        tm_set_integer(reader, reader->started, "trial", llround(row->numbers[TM_FIELD_TRIAL]));
    reader->started_ms = row->date_ms;
}

static void emit_verdict(TmReader *reader, const TmResultRow *row) {
    const double *numbers = row->numbers;
    tm_emit_score(reader, numbers[TM_FIELD_SCORE]);
    if (row->outcome != TM_OUTCOME_UNJUDGED) tm_emit_outcome(reader, row->outcome);
    if (row->outcome == TM_OUTCOME_UNJUDGED && numbers[TM_FIELD_SCORE] > 1 &&
        reader->options->pass_at == 1)
        tm_reader_problem(
            reader, TM_PROBLEM_NOTE,
            "scores go above 1, and pass from 1; --pass-at SCORE --replace sets another mark");
    const TmJson *why = row->cells[TM_FIELD_ERROR];
    TmText error = tm_cell_is_blank(why) || why->type == TM_JSON_BOOLEAN
                       ? tm_text(NULL)
                       : tm_text(tm_json_as_string(reader->arena, why, NULL));
    const char *remark = tm_text_find(tm_json_text(row->cells[TM_FIELD_OUTCOME], NULL), ":");
    if (!error.data && remark) error = tm_text_trim(tm_text(remark + 1));
    if (tm_json_equals(reader->finished, "outcome", "fail") && error.length)
        tm_emit_check(reader, TM_UNKNOWN, "verdict", FALSE, error);
    else if (!tm_json_equals(reader->finished, "outcome", "pass") && error.length)
        tm_set(reader, reader->finished, "error", TM_JSON_OF_TEXT(error));
}

static void keep_the_rest(TmReader *reader, const TmJson *record, const TmResultRow *row) {
    const double *numbers = row->numbers;
    for (TmField field = TM_FIELD_COST; field <= TM_FIELD_DURATION_MS; field++)
        tm_add_total(reader, tm_field_name(field), numbers[field]);
    if (isnan(numbers[TM_FIELD_DURATION_MS]))
        tm_add_total(reader, "duration_ms", numbers[TM_FIELD_DURATION_S] * 1000);

    TmJson *others = tm_json_new(reader->arena, TM_JSON_OBJECT);
    TM_JSON_EACH (cell, record) {
        gboolean used = cell->type == TM_JSON_NULL;
        for (TmField field = 0; field < TM_FIELDS; field++) used |= row->cells[field] == cell;
        if (!used) tm_json_add_node(reader->arena, others, cell->key, cell);
    }
    if (others->count) tm_json_add_node(reader->arena, reader->finished, "columns", others);
}

static void emit_row(const TmJson *record, const GError *fault, gint64 line, void *data) {
    Table *table = data;
    TmReader *reader = table->reader;
    TmResultRow row;
    g_autoptr(GError) refusal = NULL;
    reader->records.line = line;
    if (!record || !tm_result_row_read(&table->style, record, &row, &refusal)) {
        if (refusal) fault = refusal;
        gboolean harmless = fault->code == TM_ERROR_NOT_FOUND || fault->code == TM_ERROR_CUT_SHORT;
        tm_reader_problem(reader, harmless ? TM_PROBLEM_WARNING : TM_PROBLEM_LOSS, "%s",
                          fault->code == TM_ERROR_CUT_SHORT ? "the last line is cut short"
                                                            : fault->message);
        return;
    }
    tm_table_identify_row(table->identity, reader, record);
    set_labels(reader, &row);
    emit_verdict(reader, &row);
    keep_the_rest(reader, record, &row);
    TmVerdictHead verdict = {
        .form = "table",
        .report = reader->table.lineage,
        .judges = tm_json_as_string(reader->arena, row.cells[TM_FIELD_RUN_ID], NULL)};
    reader->head.verdict = &verdict;
    reader->head.origin = table->origin;
    tm_emit_end(reader);
}

static gboolean recognises(const TmProbe *probe) {
    g_autoptr(TmArena) arena = tm_arena_new();
    TmTableShape shape;
    const TmJson *rows = NULL;
    if (!tm_table_shape_of(probe->options, probe->head, arena, &shape, &rows)) return FALSE;
    if (probe->named || shape.is_sample_cut) return probe->named;
    /* Much else has a name and a status, so a file that was only come upon must also read well. */
    guint verdicts = 0;
    TM_JSON_EACH (row, rows) {
        const TmJson *found[TM_FIELDS];
        TmOutcome outcome;
        if (row->type != TM_JSON_OBJECT) continue;
        tm_fields_find(probe->options, row, found);
        double truth = tm_json_real(found[TM_FIELD_OUTCOME], NULL);
        verdicts += tm_verdict_in_words(found[TM_FIELD_OUTCOME], &outcome) ||
                    (truth >= 0 && truth <= 1) || !tm_cell_is_blank(found[TM_FIELD_SCORE]);
    }
    return 2 * verdicts > rows->count &&
           (shape.separator || rows->count > 1 || probe->layout == TM_LAYOUT_LINES);
}

static gboolean check_mapped_columns(const TmReadOptions *options, const TmJson *rows,
                                     GError **error) {
    for (TmField field = 0; field < TM_FIELDS; field++) {
        const char *name = tm_field_mapped(options, field);
        gboolean present = !name || !rows->count;
        TM_JSON_EACH (row, rows) {
            const TmJson *found[TM_FIELDS];
            if (row->type == TM_JSON_OBJECT)
                tm_fields_find(options, row, found), present |= found[field] != NULL;
        }
        /* In JSON only some rows may have it. */
        if (!present && tm_json_first(rows)->count == tm_json_last(rows)->count &&
            field != TM_FIELD_ERROR)
            return tm_fail(error, TM_ERROR_USAGE, "--map: the table has no column '%s'", name);
    }
    return TRUE;
}

static gboolean read_table(TmReader *reader, GError **error) {
    const TmReadOptions *options = reader->options;
    TmInput *input = reader->records.input;
    TmTableShape shape;
    const TmJson *rows = NULL;
    if (!tm_fields_check_map(options, FALSE, error)) return FALSE;
    if (!tm_table_shape_of(options, tm_input_peek(input, HEAD_BYTES), reader->file_arena, &shape,
                           &rows))
        return tm_fail(
            error, TM_ERROR_PARSE,
            "no header with a column for the case and one for the verdict; name them with --map case=COLUMN --map verdict=COLUMN");
    if (!shape.is_sample_cut && !check_mapped_columns(options, rows, error)) return FALSE;
    g_autoptr(TmInput) again = tm_input_again(input, reader->entry, error);
    if (!again) return FALSE;
    g_autoptr(TmTableIdentity) identity = tm_table_identity_new();
    g_autoptr(GString) scratch = g_string_new(NULL);
    Table table = {
        .reader = reader,
        .style = {options, shape.separator, options->decimal_mark, options->date_order, scratch},
        .identity = identity};
    tm_table_each_row(again, &shape, survey_row, &table);
    tm_table_identify(identity, reader);
    table.origin = (TmOrigin){tm_entry_stem(reader->entry, 0, reader->file_arena),
                              (guint64)reader->table.lineage};
    tm_table_each_row(input, &shape, emit_row, &table);
    return TRUE;
}

const TmFormat tm_format_table = {
    .name = "table",
    .summary = "results in CSV, TSV, JSON or JSON Lines, a row for each trial",
    .recognises = recognises,
    .read = read_table,
    .told_by_little = TRUE};
