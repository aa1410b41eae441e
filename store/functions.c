#include "store/functions.h"

#include "base/regex.h"
#include "stats/contingency.h"
#include "stats/percentile.h"
#include "stats/rates.h"

#include <math.h>

enum { MOST_ARGUMENTS = 3, PURE = SQLITE_UTF8 | SQLITE_DETERMINISTIC };

typedef struct {
    const char *name;
    int arguments;
    double (*compute)(const double *arguments);
} Formula;

static double wilson_low(const double *x) {
    return tm_wilson(x[0], x[1]).low;
}

static double wilson_high(const double *x) {
    return tm_wilson(x[0], x[1]).high;
}

static double pass_at_k(const double *x) {
    return tm_pass_at_k(x[0], x[1], x[2]);
}

static double pass_hat_k(const double *x) {
    return tm_pass_hat_k(x[0], x[1], x[2]);
}

static double mcnemar_p(const double *x) {
    return tm_mcnemar(x[0], x[1]);
}

static const Formula formulas[] = {{"wilson_low", 2, wilson_low},
                                   {"wilson_high", 2, wilson_high},
                                   {"pass_at_k", 3, pass_at_k},
                                   {"pass_hat_k", 3, pass_hat_k},
                                   {"mcnemar_p", 2, mcnemar_p}};

/* NAN unless it is a finite number. SQLite in turn takes a NAN result for NULL. */
static double number_in(sqlite3_value *value) {
    int type = sqlite3_value_numeric_type(value);
    double number = sqlite3_value_double(value);
    return (type == SQLITE_INTEGER || type == SQLITE_FLOAT) && isfinite(number) ? number : NAN;
}

static void apply_formula(sqlite3_context *context, int count, sqlite3_value **values) {
    double arguments[MOST_ARGUMENTS];
    for (int i = 0; i < count; i++)
        if (isnan(arguments[i] = number_in(values[i]))) return;
    const Formula *formula = sqlite3_user_data(context);
    sqlite3_result_double(context, formula->compute(arguments));
}

typedef struct {
    GArray *values; /* of double */
    double percent;
} Sample;

static void add_to_sample(sqlite3_context *context, int count, sqlite3_value **values) {
    Sample *sample = sqlite3_aggregate_context(context, sizeof *sample);
    if (!sample) return;
    double value = number_in(values[0]), percent = count > 1 ? number_in(values[1]) : 50;
    if (!sample->values) *sample = (Sample){g_array_new(FALSE, FALSE, sizeof value), percent};
    if (!(percent >= 0 && percent <= 100 && percent == sample->percent))
        sqlite3_result_error(context, "percentile(x, p) needs one p from 0 to 100", -1);
    else if (!isnan(value))
        g_array_append_val(sample->values, value);
    else if (sqlite3_value_type(values[0]) != SQLITE_NULL)
        sqlite3_result_error(context, "median() and percentile() take finite numbers", -1);
}

static void finish_sample(sqlite3_context *context) {
    const Sample *sample = sqlite3_aggregate_context(context, 0);
    if (!sample) return;
    g_autoptr(GArray) values = sample->values;
    sqlite3_result_double(
        context, tm_percentile((double *)values->data, values->len, sample->percent / 100));
}

static void regex_free(void *regex) {
    tm_regex_free(regex);
}

/* `text REGEXP pattern` calls regexp(pattern, text). */
static void match_regex(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values) {
    const char *pattern = (const char *)sqlite3_value_text(values[0]);
    const char *text = (const char *)sqlite3_value_text(values[1]);
    if (!pattern || !text) return;
    g_autoptr(GError) error = NULL;
    TmRegex *kept = sqlite3_get_auxdata(context, 0);
    g_autofree char *by_character = kept ? NULL : g_strconcat("(*UTF)", pattern, NULL);
    TmRegex *regex = kept ? kept : tm_regex_new(by_character, &error);
    if (!regex) {
        sqlite3_result_error(context, error->message, -1);
        return;
    }
    TmRegexResult found =
        tm_regex_search(regex, tm_text_of(text, sqlite3_value_bytes(values[1])), 0, NULL);
    if (found == TM_REGEX_GAVE_UP)
        sqlite3_result_error(context, "the regular expression is too costly for this text", -1);
    else
        sqlite3_result_int(context, found == TM_REGEX_MATCH);
    if (!kept) sqlite3_set_auxdata(context, 0, regex, regex_free);
}

void tm_functions_register(sqlite3 *db) {
    for (gsize i = 0; i < G_N_ELEMENTS(formulas); i++)
        sqlite3_create_function(db, formulas[i].name, formulas[i].arguments, PURE,
                                (void *)&formulas[i], apply_formula, NULL, NULL);
    sqlite3_create_function(db, "median", 1, PURE, NULL, NULL, add_to_sample, finish_sample);
    sqlite3_create_function(db, "percentile", 2, PURE, NULL, NULL, add_to_sample, finish_sample);
    sqlite3_create_function(db, "regexp", 2, PURE, NULL, match_regex, NULL, NULL);
}
