/* A call's output is read below its command, as a terminal would show the two: nothing else tells
 * that the one word after `echo $TOKEN` is a secret. It serves one thread. */
#pragma once
#include "base/event.h"
#include "ingest/redact.h"

enum { TM_MOST_OPEN_CALLS = 16, TM_MOST_COMMAND_BYTES = 160 };

/* The latest short commands that await their results. All zero, it has none. */
typedef struct {
    struct TmOpenCall {
        guint64 id; /* a hash; 0 where there is no call */
        gsize length;
        char command[TM_MOST_COMMAND_BYTES];
    } calls[TM_MOST_OPEN_CALLS];
    guint count; /* the next one's place, before it wraps round */
} TmOpenCalls;

/* Events must come in their order. Returns the payload, or for a result that its command gives away
 * one in `arena` without that secret. */
const TmJson *tm_open_calls_read(TmOpenCalls *open, TmRedactor *redactor, const TmEvent *event,
                                 TmArena *arena);
