/* The event: the one form in which anything about a run reaches the store. */
#pragma once
#include "base/json.h"

/* Stores hold these numbers, so a new type goes at the end. */
typedef enum {
    TM_EVENT_OTHER,
    TM_EVENT_RUN_STARTED,
    TM_EVENT_CONTEXT_LOADED,
    TM_EVENT_PLAN_CREATED,
    TM_EVENT_MESSAGE,
    TM_EVENT_TOOL_REQUESTED,
    TM_EVENT_POLICY_DENIED,
    TM_EVENT_TOOL_COMPLETED,
    TM_EVENT_FILE_CHANGED,
    TM_EVENT_VERIFICATION_STARTED,
    TM_EVENT_VERIFICATION_PASSED,
    TM_EVENT_VERIFICATION_FAILED,
    TM_EVENT_SEMANTIC_REVIEWED,
    TM_EVENT_HUMAN_INTERVENED,
    TM_EVENT_RUN_FINISHED,
    TM_EVENT_TYPES,
} TmEventType;

typedef struct {
    gint64 sequence;
    gint64 timestamp_ms; /* or TM_UNKNOWN */
    TmEventType type;
    const char *other_type; /* the name, for TM_EVENT_OTHER */
    const TmJson *payload;  /* an object; docs/events.md lists its fields */
    gboolean is_excerpt;    /* it comes from a store, and is not to be cut again */
} TmEvent;

TmEventType tm_event_type_named(TmText name);
const char *tm_event_type_name(const TmEvent *event);

/* The payload field that holds this type's main text, such as "output", or NULL. */
const char *tm_event_text_field(TmEventType type);
TmText tm_event_text(const TmEvent *event);
