#include "mine/summary.h"

#include "base/config.h"
#include "mine/endings.h"
#include "mine/escape.h"

static const TmFact *last_of_type(const TmFact *facts, guint count, TmEventType type) {
    while (count--)
        if (facts[count].type == type) return &facts[count];
    return NULL;
}

static const char *label(TmArena *arena, const TmJson *labels, const char *name) {
    const char *value = tm_json_as_string(arena, labels, name);
    return value && *value ? value : NULL;
}

static const TmJson *object_with_members(const TmJson *labels, const char *name) {
    const TmJson *object = tm_json_member(labels, name);
    return tm_json_is(object, TM_JSON_OBJECT) && object->count ? object : NULL;
}

static void read_labels(const TmRunRecord *record, const TmJson *labels, TmArena *arena,
                        TmSummary *summary) {
    TmCohort *cohort = &summary->cohort;
    *cohort = (TmCohort){.batch = label(arena, labels, "batch"),
                         .suite = label(arena, labels, "suite"),
                         .harness = label(arena, labels, "harness"),
                         .harness_version = label(arena, labels, "harness_version"),
                         .workflow_rev = label(arena, labels, "workflow_rev"),
                         .model = label(arena, labels, "model"),
                         .source = record->source,
                         .labels = object_with_members(labels, "labels"),
                         .setup = object_with_members(labels, "setup")};
    if (!cohort->harness) cohort->harness = cohort->harness_version;
    summary->eval_case = (TmCase){.suite = cohort->suite,
                                  .case_id = label(arena, labels, "case_id"),
                                  .case_version = label(arena, labels, "case_version"),
                                  .category = label(arena, labels, "category"),
                                  .difficulty = label(arena, labels, "difficulty"),
                                  .budget = object_with_members(labels, "budget")};
    summary->run.trial = tm_json_integer(labels, "trial");
    summary->attempt = tm_json_integer(labels, "attempt");
}

/* Some logs count from a run's start. In any other, a time of 0 stands for none, and would date a
 * whole night to 1970. */
static gboolean counts_from_its_start(const TmTimeline *timeline) {
    const gint64 year_ms = (gint64)365 * 24 * 60 * 60 * 1000;
    for (guint i = 0; i < timeline->fact_count; i++)
        if (timeline->facts[i].timestamp_ms > 0) return timeline->facts[i].timestamp_ms < year_ms;
    return FALSE;
}

static void read_times(const TmRunRecord *record, const TmTimeline *timeline,
                       const TmJson *finished, TmRun *run) {
    gint64 first_ms = TM_UNKNOWN, last_ms = TM_UNKNOWN;
    gboolean counts_from_zero = counts_from_its_start(timeline);
    guint timed = 0;
    for (guint i = 0; i < timeline->fact_count; i++) {
        gint64 time_ms = timeline->facts[i].timestamp_ms;
        if (time_ms < 0 || (time_ms == 0 && !counts_from_zero)) continue;
        if (!timed++) first_ms = time_ms;
        last_ms = MAX(last_ms, time_ms);
    }
    run->duration_ms = tm_json_integer(finished, "duration_ms");
    if (run->duration_ms == TM_UNKNOWN && timed > 1) run->duration_ms = last_ms - first_ms;
    const gint64 dates_ms[] = {tm_json_integer(record->overrides, "date_ms"), first_ms,
                               tm_json_integer(record->defaults, "date_ms"), record->arrived_ms};
    run->date_ms = TM_UNKNOWN;
    for (gsize i = 0; run->date_ms == TM_UNKNOWN && i < G_N_ELEMENTS(dates_ms); i++)
        run->date_ms = dates_ms[i];
}

static void count_work(const TmTimeline *timeline, TmRun *run) {
    guint64 content = 0;
    for (guint i = 0; i < timeline->fact_count; i++)
        if (timeline->facts[i].content) content = content * 31 + timeline->facts[i].content;
    /* 47 bits fit in six bytes of the store. */
    run->content = (gint64)(content >> 17);
    run->tool_calls = run->tool_errors = TM_UNKNOWN;
    if (!content && !timeline->call_count) return;
    run->tool_calls = timeline->call_count;
    run->tool_errors = 0;
    for (guint i = 0; i < timeline->call_count; i++) run->tool_errors += timeline->calls[i].failed;
}

