#include "runner/turn.h"

#include "base/json_parse.h"

/* The store keeps excerpts, so an event counts for no more than a long one of those. */
enum { MAX_RECORDED_BYTES = 64 << 20, EVENT_BYTES = 512, EXCERPT_BYTES = 16 << 10 };

void tm_turn_stop(TmTurn *turn, const char *limit) {
    if (!turn->limit) turn->limit = limit;
    tm_process_stop(turn->process);
}

static gboolean is_assistant_message(const TmEvent *event) {
    const char *role = tm_json_string(event->payload, "role");
    return event->type == TM_EVENT_MESSAGE && (!role || !g_ascii_strcasecmp(role, "assistant"));
}

/* One model call gives at most a message and then calls of tools. So another has begun when a
 * message comes, or when a tool is called after a result. */
gboolean tm_turn_count(TmTurn *turn, const TmEvent *event) {
    TmAgent *agent = turn->agent;
    if (tm_json_member(event->payload, "agent")) return FALSE; /* a sub-agent's */
    gboolean in_call =
        turn->last_type == TM_EVENT_MESSAGE || turn->last_type == TM_EVENT_TOOL_REQUESTED;
    if (is_assistant_message(event))
        agent->iterations += !in_call || !agent->harness->adapter;
    else if (event->type == TM_EVENT_TOOL_REQUESTED)
        agent->iterations += !in_call;
    else if (event->type != TM_EVENT_TOOL_COMPLETED && event->type != TM_EVENT_POLICY_DENIED)
        return FALSE;
    turn->last_type = event->type;
    return agent->item->max_iterations && agent->iterations > agent->item->max_iterations;
}

static gsize weight_of(const TmJson *node, TmKeep keep) {
    gsize bytes = sizeof *node + node->key_length, text = tm_json_text(node, NULL).length;
    TM_JSON_EACH (child, node) bytes += weight_of(child, keep);
    return bytes + (keep == TM_KEEP_FULL ? text : MIN(text, EXCERPT_BYTES));
}

/* Counts the event against the run's budget for the store. FALSE once that is spent. */
static gboolean has_room(TmTurn *turn, const TmEvent *event) {
    TmAgent *agent = turn->agent;
    if (agent->recorded_bytes > MAX_RECORDED_BYTES) return FALSE;
    agent->recorded_bytes +=
        (gint64)(EVENT_BYTES + weight_of(event->payload, agent->journal->keep));
    if (agent->recorded_bytes <= MAX_RECORDED_BYTES) return TRUE;
    tm_journal_put_other(agent->journal, "output_cut", tm_json_new(turn->arena, TM_JSON_OBJECT));
    return FALSE;
}

static gboolean is_the_runners(const TmAgent *agent, const TmEvent *event) {
    TmEventType type = event->type;
    gboolean from_a_person = type == TM_EVENT_HUMAN_INTERVENED ||
                             (type == TM_EVENT_MESSAGE && !is_assistant_message(event) &&
                              !tm_json_equals(event->payload, "role", "reasoning"));
    if (from_a_person) return agent->item->is_dialogue && !agent->harness->adapter;
    return type == TM_EVENT_RUN_STARTED || type == TM_EVENT_RUN_FINISHED ||
           type == TM_EVENT_FILE_CHANGED || type == TM_EVENT_SEMANTIC_REVIEWED ||
           (type >= TM_EVENT_VERIFICATION_STARTED && type <= TM_EVENT_VERIFICATION_FAILED);
}

void tm_turn_record(TmTurn *turn, const TmEvent *event) {
    TmAgent *agent = turn->agent;
    agent->tool_calls += event->type == TM_EVENT_TOOL_REQUESTED;
    agent->denied |= event->type == TM_EVENT_POLICY_DENIED;
    if (!has_room(turn, event)) return;
    if (is_assistant_message(event) && !tm_json_member(event->payload, "agent"))
        turn->last_said = tm_arena_strdup(turn->arena, tm_json_string(event->payload, "text"));
    if (!is_the_runners(agent, event)) {
        tm_journal_add(agent->journal, event);
        return;
    }
    TmJson *claim = tm_json_new(turn->arena, TM_JSON_OBJECT);
    tm_json_add_string(turn->arena, claim, "claimed", tm_event_type_name(event));
    tm_json_add_node(turn->arena, claim, "payload", event->payload);
    tm_journal_put_other(agent->journal, "agent_claim", claim);
}

