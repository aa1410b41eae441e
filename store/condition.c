/* A selection as SQL. */
#include "store/select.h"

#include "base/error.h"
#include "base/resource.h"
#include "base/time.h"
#include "store/internal.h"

typedef struct TmCondition {
    const struct TmCondition *previous;
    const char *key, *value;
    gint64 time_ms;
} Condition;

static const char *const columns[] = {"run_id",          "batch",        "suite",         "case_id",
                                      "case_version",    "category",     "difficulty",    "harness",
                                      "harness_version", "workflow_rev", "model",         "trial",
                                      "outcome",         "source",       "failure_class", NULL};

static const char *canonical(const char *key) {
    return g_str_equal(key, "case") ? "case_id" : key;
}

gboolean tm_selection_add(TmSelection *selection, TmArena *arena, const char *key,
                          const char *value, GError **error) {
    enum { DAY_MS = 24 * 60 * 60 * 1000 };
    Condition *condition = tm_arena_new0(arena, Condition, 1);
    condition->previous = selection->last;
    condition->key = tm_arena_strdup(arena, canonical(key));
    condition->value = tm_arena_strdup(arena, value);
    if (g_str_equal(key, "since") || g_str_equal(key, "until")) {
        if (!tm_time_parse(value, &condition->time_ms, error)) return FALSE;
        gboolean whole_day = !strchr(value, ':') && condition->time_ms % DAY_MS == 0;
        if (whole_day && g_str_equal(key, "until")) condition->time_ms += DAY_MS - 1;
    } else if (g_str_equal(key, "outcome")) {
        TmOutcome outcome;
        if (!tm_outcome_parse(value, &outcome))
            return tm_fail(error, TM_ERROR_USAGE, "an outcome is pass, fail, invalid or unjudged");
        condition->value = tm_outcome_names[outcome];
    }
    selection->last = condition;
    return TRUE;
}

gboolean tm_selection_has(const TmSelection *selection, const char *key) {
    for (const Condition *each = selection->last; each; each = each->previous)
        if (g_str_equal(each->key, canonical(key))) return TRUE;
    return FALSE;
}

gboolean tm_selection_keeps_nights_whole(const TmSelection *selection) {
    static const char *const keys[] = {"suite", "batch", "harness", "model", NULL};
    for (const Condition *each = selection->last; each; each = each->previous)
        if (!g_strv_contains(keys, each->key)) return FALSE;
    return TRUE;
}

const char **tm_selection_values(const TmSelection *selection, TmArena *arena, const char *key) {
    guint count = 0;
    for (const Condition *each = selection->last; each; each = each->previous) count++;
    const char **values = tm_arena_new0(arena, const char *, count + 1) + count;
    for (const Condition *each = selection->last; each; each = each->previous)
        if (g_str_equal(each->key, canonical(key))) *--values = each->value;
    return values;
}

TmSelection tm_selection_without(const TmSelection *selection, TmArena *arena, const char *key,
                                 const char *other_key) {
    TmSelection rest = {0};
    const Condition **link = &rest.last;
    for (const Condition *each = selection->last; each; each = each->previous) {
        if (g_str_equal(each->key, key) || g_str_equal(each->key, other_key)) continue;
        Condition *copy = tm_arena_alloc(arena, sizeof *copy);
        *copy = (Condition){NULL, each->key, each->value, each->time_ms};
        *link = copy;
        link = &copy->previous;
    }
    return rest;
}

static void append_literal(GString *sql, const char *text) {
    char *quoted = sqlite3_mprintf("%Q", text);
    g_string_append(sql, quoted);
    sqlite3_free(quoted);
}

static void append_value_of(GString *sql, const char *key) {
    if (g_strv_contains(columns, key)) {
        g_string_append(sql, key);
        return;
    }
    g_string_append(sql, "(SELECT CASE type WHEN 'true' THEN type WHEN 'false' THEN type "
                         "ELSE CAST(value AS TEXT) END FROM json_each(labels) WHERE key = ");
    append_literal(sql, key);
    g_string_append_c(sql, ')');
}

static gboolean is_latest(const Condition *condition) {
    return g_str_equal(condition->key, "batch") && g_str_equal(condition->value, "latest");
}

static gboolean is_value(const Condition *condition) {
    return !g_strv_contains((const char *const[]){"since", "until", "where", NULL}, condition->key);
}

