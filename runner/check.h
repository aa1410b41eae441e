/* One entry of a case's requiredChecks: how it is read, and how it is run. */
#pragma once
#include "base/regex.h"
#include "runner/files.h"
#include "runner/form.h"
#include "runner/sandbox.h"

typedef enum {
    TM_CHECK_COMMAND,
    TM_CHECK_FILE_CONTAINS,
    TM_CHECK_FILE_ABSENT,
    TM_CHECK_METRIC,
} TmCheckType;

typedef struct {
    TmCheckType type;
    const char *name, *gate;
    double weight;   /* above 0, it counts towards the score and stops no run from passing */
    gboolean hidden; /* it rests on hidden files */
    const char **argv, **hosts;
    const char *program; /* the first word of a line for the shell, if that is a plain name */
    gint64 timeout_ms;
    const char *path, *pattern;
    TmRegex *regex, *utf8_regex; /* for bytes, and for a file that is UTF-8 */
    gboolean forbids_rise;       /* else a fall */
    double tolerance;
    GHashTable *baselines; /* of a metric: a harness, or NULL for none's files, to a double */
} TmCheck;

/* `hidden` is set only if the form says so. */
void tm_check_read(const TmForm *form, gint64 timeout_ms, TmCheck *check);
void tm_check_clear(TmCheck *check);

/* Whether its path or its arguments name one of `files`. */
gboolean tm_check_names(const TmCheck *check, const TmFiles *files);

/* Judges the workspace and appends the evidence. `sandbox` is needed if it has `argv`, and
 * `baseline` if it is a metric. An error is the infrastructure's. */
gboolean tm_check_run(const TmCheck *check, TmSandbox *sandbox, const char *workspace,
                      double baseline, gboolean *passed, GString *evidence, GError **error);

/* A metric's value, or NAN with the reason in `evidence`. */
gboolean tm_check_measure(const TmCheck *check, TmSandbox *sandbox, double *value,
                          GString *evidence, GError **error);
