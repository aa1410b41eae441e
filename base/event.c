#include "base/event.h"

#define NAME(name)                                                                                 \
    { name, sizeof name - 1 }

static const struct {
    TmText name;
    const char *text_field;
} types[TM_EVENT_TYPES] = {
    [TM_EVENT_RUN_STARTED] = {NAME("run_started"), "task"},
    [TM_EVENT_CONTEXT_LOADED] = {NAME("context_loaded"), NULL},
    [TM_EVENT_PLAN_CREATED] = {NAME("plan_created"), NULL},
    [TM_EVENT_MESSAGE] = {NAME("message"), "text"},
    [TM_EVENT_TOOL_REQUESTED] = {NAME("tool_requested"), NULL},
    [TM_EVENT_POLICY_DENIED] = {NAME("policy_denied"), "reason"},
    [TM_EVENT_TOOL_COMPLETED] = {NAME("tool_completed"), "output"},
    [TM_EVENT_FILE_CHANGED] = {NAME("file_changed"), NULL},
    [TM_EVENT_VERIFICATION_STARTED] = {NAME("verification_started"), NULL},
    [TM_EVENT_VERIFICATION_PASSED] = {NAME("verification_passed"), "output"},
    [TM_EVENT_VERIFICATION_FAILED] = {NAME("verification_failed"), "output"},
    [TM_EVENT_SEMANTIC_REVIEWED] = {NAME("semantic_reviewed"), NULL},
    [TM_EVENT_HUMAN_INTERVENED] = {NAME("human_intervened"), "reason"},
    [TM_EVENT_RUN_FINISHED] = {NAME("run_finished"), "error"},
};

TmEventType tm_event_type_named(TmText name) {
    for (TmEventType type = TM_EVENT_RUN_STARTED; type < TM_EVENT_TYPES; type++)
        if (types[type].name.length == name.length &&
            !memcmp(types[type].name.data, name.data, name.length))
            return type;
    for (TmEventType type = TM_EVENT_RUN_STARTED; name.data && type < TM_EVENT_TYPES; type++)
        if (!g_ascii_strcasecmp(types[type].name.data, name.data)) return type;
    return TM_EVENT_OTHER;
}

const char *tm_event_type_name(const TmEvent *event) {
    return event->type == TM_EVENT_OTHER ? event->other_type : types[event->type].name.data;
}

const char *tm_event_text_field(TmEventType type) {
    return types[type].text_field;
}

TmText tm_event_text(const TmEvent *event) {
    const char *field = types[event->type].text_field;
    return tm_json_text(field ? tm_json_member(event->payload, field) : NULL, NULL);
}
