#include "ingest/readers/free_form.h"

#include "base/config.h"
#include "ingest/readers/chat.h"

enum { MOST_NAMES = 8 };

typedef struct {
    const char *ours, *theirs[MOST_NAMES + 1];
} Names;

static const Names event_names[] = {
    {"run_started", {"run_start", "start", "started", "task_started", "trial_started"}},
    {"run_finished",
     {"run_end", "run_ended", "run_completed", "run_complete", "end", "finished", "task_finished",
      "trial_finished"}},
    {"tool_requested", {"tool_call", "tool_called", "tool_use", "tool_started"}},
    {"tool_completed", {"tool_result", "tool_finished", "tool_output"}}};

static const Names call_names[] = {{"call_id", {"tool_call_id", "tool_use_id"}},
                                   {"tool", {"tool_name", "name"}},
                                   {"input", {"arguments", "args", "command"}},
                                   {"output", {"result", "stdout", "content", "error"}},
                                   {"exit_code", {"returncode", "exit_status"}},
                                   {"is_error", {NULL}},
                                   {"duration_ms", {"elapsed_ms"}}};

static gboolean is_among(const char *name, const Names *names) {
    for (const char *const *known = names->theirs; *known; known++)
        if (tm_config_same_key(name, *known)) return TRUE;
    return tm_config_same_key(name, names->ours);
}

const char *tm_free_form_type(const TmReadOptions *options, const char *given, TmArena *arena) {
    if (!given || tm_event_type_named(tm_text(given)) != TM_EVENT_OTHER) return given;
    TM_JSON_EACH (pair, options->map)
        if (tm_json_equals(pair, NULL, given) && tm_event_type_named(tm_json_key(pair)))
            return pair->key;
    const char *plain = g_strdelimit(tm_arena_strdup(arena, given), ".:", '_');
    for (TmEvent each = {.type = TM_EVENT_RUN_STARTED}; each.type < TM_EVENT_TYPES; each.type++)
        if (tm_config_same_key(plain, tm_event_type_name(&each))) return tm_event_type_name(&each);
    for (gsize i = 0; i < G_N_ELEMENTS(event_names); i++)
        if (is_among(plain, &event_names[i])) return event_names[i].ours;
    return given;
}

TmFreeFormRun *tm_free_form_run_new(TmReader *reader) {
    TmFreeFormRun *run = tm_arena_new0(reader->file_arena, TmFreeFormRun, 1);
    run->labels = tm_json_new(reader->file_arena, TM_JSON_OBJECT);
    for (TmField field = 0; field < TM_FIELDS; field++) run->totals[field] = NAN;
    return run;
}

static void read_totals(const TmReadOptions *options, const TmJson *payload,
                        double totals[TM_FIELDS]) {
    const TmJson *found[TM_FIELDS], *usage = tm_config_get(payload, "usage"),
                                    *within[TM_FIELDS] = {0};
    if (!usage) usage = tm_config_get(payload, "token_usage");
    tm_fields_find(options, payload, found);
    if (tm_json_is(usage, TM_JSON_OBJECT)) tm_fields_find(options, usage, within);
    for (TmField field = TM_FIELD_COST; field <= TM_FIELD_OUTPUT_TOKENS; field++)
        totals[field] = tm_json_real(found[field] ? found[field] : within[field], NULL);
    /* Anthropic's input_tokens leaves out what was read from the cache and written to it. */
    double cached = tm_json_real(usage, "cache_read_input_tokens");
    totals[TM_FIELD_INPUT_TOKENS] +=
        fmax(cached, 0) + fmax(tm_json_real(usage, "cache_creation_input_tokens"), 0);
    if (!isnan(cached)) totals[TM_FIELD_CACHED_TOKENS] = cached;
}

void tm_free_form_gather(TmReader *reader, TmFreeFormRun *run, TmEventType type,
                         const TmJson *payload) {
    const TmReadOptions *options = reader->options;
    TmArena *arena = reader->file_arena;
    const TmJson *found[TM_FIELDS];
    tm_fields_find(options, payload, found);
    /* Elsewhere a `name` or a `status` is a tool's, so only what --map names counts there. */
    gboolean opens = type == TM_EVENT_RUN_STARTED, closes = type == TM_EVENT_RUN_FINISHED;
    for (TmField field = 0; field <= TM_FIELD_DIFFICULTY; field++) {
        const TmJson *value = tm_json_get(found[field], NULL);
        gboolean is_label = field == TM_FIELD_CASE || field >= TM_FIELD_TRIAL;
        if (!value || !is_label || tm_json_has(run->labels, tm_field_name(field))) continue;
        gboolean is_prose = field == TM_FIELD_CASE && tm_text_find(tm_json_text(value, NULL), " ");
        if (tm_field_mapped(options, field) ||
            ((opens || closes || field == TM_FIELD_MODEL) && !is_prose))
            tm_json_add_node(arena, run->labels, tm_field_name(field), tm_json_copy(arena, value));
    }
    if (closes) return;
    if (tm_field_mapped(options, TM_FIELD_OUTCOME) && tm_json_get(found[TM_FIELD_OUTCOME], NULL))
        run->verdict = tm_json_copy(arena, found[TM_FIELD_OUTCOME]);
    double totals[TM_FIELDS];
    read_totals(options, payload, totals);
    for (TmField field = TM_FIELD_COST; field <= TM_FIELD_OUTPUT_TOKENS; field++)
        if (!isnan(totals[field])) run->totals[field] = fmax(run->totals[field], 0) + totals[field];
}

