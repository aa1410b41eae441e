/* Files that people type: settings, rules, policies, cases and harnesses, in YAML or JSON.
 *
 * Keys match whatever their letter case, underscores and hyphens: timeoutSeconds is
 * timeout_seconds. Errors start with "FILE:LINE: KEY: " (JSON has no line). */
#pragma once
#include "base/json.h"

typedef struct {
    const char *path; /* as it is shown in errors */
    const TmJson *root;
    TmArena *arena; /* holds the tree, and the caller may keep more in it */
} TmConfig;

/* A name that ends in .json is read as JSON, any other as YAML. */
TmConfig *tm_config_load(const char *path, GError **error);
/* YAML that was embedded at build time, such as "ingest/secrets.yaml". */
TmConfig *tm_config_builtin(const char *name);
/* The team's settings: `path`, else $TRACEMINE_CONFIG, else the nearest tracemine.yaml from the
 * working folder upwards. Without any, `root` is NULL. Each module reads its own section. */
TmConfig *tm_config_settings(const char *path, GError **error);
void tm_config_free(TmConfig *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmConfig, tm_config_free)

/* A text file as UTF-8 without its byte order mark; UTF-16 is converted. At most 64 MB. */
GString *tm_config_read_text(const char *path, GError **error);

gboolean tm_config_same_key(const char *a, const char *b);
/* NULL if the member is missing or null. */
const TmJson *tm_config_get(const TmJson *object, const char *key);

/* Sets an error that names the file and the place of `node`, and returns FALSE. */
gboolean tm_config_fail(const TmConfig *config, const TmJson *node, GError **error,
                        const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Fails unless `object` is NULL, or a mapping whose keys are all among the NULL-terminated `known`
 * and are given once. It suggests the nearest. */
gboolean tm_config_check_keys(const TmConfig *config, const TmJson *object,
                              const char *const *known, GError **error);

/* Each leaves `value` alone if the key is missing, and fails if it holds another kind of thing. */
gboolean tm_config_string(const TmConfig *config, const TmJson *object, const char *key,
                          const char **value, GError **error);
/* Also reads "0,05" and "5%". */
gboolean tm_config_number(const TmConfig *config, const TmJson *object, const char *key,
                          double *value, GError **error);
/* Also reads yes, no, on and off. */
gboolean tm_config_boolean(const TmConfig *config, const TmJson *object, const char *key,
                           gboolean *value, GError **error);
/* A NULL-terminated list. A lone string is a list of one. */
gboolean tm_config_strings(const TmConfig *config, const TmJson *object, const char *key,
                           const char ***value, GError **error);
