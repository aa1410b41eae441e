#include "report/timeline.h"

#include "base/error.h"
#include "mine/evidence.h"
#include "report/pattern_tables.h"
#include "report/steps.h"

enum { LINE_CHARACTERS = 160, ACTOR_CHARACTERS = 16 };

static const char *kept(TmArena *arena, TmText text) {
    return text.data ? tm_arena_copy(arena, text.data, text.length) : NULL;
}

static void append_fact(GString *out, const char *before, const char *fact, const char *after) {
    if (fact && !g_str_equal(fact, "-"))
        g_string_append_printf(out, "%s%s%s%s", out->len ? ", " : "", before, fact, after);
}

static void say_facts(TmResult *result, const TmJson *run) {
    static const char *const labels[][2] = {
        {"case_id", "case "},    {"trial", "trial "}, {"attempt", "attempt "}, {"suite", "suite "},
        {"harness", "harness "}, {"model", "model "}, {"batch", "batch "}};
    static const struct {
        const char *name;
        TmStyle style;
        const char *unit;
    } totals[] = {{"date_ms", TM_STYLE_TIME, " UTC"},
                  {"duration_ms", TM_STYLE_DURATION, ""},
                  {"tool_calls", TM_STYLE_NUMBER, " calls"},
                  {"tool_errors", TM_STYLE_NUMBER, " failed"},
                  {"input_tokens", TM_STYLE_NUMBER, " tokens in"},
                  {"output_tokens", TM_STYLE_NUMBER, " out"},
                  {"cost_usd", TM_STYLE_DOLLARS, ""}};
    TmArena *arena = result->arena;
    g_autoptr(GString) line = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(labels); i++)
        append_fact(line, labels[i][1], tm_json_as_string(arena, run, labels[i][0]), "");
    if (line->len) tm_result_say(result, TM_PART_SENTENCE, "%s", line->str);
    g_string_truncate(line, 0);
    for (gsize i = 0; i < G_N_ELEMENTS(totals); i++) {
        double total = tm_json_real(run, totals[i].name);
        gboolean one_call = total == 1 && g_str_equal(totals[i].name, "tool_calls");
        append_fact(line, "", tm_format(arena, totals[i].style, total),
                    one_call ? " call" : totals[i].unit);
    }
    tm_result_say(result, TM_PART_SENTENCE, "%s", line->str);
}

static void say_cause(TmResult *result, const TmSteps *steps) {
    const TmRunCause *cause = &steps->cause;
    if (cause->superseded)
        tm_result_say(result, TM_PART_SENTENCE, "Its trial was tried again, so it does not count.");
    if (!cause->class) return;
    g_autoptr(GString) evidence = g_string_new(NULL);
    for (guint i = 0; i < steps->steps->len; i++)
        if (tm_step_at(steps, i)->is_evidence)
            g_string_append_printf(evidence, "%s%" G_GINT64_FORMAT,
                                   evidence->len ? ", " : "; the evidence (►) is at ",
                                   tm_step_at(steps, i)->sequence);
    tm_result_say(result, TM_PART_SENTENCE, "Suspected cause: %s%s%s%s.", cause->class,
                  cause->second_class ? ", also " : "",
                  cause->second_class ? cause->second_class : "", evidence->str);
}

static void add_run_table(TmResult *result, const TmJson *run) {
    TmTable *table = tm_result_add_table(result, "run", NULL, NULL);
    table->flags = TM_FOR_SCRIPTS;
    TM_JSON_EACH (member, run) tm_table_add_column(table, (TmColumn){.name = member->key});
    tm_table_add_row(table);
    TM_JSON_EACH (member, run) tm_table_put(table, member->key, member);
}

static void add_steps_for_scripts(TmResult *result, const TmStep *steps, guint count) {
    static const TmColumn columns[] = {{.name = "sequence"},
                                       {.name = "result_sequence"},
                                       {.name = "event_type"},
                                       {.name = "elapsed_ms"},
                                       {.name = "actor"},
                                       {.name = "text"},
                                       {.name = "output"},
                                       {.name = "exit_code"},
                                       {.name = "duration_ms"},
                                       {.name = "failed"},
                                       {.name = "evidence"},
                                       {.name = "pattern_id"},
                                       {0}};
    TmTable *table = tm_result_add_table(result, "timeline", NULL, columns);
    table->flags = TM_FOR_SCRIPTS;
    for (const TmStep *step = steps; step < steps + count; step++) {
        tm_table_add_row(table);
        tm_table_put_integer(table, "sequence", step->sequence);
        tm_table_put_integer(table, "result_sequence", step->result_sequence);
        tm_table_put_text(table, "event_type", tm_event_type_name(step->event));
        tm_table_put_integer(table, "elapsed_ms", step->elapsed_ms);
        tm_table_put_text(table, "actor", step->actor);
        tm_table_put_text(table, "text", kept(result->arena, step->headline));
        tm_table_put_text(table, "output", kept(result->arena, step->body));
        tm_table_put_integer(table, "exit_code", step->exit_code);
        tm_table_put_integer(table, "duration_ms", step->duration_ms);
        tm_table_put_boolean(table, "failed", step->failed);
        tm_table_put_boolean(table, "evidence", step->is_evidence);
        tm_table_put_text(table, "pattern_id", step->marks ? step->marks->pattern_id : NULL);
    }
}

