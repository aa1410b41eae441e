/* Result tables: a row for each trial, with its case and its verdict.
 *
 * The table is read twice. The first pass finds how it writes numbers and dates, and which table it
 * is: rows have no ids, so theirs are made from the table's and their own content. */
#include "base/config.h"
#include "base/error.h"
#include "ingest/readers/table_rows.h"

enum { HEAD_BYTES = 256 << 10, MOST_SAMPLED_ROWS = 2048 };

typedef struct {
    TmReader *reader;
    TmTableShape shape;
    char decimal_mark;
    TmDateOrder date_order;
    GArray *hashes;      /* of the rows that can be read, as guint32 */
    guint64 content;     /* of the same, in any order */
    GHashTable *repeats; /* how often each row has come so far */
    GString *scratch;
} Table;

typedef struct {
    const TmJson *cells[TM_FIELDS];
    double numbers[TM_FIELDS];
    TmOutcome outcome;
    gint64 date_ms;
} Row;

static gboolean is_blank(const TmJson *cell) {
    static const char *const blanks[] = {"",     "-",   "–",    "n/a",  "na",
                                         "#n/a", "nan", "none", "null", NULL};
    const char *text = tm_json_string(cell, NULL);
    for (const char *const *blank = blanks; text && *blank; blank++)
        if (!g_ascii_strcasecmp(text, *blank)) return TRUE;
    return !tm_json_get(cell, NULL);
}

/* Which of its points and commas is the decimal mark: that one, ' ' for none, or 0 if the number
 * alone cannot tell, as with 1,234. */
static char decimal_mark_in(const char *digits, gboolean is_count) {
    const char *point = strrchr(digits, '.'), *comma = strrchr(digits, ',');
    const char *mark = !point ? comma : !comma ? point : MAX(point, comma);
    if (!mark) return ' ';
    if (point && comma) return *mark;
    if (strchr(digits, *mark) != mark) return ' ';
    const char *whole = digits + (*digits == '-');
    gboolean may_group = strspn(mark + 1, "0123456789") == 3 && !mark[4] && mark > whole &&
                         mark - whole <= 3 && *whole != '0';
    return !may_group ? *mark : is_count ? ' ' : 0;
}

static gboolean read_number(Table *table, const TmJson *cell, gboolean is_count, double *number,
                            GError **error) {
    *number = tm_json_is(cell, TM_JSON_STRING) ? NAN : tm_json_real(cell, NULL);
    if (is_blank(cell) || !isnan(*number)) return TRUE;
    const char *text = cell->type == TM_JSON_STRING ? cell->as.string.data : "?";
    GString *digits = g_string_assign(table->scratch, text);
    static const char *const dropped[] = {"USD",    "US$", "$", " ", "\u00A0",
                                          "\u202F", "'",   "’", "_"};
    for (gsize i = 0; i < G_N_ELEMENTS(dropped); i++) g_string_replace(digits, dropped[i], "", 0);
    double scale = g_str_has_suffix(digits->str, "%") ? 100 : 1;
    g_string_truncate(digits, digits->len - (scale > 1));
    char mark = decimal_mark_in(digits->str, is_count);
    if (!table->decimal_mark && mark != ' ') table->decimal_mark = mark;
    /* With commas between its cells, a table's 1.234 has a decimal point. */
    if (!mark && !(mark = table->decimal_mark) && table->shape.separator != ';' &&
        strchr(digits->str, '.'))
        mark = '.';
    if (!mark)
        return tm_fail(
            error, TM_ERROR_AMBIGUOUS,
            "%s: '%s' may have decimals or thousands; say which with --decimal point or --decimal comma",
            cell->key, text);
    if (mark != ',') g_string_replace(digits, ",", "", 0);
    if (mark != '.') g_string_replace(digits, ".", "", 0);
    g_strdelimit(digits->str, ",", '.');
    *number =
        tm_json_real(&(TmJson){.type = TM_JSON_STRING, .as.string = tm_text_in(digits)}, NULL) /
        scale;
    return !isnan(*number) || tm_fail(error, TM_ERROR_PARSE, "%s: not a number", cell->key);
}

