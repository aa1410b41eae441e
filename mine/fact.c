#include "mine/fact.h"

static gboolean is_reading_tool(const TmJson *payload) {
    return tm_json_equals(payload, "tool", "read");
}

static gboolean has_bad_status(const TmJson *payload) {
    gint64 exit_code = tm_json_integer(payload, "exit_code");
    return exit_code != 0 && exit_code != TM_UNKNOWN;
}

gboolean tm_event_shows_failure(const TmRules *rules, const TmEvent *event) {
    const TmJson *payload = event->payload;
    switch (event->type) {
    case TM_EVENT_POLICY_DENIED:
    case TM_EVENT_VERIFICATION_FAILED: return TRUE;
    case TM_EVENT_RUN_FINISHED: return tm_event_text(event).length > 0;
    case TM_EVENT_TOOL_COMPLETED:
        return has_bad_status(payload) || tm_json_true(payload, "is_error") ||
               (!is_reading_tool(payload) &&
                tm_text_reports_failure(rules->fingerprints, tm_event_text(event)));
    default: return FALSE;
    }
}

static void add_pattern(const TmRules *rules, const TmEvent *event, TmArena *arena, TmFact *fact) {
    TmFingerprint found;
    tm_fingerprint(rules->fingerprints, tm_event_text(event),
                   tm_json_integer(event->payload, "exit_code"), arena, &found);
    TmPatternKind kind = event->type == TM_EVENT_VERIFICATION_FAILED ? TM_PATTERN_VERDICT
                         : event->type == TM_EVENT_RUN_FINISHED      ? TM_PATTERN_OUTAGE
                                                                     : TM_PATTERN_ERROR;
    TmPattern pattern = {.key = tm_pattern_key(kind, found.hash),
                         .kind = kind,
                         .title = found.title,
                         .family = found.family,
                         .rule = found.rule,
                         .subject = found.subject};
    tm_class_parse(found.class, &pattern.class);
    fact->pattern = tm_pattern_copy(arena, &pattern);
    if (found.evidence != TM_EVIDENCE_NONE) fact->signs |= TM_SIGN_ERROR_TEXT;
}

void tm_fact_of(const TmRules *rules, const TmEvent *event, gboolean shows_failure, TmArena *arena,
                TmFact *fact) {
    const TmJson *payload = event->payload, *call_id = tm_json_member(payload, "call_id");
    *fact = (TmFact){.sequence = event->sequence,
                     .timestamp_ms = event->timestamp_ms,
                     .type = event->type,
                     .call = call_id ? tm_json_hash(call_id) : 0};
    if (shows_failure) add_pattern(rules, event, arena, fact);
    switch (event->type) {
    case TM_EVENT_TOOL_REQUESTED:
        fact->content =
            tm_hash(tm_json_text(payload, "tool"), tm_json_hash(tm_json_member(payload, "input")));
        if (is_reading_tool(payload)) fact->signs |= TM_SIGN_READS;
        break;
    case TM_EVENT_TOOL_COMPLETED:
        fact->content = tm_hash(tm_event_text(event), 0);
        if (has_bad_status(payload)) fact->signs |= TM_SIGN_BAD_STATUS;
        if (tm_json_true(payload, "is_error")) fact->signs |= TM_SIGN_FLAGGED;
        break;
    case TM_EVENT_MESSAGE: fact->content = tm_hash(tm_event_text(event), 0); break;
    case TM_EVENT_RUN_STARTED:
    case TM_EVENT_RUN_FINISHED:
    case TM_EVENT_VERIFICATION_PASSED:
    case TM_EVENT_VERIFICATION_FAILED:
    case TM_EVENT_SEMANTIC_REVIEWED:
    case TM_EVENT_HUMAN_INTERVENED: fact->payload = tm_json_copy(arena, payload); break;
    default: break;
    }
}

void tm_fact_keep(TmFact *fact, TmArena *arena) {
    fact->pattern = tm_pattern_copy(arena, fact->pattern);
    fact->payload = tm_json_copy(arena, fact->payload);
}
