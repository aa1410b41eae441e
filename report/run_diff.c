#include "report/run_diff.h"

#include "mine/alignment.h"
#include "mine/evidence.h"
#include "report/pattern_tables.h"
#include "report/steps.h"

enum { ROWS_OF_CONTEXT = 2, PATTERNS_ON_A_SCREEN = 4, CALL_CHARACTERS = 200 };

typedef struct {
    TmSteps *steps;
    GPtrArray *calls; /* of TmStep */
    GArray *signatures;
    const char *outcome;
} Run;

static void run_clear(Run *run) {
    g_clear_pointer(&run->steps, tm_steps_free);
    g_clear_pointer(&run->calls, g_ptr_array_unref);
    g_clear_pointer(&run->signatures, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static gboolean load_run(TmStore *store, gint64 key, TmArena *arena, Run *run, GError **error) {
    if (!(run->steps = tm_steps_load(store, key, arena, error))) return FALSE;
    run->calls = g_ptr_array_new();
    run->signatures = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint i = 0; i < run->steps->steps->len; i++) {
        const TmStep *step = tm_step_at(run->steps, i);
        if (step->event->type != TM_EVENT_TOOL_REQUESTED) continue;
        guint64 signature = tm_call_signature(step->actor, step->headline);
        g_ptr_array_add(run->calls, (void *)step);
        g_array_append_val(run->signatures, signature);
    }
    g_autoptr(TmQuery) query = tm_query(store, "mine/outcome");
    tm_bind_integer(query, ":run", key);
    gint64 outcome = TM_UNKNOWN;
    if (!tm_query_integer(query, &outcome, error)) return FALSE;
    run->outcome =
        tm_outcome_names[outcome >= 0 && outcome < TM_OUTCOMES ? outcome : TM_OUTCOME_UNJUDGED];
    return TRUE;
}

typedef struct {
    const TmStep *a, *b; /* either may be NULL */
} Row;

static Row row_at(const GArray *rows, guint index, const Run *a, const Run *b) {
    const TmAligned *aligned = &g_array_index(rows, TmAligned, index);
    return (Row){aligned->a == TM_GAP ? NULL : a->calls->pdata[aligned->a],
                 aligned->b == TM_GAP ? NULL : b->calls->pdata[aligned->b]};
}

typedef enum { SAME, OTHER_RESULT, A_ONLY, B_ONLY } Change;

static Change change_in(Row row) {
    return !row.b ? A_ONLY : !row.a ? B_ONLY : row.a->failed != row.b->failed ? OTHER_RESULT : SAME;
}

static void add_step_row(TmTable *table, Row row) {
    static const char *const names[] = {"same", "other_result", "a_only", "b_only"};
    static const char *const signs[] = {"", "!", "-", "+"};
    const TmStep *step = row.a && (row.a->failed || !row.b || !row.b->failed) ? row.a : row.b;
    g_assert(step);
    const char *call = tm_one_line(table->arena, step->headline, CALL_CHARACTERS);
    const char *mark = step->marks ? step->marks->title : NULL;
    tm_table_add_row(table);
    tm_table_put_text(table, "change", names[change_in(row)]);
    tm_table_put_text(table, "sign", signs[change_in(row)]);
    if (row.a) tm_table_put_integer(table, "a_sequence", row.a->sequence);
    if (row.b) tm_table_put_integer(table, "b_sequence", row.b->sequence);
    if (row.a) tm_table_put_boolean(table, "a_failed", row.a->failed);
    if (row.b) tm_table_put_boolean(table, "b_failed", row.b->failed);
    tm_table_put_text(table, "tool", step->actor);
    tm_table_put_text(table, "call", call);
    tm_table_put_text(table, "pattern", mark);
    tm_table_put_text(table, "shows", mark ? mark : step->failed ? "failed" : "");
}

static void add_steps(TmResult *result, const GArray *rows, guint from, guint count, const Run *a,
                      const Run *b) {
    static const TmColumn columns[] = {{"change", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
                                       {"sign", "", TM_STYLE_TEXT, TM_FOR_PEOPLE},
                                       {"a_sequence", "A", TM_STYLE_PLAIN_NUMBER, 0},
                                       {"b_sequence", "B", TM_STYLE_PLAIN_NUMBER, 0},
                                       {"tool", NULL, TM_STYLE_TEXT, 0},
                                       {"call", NULL, TM_STYLE_TEXT, 0},
                                       {"a_failed", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
                                       {"b_failed", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
                                       {"pattern", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
                                       {"shows", NULL, TM_STYLE_TEXT, TM_FOR_PEOPLE},
                                       {0}};
    TmTable *table = tm_result_add_table(result, "steps", NULL, columns);
    for (guint i = from; i < rows->len && i - from < count; i++)
        add_step_row(table, row_at(rows, i, a, b));
}

static void add_own_patterns(TmTable *table, const char *side, const Run *run, const Run *other,
                             guint limit) {
    g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < other->steps->patterns->len; i++)
        g_hash_table_add(shared,
                         (char *)g_array_index(other->steps->patterns, TmRunPattern, i).pattern_id);
    for (guint i = 0; i < run->steps->patterns->len && table->rows->len < limit; i++) {
        const TmRunPattern *pattern = &g_array_index(run->steps->patterns, TmRunPattern, i);
        if (g_hash_table_contains(shared, pattern->pattern_id)) continue;
        tm_table_add_row(table);
        tm_table_put_text(table, "side", side);
        tm_table_put_integer(table, "sequence", pattern->sequence);
        tm_table_put_text(table, "pattern_id", pattern->pattern_id);
        tm_table_put_text(table, "short_id",
                          tm_short_pattern_id(table->arena, pattern->pattern_id));
        tm_table_put_text(table, "kind", pattern->kind);
        tm_table_put_text(table, "title", pattern->title);
    }
}

static void add_patterns(TmResult *result, const Run *a, const Run *b, guint limit) {
    static const TmColumn columns[] = {
        {"side", "only in", TM_STYLE_TEXT, 0},
        {"sequence", "#", TM_STYLE_PLAIN_NUMBER, 0},
        {"pattern_id", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
        {"short_id", "pattern", TM_STYLE_TEXT, TM_FOR_PEOPLE | TM_NEVER_CUT},
        {"kind", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
        {"title", NULL, TM_STYLE_TEXT, 0},
        {0}};
    TmTable *table = tm_result_add_table(result, "patterns", NULL, columns);
    add_own_patterns(table, "A", a, b, limit);
    add_own_patterns(table, "B", b, a, limit);
}

static gint64 sequence_of_call(const Run *run, guint index) {
    return index < run->calls->len ? ((const TmStep *)run->calls->pdata[index])->sequence
                                   : TM_UNKNOWN;
}

static void add_summary(TmResult *result, const Run *a, const Run *b, guint same) {
    static const TmColumn columns[] = {{.name = "a_run_id"},   {.name = "b_run_id"},
                                       {.name = "a_outcome"},  {.name = "b_outcome"},
                                       {.name = "a_calls"},    {.name = "b_calls"},
                                       {.name = "same_calls"}, {.name = "a_sequence"},
                                       {.name = "b_sequence"}, {0}};
    TmTable *table = tm_result_add_table(result, "summary", NULL, columns);
    table->flags = TM_FOR_SCRIPTS;
    tm_table_add_row(table);
    tm_table_put_text(table, "a_run_id", a->steps->cause.run_id);
    tm_table_put_text(table, "b_run_id", b->steps->cause.run_id);
    tm_table_put_text(table, "a_outcome", a->outcome);
    tm_table_put_text(table, "b_outcome", b->outcome);
    tm_table_put_integer(table, "a_calls", a->calls->len);
    tm_table_put_integer(table, "b_calls", b->calls->len);
    tm_table_put_integer(table, "same_calls", same);
    tm_table_put_integer(table, "a_sequence", sequence_of_call(a, same));
    tm_table_put_integer(table, "b_sequence", sequence_of_call(b, same));
}

static void say_parting(TmResult *result, const Run *a, const Run *b, guint same, guint rows) {
    TmArena *arena = result->arena;
    if (!rows)
        tm_result_say(result, TM_PART_HEADLINE, "Neither run has tool calls to line up.");
    else if (same == rows)
        tm_result_say(result, TM_PART_HEADLINE, "They never part: both make the same %s.",
                      tm_format_count(arena, same, "call"));
    else if (same)
        tm_result_say(result, TM_PART_HEADLINE, "They part at call %u, after %s in common.",
                      same + 1, tm_format_count(arena, same, "call"));
    else
        tm_result_say(result, TM_PART_HEADLINE, "They part at the first call.");
    for (int side = 0; side < 2; side++) {
        const Run *run = side ? b : a;
        tm_result_say(result, TM_PART_SENTENCE, "%s: %s, %s, %s.", side ? "B (+)" : "A (-)",
                      run->steps->cause.run_id, run->outcome,
                      tm_format_count(arena, run->calls->len, "call"));
    }
}

gboolean tm_add_run_diff(TmResult *result, TmStore *store, const gint64 keys[2], guint limit,
                         GError **error) {
    g_auto(Run) a = {0};
    g_auto(Run) b = {0};
    if (!load_run(store, keys[0], result->arena, &a, error) ||
        !load_run(store, keys[1], result->arena, &b, error))
        return FALSE;
    g_autoptr(GArray) rows = tm_align((guint64 *)(void *)a.signatures->data, a.calls->len,
                                      (guint64 *)(void *)b.signatures->data, b.calls->len);
    guint same = 0;
    while (same < rows->len && change_in(row_at(rows, same, &a, &b)) == SAME) same++;
    gboolean whole = limit >= rows->len;
    say_parting(result, &a, &b, same, rows->len);
    add_steps(result, rows, whole ? 0 : same - MIN(same, ROWS_OF_CONTEXT), limit, &a, &b);
    add_patterns(result, &a, &b, limit >= G_MAXINT ? limit : PATTERNS_ON_A_SCREEN);
    add_summary(result, &a, &b, same);
    if (!whole)
        tm_result_say(result, TM_PART_HINT, "Part of %s; --limit 0 shows all.",
                      tm_format_count(result->arena, rows->len, "row"));
    return TRUE;
}