static void take_count(gint64 *total, gint64 count, gboolean of_all_turns) {
    if (count >= 0)
        *total = MIN(count, G_MAXINT64 / 2) + (of_all_turns ? 0 : CLAMP(*total, 0, G_MAXINT64 / 2));
}

void tm_turn_take_totals(TmTurn *turn, const TmJson *finished, gboolean of_all_turns) {
    TmAgent *agent = turn->agent;
    take_count(&agent->input_tokens, tm_json_integer(finished, "input_tokens"), of_all_turns);
    take_count(&agent->cached_tokens, tm_json_integer(finished, "cached_tokens"), of_all_turns);
    take_count(&agent->output_tokens, tm_json_integer(finished, "output_tokens"), of_all_turns);
    double cost = tm_json_real(finished, "cost_usd");
    if (cost >= 0) agent->cost_usd = cost + (of_all_turns ? 0 : fmax(agent->cost_usd, 0));
}

/* FALSE if the line is no event. */
static gboolean take_event_line(TmTurn *turn, TmJsonParser *parser, TmText line) {
    static const TmJson no_payload = {.type = TM_JSON_OBJECT};
    const TmJson *record =
        tm_text_starts(tm_text_trim(line), "{") ? tm_json_parse(parser, line, NULL) : NULL;
    const char *type = tm_json_string(record, "event_type");
    const TmJson *payload = tm_json_member(record, "payload");
    if (!type || !*type || (payload && payload->type != TM_JSON_OBJECT)) return FALSE;
    TmEvent event = {.timestamp_ms = TM_UNKNOWN,
                     .type = tm_event_type_named(tm_text(type)),
                     .payload = payload ? payload : &no_payload};
    if (event.type == TM_EVENT_OTHER) event.other_type = type;
    if (event.type == TM_EVENT_RUN_FINISHED) tm_turn_take_totals(turn, payload, FALSE);
    if (tm_turn_count(turn, &event))
        tm_turn_stop(turn, "steps");
    else if (event.type != TM_EVENT_RUN_FINISHED || tm_json_has(payload, "outcome") ||
             tm_json_has(payload, "score"))
        tm_turn_record(turn, &event);
    return TRUE;
}

/* With no message or result between them, nothing shows that calls came of one model call. */
static void count_bare_calls(TmTurn *turn, gint64 iterations, gint64 calls) {
    TmAgent *agent = turn->agent;
    if (iterations != 1 || calls < 2 || turn->last_type != TM_EVENT_TOOL_REQUESTED ||
        turn->last_said)
        return;
    agent->iterations += calls - 1;
    if (agent->item->max_iterations && agent->iterations > agent->item->max_iterations)
        tm_turn_stop(turn, "steps");
}

void tm_turn_read_command(TmTurn *turn, TmInput *output) {
    TmJournal *journal = turn->agent->journal;
    g_autoptr(TmJsonParser) parser = tm_json_parser_new();
    TmExcerpt said = {0};
    gint64 iterations = turn->agent->iterations, calls = turn->agent->tool_calls;
    for (TmText line; !turn->limit && tm_input_line(output, &line);) {
        if (take_event_line(turn, parser, line)) continue;
        tm_excerpt_add(&said, line);
        tm_excerpt_add(&said, tm_text("\n"));
    }
    count_bare_calls(turn, turn->agent->iterations - iterations, turn->agent->tool_calls - calls);
    g_autofree char *reply = g_strstrip(tm_excerpt_take(&said));
    if (*reply) tm_journal_put_message(journal, "assistant", reply);
    turn->agent->reply =
        tm_arena_strdup(journal->arena, *reply || !turn->last_said ? reply : turn->last_said);
}