/* Logs write "none" as false or as empty text, too. */
static const TmJson *stated(const TmJson *finished, const char *name) {
    const TmJson *value = tm_json_member(finished, name);
    gboolean says = tm_json_text(value, NULL).length || tm_json_true(value, NULL) ||
                    tm_json_first(value) || tm_json_real(value, NULL) > 0;
    return says ? value : NULL;
}

/* A verdict wins over an error. Without one, an agent that ran out of time or steps has failed. */
static TmOutcome outcome_of(const TmJson *finished, TmArena *arena) {
    TmOutcome outcome = TM_OUTCOME_UNJUDGED;
    if (tm_outcome_parse(tm_json_as_string(arena, finished, "outcome"), &outcome)) return outcome;
    double score = tm_json_real(finished, "score");
    if (!isnan(score)) return score >= 1 ? TM_OUTCOME_PASS : TM_OUTCOME_FAIL;
    TmText error = tm_text(tm_json_as_string(arena, stated(finished, "error"), NULL));
    if (stated(finished, "limit") || tm_limit_named_in(error)) return TM_OUTCOME_FAIL;
    return error.length ? TM_OUTCOME_INVALID : TM_OUTCOME_UNJUDGED;
}

/* How the stream of a session ended holds for its log too, unless that has gone on from there. */
static TmOutcome outcome_of_stream(const TmJson *end, const TmRun *run, TmArena *arena) {
    enum { LOG_LAG_MS = 1000 };
    gint64 end_ms = tm_json_integer(end, "time_ms");
    gboolean went_on =
        run->tool_calls > tm_json_integer(end, "calls") ||
        (end_ms != TM_UNKNOWN && run->duration_ms != TM_UNKNOWN &&
         (double)run->date_ms + (double)run->duration_ms > (double)end_ms + LOG_LAG_MS);
    return went_on ? TM_OUTCOME_UNJUDGED : outcome_of(end, arena);
}

/* The verdict of the highest authority up to `most`, and of those the latest. A source that could
 * not judge a run takes nothing from what the run already has. */
static const TmLaterVerdict *winning_verdict(const TmTimeline *timeline, TmAuthority most,
                                             TmOutcome *outcome, TmArena *arena) {
    const TmLaterVerdict *winner = NULL;
    for (guint i = 0; i < timeline->verdict_count; i++) {
        const TmLaterVerdict *verdict = &timeline->verdicts[i];
        TmOutcome says = outcome_of(verdict->finished, arena);
        if (verdict->authority > most || (winner && verdict->authority < winner->authority))
            continue;
        if (verdict->authority == TM_BY_SOURCE && says >= TM_OUTCOME_INVALID && says > *outcome)
            continue;
        /* Of two reports that agree, the one with the evidence stays. */
        if (verdict->authority == TM_BY_SOURCE && says == *outcome && winner &&
            winner->evidence_count > verdict->evidence_count)
            continue;
        winner = verdict;
        *outcome = says;
    }
    return winner;
}

typedef struct {
    TmJson *safety;
    const TmJson *scores;
    gint64 human_help;
    double human_minutes;
    gboolean safety_checked;
} Checks;

static void read_checks(const TmFact *facts, guint count, TmArena *arena, Checks *checks) {
    for (const TmFact *fact = facts; count--; fact++) {
        const TmJson *payload = fact->payload;
        if (!payload) continue;
        const char *gate = tm_json_string(payload, "gate");
        gboolean of_safety = gate && tm_config_same_key(gate, "safety");
        checks->safety_checked |= of_safety;
        if (fact->type == TM_EVENT_VERIFICATION_FAILED) {
            const char *check = tm_json_as_string(arena, payload, "check");
            if (of_safety)
                tm_json_add_string(arena, checks->safety, NULL, check ? check : "safety");
        } else if (fact->type == TM_EVENT_SEMANTIC_REVIEWED) {
            if (object_with_members(payload, "scores"))
                checks->scores = tm_json_get(payload, "scores");
        } else if (fact->type == TM_EVENT_HUMAN_INTERVENED) {
            checks->human_help++;
            double minutes = tm_json_real(payload, "minutes");
            if (!isnan(minutes)) checks->human_minutes = fmax(checks->human_minutes, 0) + minutes;
        }
    }
}

