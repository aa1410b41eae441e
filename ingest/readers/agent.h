/* What the streams and saved logs of agent CLIs share. A session is one run, whichever of them
 * tells of it. Records are turned into events as they come, so a live pipe can be read. */
#pragma once
#include "ingest/readers/chat.h"

/* The accounts of one session, as ranks: each replaces those before it. */
typedef enum {
    TM_ACCOUNT_PART, /* a sub-agent's log without its parent's, or history that a log copied */
    TM_ACCOUNT_STREAM,
    TM_ACCOUNT_LOG,
} TmAccount;

/* What the first record of a log says of it. */
typedef struct {
    const char *session; /* for a sub-agent, that of the agent which started it, if it is named */
    const char *agent;   /* NULL unless it is a sub-agent's */
    gint64 started_ms;
} TmLogHeading;

typedef struct TmAgentRun TmAgentRun;

typedef struct {
    const char *cli; /* the harness, and the space of its ids */
    TmAccount account;
    gsize state_bytes;
    const char *const *injected; /* how texts start that the CLI passes off as the user's */
    /* The session that a record names, or NULL. Another one starts another run. */
    const char *(*session_of)(const TmAgentRun *run, const TmJson *record);
    /* Optional. Whether a record starts a session that has no id, and is known by its content. */
    gboolean (*starts_unnamed)(const TmJson *record);
    /* Optional. Sees the record that named the session. FALSE leaves the file to another's run. */
    gboolean (*begin)(TmAgentRun *run, const TmJson *record);
    void (*take)(TmAgentRun *run, const TmJson *record);
    /* Optional. `next` is the record that starts another session, or NULL at the end. */
    void (*finish)(TmAgentRun *run, const TmJson *next);
    /* For tm_agent_adopt(). */
    TmLogHeading (*heading_of)(const TmJson *record);
} TmAgentFormat;

/* One agent's part of the run. Its strings are kept in the reader's arena. */
struct TmAgentRun {
    TmReader *reader;
    const TmAgentFormat *format;
    const TmEntry *entry;
    const char *session;
    const char *agent;         /* for a sub-agent's log that is read into its parent's run */
    const char *error, *limit; /* why it would have ended, if nothing more came */
    gint64 time_ms;            /* of the record at hand */
    gboolean is_identified;    /* without a session: the records so far tell it from any other */
    void *state;               /* the format's own; zero at first */
    struct TmAgentShared *shared;
};

gboolean tm_agent_read(TmReader *reader, const TmAgentFormat *format);

/* Sets the time of what follows, after reading the adopted logs that started before it. */
void tm_agent_reach(TmAgentRun *run, gint64 time_ms);
/* Makes `file`, which may be NULL, part of the run if it is the log of a sub-agent that `parent`
 * started; NULL stands for any parent. Its agent is then no longer new as a TM_SUBAGENT. */
#define TM_SUBAGENT "subagent"
void tm_agent_adopt(TmAgentRun *run, const TmEntry *file, const char *parent);
/* For `begin` to return when the parent's log is at hand. */
gboolean tm_agent_leave_to(TmAgentRun *run, const TmEntry *parent_log);
/* The first file in `folder`, which may be NULL, whose name holds `part`. */
TmEntry *tm_agent_find_log(const TmEntry *folder, const char *part);

/* TRUE the first time that this run meets `id` as a `kind`, and always for a NULL id. */
gboolean tm_agent_is_new(TmAgentRun *run, const char *kind, const char *id);
/* Sets a label of the run, unless it has one or this is a sub-agent within its parent's run. */
void tm_agent_label(TmAgentRun *run, const char *label, const TmJson *value);
/* Sets how the run would end; two NULLs say that it has recovered. */
void tm_agent_stop(TmAgentRun *run, const char *limit, const char *error);

/* Adds to the totals. What comes again under one `id` counts only as far as it has grown. */
void tm_agent_count(TmAgentRun *run, const char *id, TmUsage usage);
/* `usage` less `before`; what `before` does not give is taken as 0. */
TmUsage tm_usage_since(TmUsage usage, TmUsage before);

/* A message from a string or parts. The user's first is also the task. */
void tm_agent_say(TmAgentRun *run, const char *role, const TmJson *content);
/* A to-do list, with each step under `field`. Only a changed plan is emitted. */
void tm_agent_plan(TmAgentRun *run, const TmJson *list, const char *field);

typedef struct {
    const char *tool;
    const char *edit; /* what it will have changed if it works: a path or a patch; may be NULL */
    gboolean denied, failed; /* said ahead of its result */
} TmAgentCall;

/* Emits a call, and remembers it for its result. */
TmAgentCall *tm_agent_call(TmAgentRun *run, const char *id, const char *tool, const TmJson *input);
TmAgentCall *tm_agent_find_call(const TmAgentRun *run, const char *id);
/* Completes `result` from its call and emits it. Returns that call's `edit` if it worked. */
const char *tm_agent_result(TmAgentRun *run, TmToolResult *result);

typedef struct {
    gint64 added, removed;
} TmLineCounts;

/* `lines` may be NULL. */
void tm_agent_changed(TmAgentRun *run, const char *path, const TmLineCounts *lines);
/* Counts one line of a diff's body. */
void tm_count_diff_line(TmLineCounts *lines, TmText line);