static gboolean read_date(Table *table, const TmJson *cell, gint64 *date_ms, GError **error) {
    enum { DAYS_BEFORE_1970 = 25569, MOST_DAYS = 100000, DAY_MS = 24 * 60 * 60 * 1000 };
    *date_ms = TM_UNKNOWN;
    g_autoptr(GError) fault = NULL;
    const char *text = tm_json_string(cell, NULL);
    if (is_blank(cell) || (text && tm_time_parse_in(text, &table->date_order, date_ms, &fault)))
        return TRUE;
    if (g_error_matches(fault, TM_ERROR, TM_ERROR_AMBIGUOUS))
        return tm_fail(
            error, TM_ERROR_AMBIGUOUS,
            "%s: in '%s' the day or the month may come first; say which with --date-order dmy or --date-order mdy",
            cell->key, text);
    double days = NAN; /* as a spreadsheet counts them */
    if (read_number(table, cell, FALSE, &days, NULL) && days > DAYS_BEFORE_1970 && days < MOST_DAYS)
        *date_ms = llround((days - DAYS_BEFORE_1970) * DAY_MS / 1000) * 1000;
    else if (days >= MOST_DAYS)
        *date_ms = tm_json_time(&(TmJson){.type = TM_JSON_REAL, .as.real = days}, NULL);
    return *date_ms != TM_UNKNOWN ||
           tm_fail(error, TM_ERROR_PARSE,
                   "%s: not a date; write it as 2027-01-31 or 2027-01-31T08:05:00Z", cell->key);
}

static gboolean read_verdict(Table *table, Row *row, GError **error) {
    const TmJson *cell = row->cells[TM_FIELD_OUTCOME];
    row->outcome = TM_OUTCOME_UNJUDGED;
    if (is_blank(cell) || tm_verdict_in_words(cell, &row->outcome)) return TRUE;
    /* A status such as "completed" leaves it to the score. */
    double score = NAN;
    if (!read_number(table, cell, FALSE, &score, NULL))
        return row->cells[TM_FIELD_SCORE] ||
               tm_fail(
                   error, TM_ERROR_PARSE,
                   "%s: '%.40s' is no verdict; write pass or fail, or name another column with --map verdict=COLUMN",
                   cell->key, tm_json_as_string(table->reader->arena, cell, NULL));
    gboolean is_truth = (score == 0 || score == 1) && row->cells[TM_FIELD_SCORE];
    if (is_truth) row->outcome = score ? TM_OUTCOME_PASS : TM_OUTCOME_FAIL;
    if (!is_truth) row->numbers[TM_FIELD_SCORE] = score;
    return TRUE;
}

static gboolean is_totals(const TmJson *label) {
    static const char *const words[] = {"total",   "totals", "grand total", "sum",
                                        "average", "mean",   "overall",     NULL};
    const char *text = tm_json_string(label, NULL);
    for (const char *const *word = words; text && *word; word++)
        if (tm_config_same_key(text, *word)) return TRUE;
    return FALSE;
}

/* The error is TM_ERROR_NOT_FOUND for a line that is no result, and so no loss. */
static gboolean read_row(Table *table, const TmJson *record, Row *row, GError **error) {
    tm_fields_find(table->reader->options, record, row->cells);
    const TmJson *verdict = row->cells[TM_FIELD_OUTCOME], *named = row->cells[TM_FIELD_CASE];
    if (table->shape.separator &&
        (is_totals(named) || (is_blank(named) && is_totals(tm_json_first(record)))) &&
        !tm_verdict_in_words(verdict, &row->outcome))
        return tm_fail(error, TM_ERROR_NOT_FOUND, "a row of totals, and left out");
    if (!tm_json_get(named, NULL) && !tm_json_get(row->cells[TM_FIELD_RUN_ID], NULL))
        return tm_fail(error, TM_ERROR_PARSE, "no case");
    /* Every cell is read, so that one cannot hide what a later one shows of the table's ways. */
    g_autoptr(GError) fault = NULL;
    for (TmField field = 0; field < TM_FIELDS; field++) {
        row->numbers[field] = NAN;
        gboolean is_count = field == TM_FIELD_TRIAL ||
                            (field >= TM_FIELD_INPUT_TOKENS && field <= TM_FIELD_DURATION_MS);
        if (is_count || field == TM_FIELD_SCORE || field >= TM_FIELD_COST)
            read_number(table, row->cells[field], is_count, &row->numbers[field],
                        fault || field == TM_FIELD_TRIAL ? NULL : &fault);
    }
    read_date(table, row->cells[TM_FIELD_DATE], &row->date_ms, fault ? NULL : &fault);
    read_verdict(table, row, fault ? NULL : &fault);
    if (!fault) return TRUE;
    g_propagate_error(error, g_steal_pointer(&fault));
    return FALSE;
}