/* `latest` is the batch that this word stands for. */
static void append_conditions(GString *sql, const TmSelection *selection, const char *latest,
                              gboolean with_batches) {
    g_string_append_c(sql, '1');
    for (const Condition *each = selection->last; each; each = each->previous) {
        if (g_str_equal(each->key, "where")) {
            g_string_append_printf(sql, " AND (%s\n)", each->value);
        } else if (!is_value(each)) {
            g_string_append_printf(sql, " AND date_ms %s %" G_GINT64_FORMAT,
                                   g_str_equal(each->key, "since") ? ">=" : "<=", each->time_ms);
        } else if (!tm_selection_has(&(TmSelection){each->previous}, each->key) &&
                   (with_batches || !g_str_equal(each->key, "batch"))) {
            append_value_of(g_string_append(sql, " AND "), each->key);
            const char *separator = " IN (";
            for (const Condition *same = selection->last; same; same = same->previous) {
                if (!g_str_equal(same->key, each->key)) continue;
                append_literal(g_string_append(sql, separator),
                               is_latest(same) ? latest : same->value);
                separator = ", ";
            }
            g_string_append_c(sql, ')');
        }
    }
}

/* The view's joins cost more than all the rest, so they are left out where nothing needs them. */
static const char *const is_chosen[] = {
    [FALSE] = "run IN (SELECT key FROM keyed_attempts AS runs WHERE NOT superseded AND SELECTED)",
    [TRUE] = "NOT superseded"};

static TmQuery *prepare(TmStore *store, const char *name, const TmSelection *selection,
                        const char *key, const char *latest, gboolean with_batches) {
    g_autofree char *file = g_strconcat("sql/", name, ".sql", NULL);
    g_autoptr(GString) sql = g_string_new(NULL);
    g_autoptr(GString) written = g_string_new(tm_resource(file).data);
    g_string_replace(written, "IS_CHOSEN", is_chosen[tm_selection_is_everything(selection)], 0);
    for (const char *at = written->str; *at;) {
        if (g_str_has_prefix(at, "SELECTED")) {
            append_conditions(sql, selection, latest, with_batches);
            at += strlen("SELECTED");
        } else if (key && g_str_has_prefix(at, "KEY")) {
            append_value_of(sql, canonical(key));
            at += strlen("KEY");
        } else {
            g_string_append_c(sql, *at++);
        }
    }
    return tm_query_from_text(store, tm_selection_has(selection, "where") ? "--where" : name,
                              sql->str);
}

TmQuery *tm_query_selected(TmStore *store, const char *name, const TmSelection *selection,
                           const char *key, GError **error) {
    const Condition *asks = selection->last;
    while (asks && !is_latest(asks)) asks = asks->previous;
    g_autofree char *latest = NULL;
    if (asks) {
        /* Which night was the last does not depend on how its runs ended. */
        g_autoptr(TmArena) arena = tm_arena_new();
        TmSelection rest = tm_selection_without(selection, arena, "outcome", "where");
        g_autoptr(TmQuery) query =
            prepare(store, "select/cohort_values", &rest, "batch", NULL, FALSE);
        if (tm_query_next(query)) latest = g_strdup(tm_column_string(query, 0));
        if (!tm_query_finish(query, error)) return NULL;
    }
    return prepare(store, name, selection, key, latest, TRUE);
}

static char *explain_unknown(const Condition *condition, GStrv known) {
    enum { MOST_NAMED = 6 };
    const char *key = g_str_equal(condition->key, "case_id") ? "case" : condition->key;
    g_autoptr(GString) words = g_string_new(NULL);
    g_string_printf(words, "No run has the %s '%s'.", key, condition->value);
    const char *meant = tm_text_suggest(condition->value, (const char *const *)known);
    if (meant) g_string_append_printf(words, " Did you mean '%s'?", meant);
    for (guint i = 0; !meant && known[i] && i < MOST_NAMED; i++)
        g_string_append_printf(words, "%s%s%s", i ? ", " : " The store has ", known[i],
                               !known[i + 1]         ? "."
                               : i + 1 == MOST_NAMED ? " and more."
                                                     : "");
    if (!*known) g_string_append(words, " `tracemine runs` lists what the store holds.");
    return g_strdup(words->str);
}

char *tm_selection_explain_empty(TmStore *store, const TmSelection *selection, GError **error) {
    gint64 any = 0;
    g_autoptr(TmQuery) query = tm_query(store, "select/any_run");
    if (!tm_query_integer(query, &any, error)) return NULL;
    if (!any) return g_strdup("The store has no runs yet. Add some with `tracemine ingest PATH`.");
    for (const Condition *each = selection->last; each; each = each->previous) {
        if (!is_value(each) || is_latest(each)) continue;
        g_auto(GStrv) known = tm_select_values(store, &(TmSelection){0}, each->key, error);
        if (!known) return NULL;
        if (!g_strv_contains((const char *const *)known, each->value))
            return explain_unknown(each, known);
    }
    return g_strdup("No run meets the whole selection. Leave out an option, or see what the store "
                    "holds with `tracemine stats --by batch,harness`.");
}
