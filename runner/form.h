/* Reads the fields of a case or a harness. A fault is noted and reading goes on, so that one check
 * reports them all. What is returned lives in the config's arena. */
#pragma once
#include "base/config.h"
#include "runner/lists.h"

typedef struct {
    const TmConfig *config;
    const TmJson *object;
    const char *base;  /* the folder that paths start at */
    const char *place; /* of an object within the file, such as "item 2 of files"; or NULL */
    GPtrArray *faults; /* of messages, each "FILE: FIELD: cause" */
} TmForm;

void tm_form_fault(const TmForm *form, const char *key, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Notes `*error`, if there is one, and clears it. */
void tm_form_note(const TmForm *form, GError **error);

/* Notes each key that is not among `known`. FALSE if the form is no object at all. */
gboolean tm_form_keys(const TmForm *form, const char *const *known);
/* The form of `object`, which is item `number` (from 1) of the list `key`, or with 0 its value. */
TmForm tm_form_within(const TmForm *form, const char *key, const TmJson *object, guint number);
/* An array, or NULL. */
const TmJson *tm_form_array(const TmForm *form, const char *key);

/* NULL if it is missing or blank. */
const char *tm_form_text(const TmForm *form, const char *key);
const char *tm_form_required(const TmForm *form, const char *key);
/* The place of its value among the NULL-terminated `choices`, or `otherwise`. */
int tm_form_choice(const TmForm *form, const char *key, const char *const *choices, int otherwise);
gboolean tm_form_flag(const TmForm *form, const char *key, gboolean otherwise);
double tm_form_positive(const TmForm *form, const char *key, double otherwise);
/* A positive whole number, or 0 if it is missing. */
gint64 tm_form_count(const TmForm *form, const char *key);
/* Seconds, returned as milliseconds. */
gint64 tm_form_timeout(const TmForm *form, const char *key, gint64 otherwise_ms);

/* Lists end in NULL, and are never NULL themselves. */
const char **tm_form_list(const TmForm *form, const char *key);
/* Names of variables. */
const char **tm_form_names(const TmForm *form, const char *key);
/* As TmSandboxPlan has them; `true` is the whole network. NULL if the key is missing. */
const char **tm_form_hosts(const TmForm *form, const char *key);

/* The real path of `path`, the value of `key`, which must exist. NULL for NULL. */
const char *tm_form_path(const TmForm *form, const char *key, const char *path);
const char **tm_form_paths(const TmForm *form, const char *key);
/* A tidy path that stays within the workspace. NULL for NULL. */
const char *tm_form_inner_path(const TmForm *form, const char *key, const char *path);

/* A hash as ids and versions show it. */
static inline const char *tm_hash_text(TmArena *arena, guint64 hash) {
    return tm_arena_printf(arena, "%016" G_GINT64_MODIFIER "x", hash);
}