static const char *sign_of(const TmStep *step) {
    return step->is_evidence ? "►" : step->failed ? "✗" : step->marks ? "•" : "";
}

static void add_line(TmTable *table, const char *sequence, const char *sign, const char *actor,
                     const char *words) {
    tm_table_add_row(table);
    tm_table_put_text(table, "sequence", sequence);
    tm_table_put_text(table, "sign", sign);
    tm_table_put_text(table, "actor", actor);
    tm_table_put_text(table, "words", words);
}

static gboolean shows_body(const TmStep *step) {
    return (step->failed || step->event->type == TM_EVENT_RUN_FINISHED) && !step->marks &&
           step->body.length;
}

static gint64 lines_of(const TmStep *step) {
    gint64 lines = 1 + shows_body(step);
    for (const TmMark *mark = step->marks; mark; mark = mark->next) lines++;
    return lines;
}

static void add_step_lines(TmTable *table, const TmStep *step) {
    TmArena *arena = table->arena;
    add_line(table, tm_arena_printf(arena, "%" G_GINT64_FORMAT, step->sequence), sign_of(step),
             tm_one_line(arena, tm_text(step->actor), ACTOR_CHARACTERS),
             tm_one_line(arena, step->headline, LINE_CHARACTERS));
    for (const TmMark *mark = step->marks; mark; mark = mark->next)
        add_line(table, "", "", "",
                 tm_arena_printf(arena, "└ %s %s", tm_short_pattern_id(arena, mark->pattern_id),
                                 mark->title));
    if (shows_body(step))
        add_line(table, "", "", "",
                 tm_arena_printf(arena, "└ %s", tm_one_line(arena, step->body, LINE_CHARACTERS)));
}

/* Which steps people see: the ends and the evidence, then failures, then what is nearest an end. */
static gboolean *choose_steps(const TmSteps *steps, TmTimelineView view, TmArena *arena) {
    enum { EVIDENCE, FAILURES, THE_REST, ROUNDS };
    guint count = steps->steps->len;
    gboolean *shown = tm_arena_new0(arena, gboolean, count);
    for (int round = EVIDENCE; round < ROUNDS; round++)
        for (guint i = 0; i < count && view.limit > 0; i++) {
            guint at = i % 2 ? count - 1 - i / 2 : i / 2;
            const TmStep *step = tm_step_at(steps, at);
            gboolean wanted = round == EVIDENCE   ? i < 2 || step->is_evidence
                              : round == FAILURES ? step->failed || step->marks
                                                  : TRUE;
            if (!wanted || shown[at] || lines_of(step) > view.lines) continue;
            shown[at] = TRUE;
            view.limit--;
            view.lines -= lines_of(step);
        }
    return shown;
}

static void add_steps_for_people(TmResult *result, const TmSteps *steps, TmTimelineView view) {
    static const TmColumn columns[] = {{"sequence", "#", TM_STYLE_PLAIN_NUMBER, 0},
                                       {"sign", "", TM_STYLE_TEXT, 0},
                                       {"actor", "step", TM_STYLE_TEXT, TM_NEVER_CUT},
                                       {"words", "", TM_STYLE_TEXT, 0},
                                       {0}};
    TmTable *table = tm_result_add_table(result, "steps", NULL, columns);
    table->flags = TM_FOR_PEOPLE;
    const gboolean *shown = choose_steps(steps, view, result->arena);
    guint count = 0;
    for (guint i = 0; i < steps->steps->len; i++) {
        if (shown[i]) add_step_lines(table, tm_step_at(steps, i));
        count += shown[i];
    }
    if (count < steps->steps->len)
        table->title = tm_arena_printf(
            result->arena, "%u of its %u steps, chosen for their failures; --limit 0 shows all",
            count, steps->steps->len);
}

static void add_whole_step(TmResult *result, const TmStep *step) {
    TmArena *arena = result->arena;
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out, "── %" G_GINT64_FORMAT " %s%s%s", step->sequence, sign_of(step),
                    *sign_of(step) ? " " : "", step->actor);
    append_fact(out, "at ", tm_format(arena, TM_STYLE_DURATION, (double)step->elapsed_ms), "");
    append_fact(out, "took ", tm_format(arena, TM_STYLE_DURATION, (double)step->duration_ms), "");
    append_fact(out, "exit ", tm_format(arena, TM_STYLE_TEXT, (double)step->exit_code), "");
    if (step->headline.length) g_string_append_printf(out, "\n%s", kept(arena, step->headline));
    TmText rest = step->body, line;
    while (tm_text_next_line(&rest, &line))
        g_string_append_len(g_string_append(out, "\n│ "), line.data, (gssize)line.length);
    for (const TmMark *mark = step->marks; mark; mark = mark->next)
        g_string_append_printf(out, "\n└ %s %s", mark->pattern_id, mark->title);
    tm_result_say(result, TM_PART_VERBATIM, "%s", out->str);
}

