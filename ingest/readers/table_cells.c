#include "ingest/readers/table_cells.h"

#include "base/config.h"
#include "base/error.h"
#include "ingest/readers/chat.h"

gboolean tm_cell_is_blank(const TmJson *cell) {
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

static gboolean read_number(TmTableStyle *style, const TmJson *cell, gboolean is_count,
                            double *number, GError **error) {
    *number = tm_json_is(cell, TM_JSON_STRING) ? NAN : tm_json_real(cell, NULL);
    if (tm_cell_is_blank(cell) || !isnan(*number)) return TRUE;
    const char *text = cell->type == TM_JSON_STRING ? cell->as.string.data : "?";
    GString *digits = g_string_assign(style->scratch, text);
    static const char *const dropped[] = {"USD",    "US$", "$", " ", "\u00A0",
                                          "\u202F", "'",   "’", "_"};
    gboolean is_bare = !text[strspn(text, "0123456789.,-")];
    for (gsize i = 0; !is_bare && i < G_N_ELEMENTS(dropped); i++)
        g_string_replace(digits, dropped[i], "", 0);
    double scale = g_str_has_suffix(digits->str, "%") ? 100 : 1;
    g_string_truncate(digits, digits->len - (scale > 1));
    char mark = decimal_mark_in(digits->str, is_count);
    if (!style->decimal_mark && mark != ' ') style->decimal_mark = mark;
    /* With commas between its cells, a table's 1.234 has a decimal point. */
    if (!mark && !(mark = style->decimal_mark) && style->separator != ';' &&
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
    *number = tm_json_real(TM_JSON_OF_TEXT(tm_text_in(digits)), NULL) / scale;
    return !isnan(*number) || tm_fail(error, TM_ERROR_PARSE, "%s: not a number", cell->key);
}

static gboolean read_date(TmTableStyle *style, const TmJson *cell, gint64 *date_ms,
                          GError **error) {
    enum { DAYS_BEFORE_1970 = 25569, MOST_DAYS = 100000, DAY_MS = 24 * 60 * 60 * 1000 };
    *date_ms = TM_UNKNOWN;
    g_autoptr(GError) fault = NULL;
    const char *text = tm_json_string(cell, NULL);
    if (tm_cell_is_blank(cell) ||
        (text && tm_time_parse_in(text, &style->date_order, date_ms, &fault)))
        return TRUE;
    if (g_error_matches(fault, TM_ERROR, TM_ERROR_AMBIGUOUS))
        return tm_fail(
            error, TM_ERROR_AMBIGUOUS,
            "%s: in '%s' the day or the month may come first; say which with --date-order dmy or --date-order mdy",
            cell->key, text);
    double days = NAN; /* as a spreadsheet counts them */
    if (read_number(style, cell, FALSE, &days, NULL) && days > DAYS_BEFORE_1970 && days < MOST_DAYS)
        *date_ms = llround((days - DAYS_BEFORE_1970) * DAY_MS / 1000) * 1000;
    else if (days >= MOST_DAYS)
        *date_ms = tm_json_time(&(TmJson){.type = TM_JSON_REAL, .as.real = days}, NULL);
    return *date_ms != TM_UNKNOWN ||
           tm_fail(error, TM_ERROR_PARSE,
                   "%s: not a date; write it as 2027-01-31 or 2027-01-31T08:05:00Z", cell->key);
}

static gboolean fail_as_no_verdict(const TmJson *cell, GError **error) {
    g_autoptr(TmArena) arena = tm_arena_new();
    return tm_fail(error, TM_ERROR_PARSE,
                   "%s: '%.40s' is no verdict; write pass or fail, or name another column with "
                   "--map verdict=COLUMN",
                   cell->key, tm_json_as_string(arena, cell, NULL));
}

static gboolean read_verdict(TmTableStyle *style, TmResultRow *row, GError **error) {
    const TmJson *cell = row->cells[TM_FIELD_OUTCOME];
    row->outcome = TM_OUTCOME_UNJUDGED;
    if (tm_cell_is_blank(cell) || tm_verdict_in_words(cell, &row->outcome)) return TRUE;
    /* A status such as "completed" leaves it to the score. */
    double score = NAN;
    if (!read_number(style, cell, FALSE, &score, NULL))
        return row->cells[TM_FIELD_SCORE] || fail_as_no_verdict(cell, error);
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

gboolean tm_result_row_read(TmTableStyle *style, const TmJson *record, TmResultRow *row,
                            GError **error) {
    tm_fields_find(style->options, record, row->cells);
    const TmJson *verdict = row->cells[TM_FIELD_OUTCOME], *named = row->cells[TM_FIELD_CASE];
    if (style->separator &&
        (is_totals(named) || (tm_cell_is_blank(named) && is_totals(tm_json_first(record)))) &&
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
            read_number(style, row->cells[field], is_count, &row->numbers[field],
                        fault || field == TM_FIELD_TRIAL ? NULL : &fault);
    }
    read_date(style, row->cells[TM_FIELD_DATE], &row->date_ms, fault ? NULL : &fault);
    read_verdict(style, row, fault ? NULL : &fault);
    if (!fault) return TRUE;
    g_propagate_error(error, g_steal_pointer(&fault));
    return FALSE;
}
