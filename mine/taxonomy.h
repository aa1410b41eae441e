/* The rules of mine/taxonomy.yaml, after the team's. Threads share them. */
#pragma once
#include "base/config.h"
#include "base/pattern.h"

typedef struct TmTaxonomy TmTaxonomy;

/* `settings` must outlive it. */
TmTaxonomy *tm_taxonomy_new(const TmConfig *settings, GError **error);
void tm_taxonomy_free(TmTaxonomy *taxonomy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmTaxonomy, tm_taxonomy_free)

/* Differs whenever the rules do. */
guint64 tm_taxonomy_version(const TmTaxonomy *taxonomy);

/* Replaces the pattern's class, if a rule has one for it. */
void tm_classify_pattern(const TmTaxonomy *taxonomy, TmPattern *pattern);

/* How a run showed a pattern; see `when` in the YAML file. */
typedef enum {
    TM_WHEN_UNRECOVERED = 1 << 0,
    TM_WHEN_LAST = 1 << 1,
    TM_WHEN_LATE = 1 << 2,
    TM_WHEN_HIDDEN = 1 << 3,
} TmWhen;

typedef struct {
    TmClass class; /* unclassified if it is no evidence of any */
    guint rank;    /* the lower, the stronger */
} TmSuspicion;

/* What a pattern that has been classified says of a run. `when` holds TmWhen flags, and `gate` may
 * be NULL. */
TmSuspicion tm_suspect(const TmTaxonomy *taxonomy, const TmPattern *pattern, guint when,
                       const char *gate);

/* As tm_class_parse(), with an error that lists the classes. */
gboolean tm_class_from_words(const char *typed, TmClass *class, GError **error);