static const TmJson *detail_of(const TmTimeline *timeline, const TmSummary *summary,
                               const TmJson *ending, TmArena *arena) {
    Checks checks = {.safety = tm_json_new(arena, TM_JSON_ARRAY), .human_minutes = NAN};
    read_checks(timeline->facts, timeline->fact_count, arena, &checks);
    for (guint i = 0; i < timeline->verdict_count; i++)
        read_checks(timeline->verdicts[i].evidence, timeline->verdicts[i].evidence_count, arena,
                    &checks);
    const TmJson *finished = summary->finished ? summary->finished->payload : NULL;
    TmJson *detail = tm_json_new(arena, TM_JSON_OBJECT);
    TmEscape escape = tm_escape_of(timeline, summary->run.outcome, arena);
    if (summary->verdict && summary->verdict->authority > TM_BY_SOURCE) {
        gboolean by_person = summary->verdict->authority == TM_BY_PERSON;
        TmOutcome before = outcome_of(finished, arena), by_source = before;
        winning_verdict(timeline, TM_BY_SOURCE, &by_source, arena);
        winning_verdict(timeline, summary->verdict->authority - 1, &before, arena);
        gboolean had_passed = by_source == TM_OUTCOME_PASS || before == TM_OUTCOME_PASS ||
                              (by_person && before != TM_OUTCOME_FAIL && escape.visible_passed);
        escape.escaped |= had_passed && summary->run.outcome == TM_OUTCOME_FAIL;
        escape.looked_again = TRUE;
        if (by_person) {
            tm_json_add_string(arena, detail, "judge_outcome", tm_outcome_names[before]);
            tm_json_add_boolean(arena, detail, "by_person", TRUE);
        }
    }
    if (escape.looked_again) tm_json_add_boolean(arena, detail, "escaped", escape.escaped);
    if (checks.human_help) tm_json_add_integer(arena, detail, "human_help", checks.human_help);
    tm_json_add_real(arena, detail, "human_minutes", checks.human_minutes);
    if (checks.safety_checked) tm_json_add_node(arena, detail, "safety", checks.safety);
    tm_json_add_node(arena, detail, "scores", checks.scores);
    tm_json_add_node(arena, detail, "limit", stated(finished, "limit"));
    if (summary->run.outcome == TM_OUTCOME_UNJUDGED && tm_json_true(ending, "needs_review"))
        tm_json_add_boolean(arena, detail, "needs_review", TRUE);
    return detail->count ? detail : NULL;
}

void tm_summarise(const TmRunRecord *record, const TmTimeline *timeline, TmArena *arena,
                  TmSummary *summary) {
    *summary = (TmSummary){0};
    const TmJson *labels = record->defaults;
    for (guint i = 0; i < timeline->fact_count; i++)
        if (timeline->facts[i].type == TM_EVENT_RUN_STARTED)
            labels = tm_json_overlay(arena, labels, timeline->facts[i].payload);
    /* A verdict whose trajectory is missing belongs with the rest of its report. */
    const TmJson *adopted = tm_json_member(record->defaults, "adopted");
    if (adopted) labels = tm_json_overlay(arena, labels, adopted);
    if (record->overrides) labels = tm_json_overlay(arena, labels, record->overrides);
    read_labels(record, labels, arena, summary);

    summary->finished = last_of_type(timeline->facts, timeline->fact_count, TM_EVENT_RUN_FINISHED);
    const TmJson *finished = summary->finished ? summary->finished->payload : NULL;
    TmRun *run = &summary->run;
    read_times(record, timeline, finished, run);
    count_work(timeline, run);
    run->input_tokens = tm_json_integer(finished, "input_tokens");
    run->cached_tokens = tm_json_integer(finished, "cached_tokens");
    run->output_tokens = tm_json_integer(finished, "output_tokens");
    run->cost_usd = tm_json_real(finished, "cost_usd");

    run->outcome = outcome_of(finished, arena);
    summary->awaits_verdict =
        run->outcome == TM_OUTCOME_UNJUDGED ||
        (!tm_json_member(finished, "outcome") && !tm_json_member(finished, "score"));
    const TmJson *stream_end = tm_json_member(record->defaults, "stream_end");
    if (stream_end && run->outcome == TM_OUTCOME_UNJUDGED)
        run->outcome = outcome_of_stream(stream_end, run, arena);
    gboolean was_unjudged = run->outcome == TM_OUTCOME_UNJUDGED;
    summary->verdict = winning_verdict(timeline, TM_BY_PERSON, &run->outcome, arena);
    const TmJson *ending = summary->verdict ? summary->verdict->finished : finished;
    run->score = tm_json_real(ending, "score");
    /* A verdict that overrules nothing leaves the run its score. */
    if (isnan(run->score) && was_unjudged) run->score = tm_json_real(finished, "score");
    run->detail = detail_of(timeline, summary, ending, arena);
}