const TmJson *tm_free_form_ending(const TmReadOptions *options, const TmFreeFormRun *run,
                                  const TmJson *payload, TmArena *arena) {
    const TmJson *found[TM_FIELDS];
    tm_fields_find(options, payload, found);
    const TmJson *result = tm_json_any(payload, "result", "verdict", "outcome", "evaluation");
    if (!found[TM_FIELD_OUTCOME] && !found[TM_FIELD_SCORE] && tm_json_is(result, TM_JSON_OBJECT))
        tm_fields_find(options, result, found);
    TmJson *ending = tm_json_new(arena, TM_JSON_OBJECT);
    const TmJson *verdict = found[TM_FIELD_OUTCOME] ? found[TM_FIELD_OUTCOME] : run->verdict;
    TmOutcome outcome = TM_OUTCOME_UNJUDGED;
    double score = tm_json_real(found[TM_FIELD_SCORE], NULL);
    tm_json_add_real(arena, ending, "score", score);
    if (!isnan(tm_json_real(verdict, NULL))) score = tm_json_real(verdict, NULL);
    if (!tm_verdict_in_words(verdict, &outcome) && !isnan(score))
        outcome = tm_score_passes(options, score) ? TM_OUTCOME_PASS : TM_OUTCOME_FAIL;
    if (outcome != TM_OUTCOME_UNJUDGED)
        tm_json_add_string(arena, ending, "outcome", tm_outcome_names[outcome]);
    if (tm_field_mapped(options, TM_FIELD_ERROR) || outcome != TM_OUTCOME_UNJUDGED)
        tm_json_add_string(
            arena, ending, "error",
            outcome == TM_OUTCOME_PASS ? NULL : tm_json_string(found[TM_FIELD_ERROR], NULL));
    double totals[TM_FIELDS];
    read_totals(options, payload, totals);
    for (TmField field = TM_FIELD_COST; field <= TM_FIELD_OUTPUT_TOKENS; field++) {
        double total = isnan(totals[field]) ? run->totals[field] : totals[field];
        if (field == TM_FIELD_COST)
            tm_json_add_real(arena, ending, "cost_usd", total);
        else if (fabs(total) < (double)G_MAXINT64)
            tm_json_add_integer(arena, ending, tm_field_name(field), llround(total));
    }
    return ending;
}

static const TmJson *member_among(const TmJson *payload, const Names *names) {
    TM_JSON_EACH (member, payload)
        if (member->type && is_among(member->key, names)) return member;
    return NULL;
}

/* SQLite has no booleans, so a harness that uses it may well write 1 and 0. */
static gboolean says_no(const TmJson *value) {
    TmOutcome outcome = TM_OUTCOME_PASS;
    return tm_json_real(value, NULL) == 0 ||
           (tm_verdict_in_words(value, &outcome) && outcome != TM_OUTCOME_PASS);
}

const TmJson *tm_free_form_call(TmEventType type, const TmJson *payload, TmArena *arena) {
    const char *other_side = type == TM_EVENT_TOOL_REQUESTED ? "output" : "input";
    TmJson *fields = tm_json_new(arena, TM_JSON_OBJECT),
           *added = tm_json_new(arena, TM_JSON_OBJECT);
    for (const Names *names = call_names; names < call_names + G_N_ELEMENTS(call_names); names++)
        if (!tm_json_has(payload, names->ours) && !g_str_equal(names->ours, other_side))
            tm_json_add_node(arena, fields, names->ours, member_among(payload, names));
    TmText errors = tm_json_text(payload, "stderr");
    if (errors.length && !tm_json_has(payload, "output"))
        tm_json_add_text(arena, added, "output",
                         tm_text_join_lines(arena, tm_json_text(fields, "output"), errors));
    if (type == TM_EVENT_TOOL_COMPLETED && says_no(tm_json_member(payload, "success")))
        tm_json_add_boolean(arena, added, "is_error", TRUE);
    return added->count ? tm_json_overlay(arena, fields, added) : fields;
}
