/* What a question needs around it, from its env.yaml: values, services and pre-checks. */
#pragma once
#include "runner/trial.h"

typedef enum { TM_NEEDS_FILE, TM_NEEDS_NO_FILE, TM_NEEDS_COMMAND, TM_NEEDS_SERVICE } TmNeedKind;

typedef struct TmNeed {
    TmNeedKind kind;
    const char *subject; /* a path, a shell command, or an address */
    struct TmNeed *next;
} TmNeed;

typedef struct TmService {
    const char *name, *start, *stop; /* shell commands; `stop` may be NULL */
    gboolean has_ready;              /* one of the needs tells when it is up */
    struct TmService *next;
} TmService;

/* All zero asks for nothing. It is kept in the arena of its form. */
typedef struct {
    const TmJson *variables; /* an object of strings */
    TmService *services;
    TmNeed *needs;  /* that the services are ready, and then the pre-checks */
    gint64 wait_ms; /* for those to hold while services start */
} TmStage;

TmStage tm_stage_read(const TmForm *form);

/* `text` with each ${NAME} that has a value filled in; $${NAME} stands for ${NAME} itself.
 * `unfilled` (or NULL) gets the first other name that is outside Markdown's code, if any. */
const char *tm_stage_fill(const TmStage *stage, TmArena *arena, const char *text,
                          const char **unfilled);

/* Starts the services in the trial's sandbox, and fails unless every need is met. */
gboolean tm_stage_set(const TmStage *stage, TmTrial *trial, GError **error);
/* Runs the services' `stop` commands. Whatever is left ends with the sandbox. */
void tm_stage_clear(const TmStage *stage, TmTrial *trial);