static guint64 hash_of(const TmJson *record) {
    guint64 hash = 0;
    TM_JSON_EACH (cell, record) hash = tm_hash(tm_text("cell"), hash + tm_json_hash(cell));
    return hash;
}

static void survey_row(const TmJson *record, G_GNUC_UNUSED const GError *fault,
                       G_GNUC_UNUSED gint64 line, void *data) {
    Table *table = data;
    Row row;
    g_autoptr(GError) refusal = NULL;
    if (!record ||
        (!read_row(table, record, &row, &refusal) && refusal->code != TM_ERROR_AMBIGUOUS))
        return;
    guint64 hash = hash_of(record);
    table->content += hash;
    g_array_append_val(table->hashes, (guint32){hash >> 32});
}

static gboolean has_in_order(const GArray *hashes, const TmJson *sample) {
    const TmJson *wanted = tm_json_first(sample);
    for (guint i = 0; wanted && i < hashes->len; i++)
        if (g_array_index(hashes, guint32, i) == tm_json_integer(wanted, NULL))
            wanted = wanted->next;
    return tm_json_first(sample) && !wanted;
}

static void identify(Table *table) {
    TmReader *reader = table->reader;
    TmJson *sample = tm_json_new(reader->file_arena, TM_JSON_ARRAY);
    for (guint i = 0; i < table->hashes->len; i += 1 + table->hashes->len / MOST_SAMPLED_ROWS)
        tm_json_add_integer(reader->file_arena, sample, NULL,
                            g_array_index(table->hashes, guint32, i));
    const char *named = reader->options->batch;
    gint64 batch = named ? (gint64)(tm_hash(tm_text(named), 0) >> 1) : 0;
    gint64 content = (gint64)(table->content >> 1) ^ batch;
    TmTableFile *ours = &reader->table;
    *ours = (TmTableFile){content, content,
                          (gint64)(tm_hash(tm_text(reader->entry->name), 0) >> 1) ^ batch, sample,
                          batch};
    const GArray *known = reader->options->known_tables;
    for (guint i = 0; known && i < known->len; i++) {
        const TmTableFile *other = &g_array_index(known, TmTableFile, i);
        if (other->content == content ||
            (other->name == ours->name && has_in_order(table->hashes, other->sample)))
            ours->lineage = other->lineage;
        if (other->content == content) break;
    }
}

