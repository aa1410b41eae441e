/* A pattern: something that runs have in common. */
#pragma once
#include "base/run.h"

typedef enum {
    TM_PATTERN_ERROR,     /* a fingerprint of a failed tool call or a policy denial */
    TM_PATTERN_BEHAVIOUR, /* a way of working */
    TM_PATTERN_VERDICT,   /* a fingerprint of what the judge rejected */
    TM_PATTERN_OUTAGE,    /* a fingerprint of what made a run invalid */
    TM_PATTERN_KINDS,
} TmPatternKind;

extern const char *const tm_pattern_kind_names[TM_PATTERN_KINDS + 1];

enum { TM_PATTERN_ID_DIGITS = 12 };

/* All of it depends on content and rules alone, so a pattern is the same in every store. */
typedef struct {
    gint64 key; /* 48 bits; the pattern_id is this in hexadecimal */
    TmPatternKind kind;
    TmClass class;
    const char *title;   /* one short line */
    const char *family;  /* the title that patterns share when only their subjects differ */
    const char *rule;    /* the id of the rule or detector that made it */
    const char *subject; /* the module, command or check that it is about, or NULL */
} TmPattern;

/* The key of the pattern of this kind for a fingerprint, or for the hash of a detector's name. */
gint64 tm_pattern_key(TmPatternKind kind, guint64 fingerprint);
TmPattern *tm_pattern_copy(TmArena *arena, const TmPattern *pattern);
const char *tm_pattern_id(TmArena *arena, gint64 key);

/* One run's meeting with one pattern. */
typedef struct {
    const TmPattern *pattern;
    gint64 sequence;   /* of the first event that shows it */
    gint64 first_call; /* how many tool calls were made up to and with that event */
    gint64 times;
    gint64 wasted_calls;
} TmHit;