static void add_patterns(TmResult *result, const TmSteps *steps) {
    static const TmColumn columns[] = {{.name = "sequence"},
                                       {.name = "pattern_id"},
                                       {.name = "kind"},
                                       {.name = "times"},
                                       {.name = "wasted_calls"},
                                       {.name = "title"},
                                       {0}};
    TmTable *table = tm_result_add_table(result, "patterns", NULL, columns);
    table->flags = TM_FOR_SCRIPTS;
    for (guint i = 0; i < steps->patterns->len; i++) {
        const TmRunPattern *pattern = &g_array_index(steps->patterns, TmRunPattern, i);
        tm_table_add_row(table);
        tm_table_put_integer(table, "sequence", pattern->sequence);
        tm_table_put_text(table, "pattern_id", pattern->pattern_id);
        tm_table_put_text(table, "kind", pattern->kind);
        tm_table_put_integer(table, "times", pattern->times);
        tm_table_put_integer(table, "wasted_calls", pattern->wasted_calls);
        tm_table_put_text(table, "title", pattern->title);
    }
}

static gboolean add_verdicts(TmResult *result, TmStore *store, const char *run_id, GError **error) {
    static const TmColumn columns[] = {{"authority", "by", TM_STYLE_TEXT, 0},
                                       {"outcome", NULL, TM_STYLE_TEXT, 0},
                                       {"score", NULL, TM_STYLE_NUMBER, TM_IF_GIVEN},
                                       {"date_ms", "arrived", TM_STYLE_TIME, 0},
                                       {"source", NULL, TM_STYLE_TEXT, 0},
                                       {0}};
    TmTable *table = tm_result_add_table(result, "verdicts", "Later verdicts", columns);
    g_autoptr(TmQuery) query = tm_query(store, "report/verdicts");
    tm_bind_string(query, ":run_id", run_id);
    while (tm_query_next(query)) {
        tm_table_add_row(table);
        tm_table_put_text(table, "authority", tm_column_string(query, 0));
        tm_table_put_text(table, "outcome", tm_column_string(query, 1));
        tm_table_put_real(table, "score", tm_column_real(query, 2));
        tm_table_put_integer(table, "date_ms", tm_column_integer(query, 3));
        tm_table_put_text(table, "source", tm_column_string(query, 4));
    }
    /* The source's one verdict is in the headline already. */
    if (table->rows->len == 1 &&
        tm_json_equals(tm_table_get(table, 0, "authority"), NULL, "source"))
        table->flags = TM_FOR_SCRIPTS;
    return tm_query_finish(query, error);
}

static gboolean add_heading(TmResult *result, TmStore *store, gint64 key, const TmSteps *steps,
                            GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, "report/run_labels");
    tm_bind_integer(query, ":run", key);
    const TmJson *run = tm_query_next(query) ? tm_column_json(query, 0, result->arena) : NULL;
    gboolean pruned = run && tm_column_integer(query, 1);
    if (!tm_query_finish(query, error)) return FALSE;
    tm_result_say(result, TM_PART_HEADLINE, "Run %s: %s", steps->cause.run_id,
                  tm_json_string(run, "outcome"));
    say_facts(result, run);
    say_cause(result, steps);
    if (pruned)
        tm_result_say(result, TM_PART_SENTENCE, "Its messages, calls and outputs were pruned.");
    add_run_table(result, run);
    return TRUE;
}

gboolean tm_timeline_tables(TmResult *result, TmStore *store, gint64 run, TmTimelineView view,
                            GError **error) {
    g_autoptr(TmSteps) steps = tm_steps_load(store, run, result->arena, error);
    if (!steps) return FALSE;
    if (view.step != TM_UNKNOWN) {
        const TmStep *step = tm_steps_find(steps, view.step);
        if (!step)
            return tm_fail(error, TM_ERROR_NOT_FOUND, "run %s has no step %" G_GINT64_FORMAT,
                           steps->cause.run_id, view.step);
        add_steps_for_scripts(result, step, 1);
        add_whole_step(result, step);
        return TRUE;
    }
    add_steps_for_scripts(result, (const TmStep *)steps->steps->data, steps->steps->len);
    if (!add_heading(result, store, run, steps, error)) return FALSE;
    for (guint i = 0; view.full && i < steps->steps->len; i++)
        add_whole_step(result, tm_step_at(steps, i));
    if (!view.full) add_steps_for_people(result, steps, view);
    add_patterns(result, steps);
    if (!add_verdicts(result, store, steps->cause.run_id, error)) return FALSE;
    if (!view.full)
        tm_result_say(result, TM_PART_HINT, "--step N shows one step whole, --full all of them%s.",
                      steps->diff.length ? ", --diff the final diff" : "");
    return TRUE;
}

gboolean tm_final_diff(TmStore *store, gint64 run, TmArena *arena, TmText *diff, GError **error) {
    g_autoptr(TmSteps) steps = tm_steps_load(store, run, arena, error);
    if (!steps) return FALSE;
    *diff = steps->diff;
    return diff->data || tm_fail(error, TM_ERROR_NOT_FOUND, "the source of run %s gave no diff",
                                 steps->cause.run_id);
}