static void emit_results(TmReader *reader, const TmJson *record, const Row *row) {
    const double *numbers = row->numbers;
    tm_emit_score(reader, numbers[TM_FIELD_SCORE]);
    if (row->outcome != TM_OUTCOME_UNJUDGED) tm_emit_outcome(reader, row->outcome);
    if (row->outcome == TM_OUTCOME_UNJUDGED && numbers[TM_FIELD_SCORE] > 1 &&
        reader->options->pass_at == 1)
        tm_reader_problem(
            reader, TM_PROBLEM_NOTE,
            "scores go above 1, and pass from 1; --pass-at SCORE --replace sets another mark");
    const TmJson *why = row->cells[TM_FIELD_ERROR];
    TmText error = is_blank(why) || why->type == TM_JSON_BOOLEAN
                       ? tm_text(NULL)
                       : tm_text(tm_json_as_string(reader->arena, why, NULL));
    const char *remark = tm_text_find(tm_json_text(row->cells[TM_FIELD_OUTCOME], NULL), ":");
    if (!error.data && remark) error = tm_text_trim(tm_text(remark + 1));
    if (tm_json_equals(reader->finished, "outcome", "fail") && error.length)
        tm_emit_check(reader, TM_UNKNOWN, "verdict", FALSE, error);
    else if (!tm_json_equals(reader->finished, "outcome", "pass") && error.length)
        tm_set(reader, reader->finished, "error",
               &(TmJson){.type = TM_JSON_STRING, .as.string = error});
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
    Row row;
    g_autoptr(GError) refusal = NULL;
    reader->records.line = line;
    if (!record || !read_row(table, record, &row, &refusal)) {
        if (refusal) fault = refusal;
        gboolean harmless = fault->code == TM_ERROR_NOT_FOUND || fault->code == TM_ERROR_CUT_SHORT;
        tm_reader_problem(reader, harmless ? TM_PROBLEM_WARNING : TM_PROBLEM_LOSS, "%s",
                          fault->code == TM_ERROR_CUT_SHORT ? "the last line is cut short"
                                                            : fault->message);
        return;
    }
    guint64 hash = hash_of(record);
    gsize repeat =
        GPOINTER_TO_SIZE(g_hash_table_lookup(table->repeats, GSIZE_TO_POINTER(hash))) + 1;
    g_hash_table_insert(table->repeats, GSIZE_TO_POINTER(hash), GSIZE_TO_POINTER(repeat));
    reader->identity =
        tm_hash(tm_text("table"), tm_hash(tm_text("row"), hash + repeat) + reader->table.lineage);
    for (TmField field = 0; field <= TM_FIELD_DIFFICULTY; field++)
        if (field == TM_FIELD_CASE || (field >= TM_FIELD_HARNESS && !is_blank(row.cells[field])))
            tm_set(reader, reader->started, tm_field_name(field), row.cells[field]);
    if (fabs(row.numbers[TM_FIELD_TRIAL]) < G_MAXINT)
        tm_set_integer(reader, reader->started, "trial", llround(row.numbers[TM_FIELD_TRIAL]));
    reader->started_ms = row.date_ms;
    emit_results(reader, record, &row);
    TmVerdictHead verdict = {
        .form = "table",
        .report = reader->table.lineage,
        .judges = tm_json_as_string(reader->arena, row.cells[TM_FIELD_RUN_ID], NULL)};
    reader->head.verdict = &verdict;
    if (!reader->state) {
        tm_emit_origin(reader, 0);
        reader->state = tm_arena_strdup(reader->file_arena, reader->head.origin.name);
    }
    reader->head.origin = (TmOrigin){reader->state, (guint64)reader->table.lineage};
    tm_emit_end(reader);
}

static gboolean recognises(const TmProbe *probe) {
    g_autoptr(TmArena) arena = tm_arena_new();
    TmTableShape shape;
    const TmJson *rows = NULL;
    if (!tm_table_shape_of(probe->options, probe->head, arena, &shape, &rows)) return FALSE;
    /* Much else has a name and a status, so a file that was only come upon must also read well. */
    guint verdicts = 0;
    TM_JSON_EACH (row, rows) {
        const TmJson *found[TM_FIELDS];
        TmOutcome outcome;
        if (row->type != TM_JSON_OBJECT) continue;
        tm_fields_find(probe->options, row, found);
        double truth = tm_json_real(found[TM_FIELD_OUTCOME], NULL);
        verdicts += tm_verdict_in_words(found[TM_FIELD_OUTCOME], &outcome) ||
                    (truth >= 0 && truth <= 1) || !is_blank(found[TM_FIELD_SCORE]);
    }
    return probe->named || (2 * verdicts > rows->count && (shape.separator || rows->count > 1 ||
                                                           probe->layout == TM_LAYOUT_LINES));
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
    Table table = {
        .reader = reader, .decimal_mark = options->decimal_mark, .date_order = options->date_order};
    const TmJson *rows = NULL;
    if (!tm_fields_check_map(options, FALSE, error)) return FALSE;
    if (!tm_table_shape_of(options, tm_input_peek(input, HEAD_BYTES), reader->file_arena,
                           &table.shape, &rows))
        return tm_fail(
            error, TM_ERROR_PARSE,
            "no header with a column for the case and one for the verdict; name them with --map case=COLUMN --map verdict=COLUMN");
    if (!check_mapped_columns(options, rows, error)) return FALSE;
    g_autoptr(TmInput) again = tm_input_again(input, reader->entry, error);
    if (!again) return FALSE;
    g_autoptr(GArray) hashes = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GHashTable) repeats = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) scratch = g_string_new(NULL);
    table.hashes = hashes, table.repeats = repeats, table.scratch = scratch;
    tm_table_each_row(again, &table.shape, survey_row, &table);
    identify(&table);
    tm_table_each_row(input, &table.shape, emit_row, &table);
    return TRUE;
}

const TmFormat tm_format_table = {
    .name = "table",
    .summary = "results in CSV, TSV, JSON or JSON Lines, a row for each trial",
    .recognises = recognises,
    .read = read_table,
    .told_by_little = TRUE};
