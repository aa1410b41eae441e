/* The selection that all commands share, and the summaries of the runs that it selects. */
#pragma once
#include "base/parts.h"
#include "store/store.h"

/* All zero selects everything. It is a value: adding to a copy leaves the original alone. */
typedef struct {
    const struct TmCondition *last; /* private */
} TmSelection;

/* Narrows the selection. `key` is a column of the `runs` view, `case`, `since`, `until`, `where`,
 * or else the name of a label. Several values for one column or label mean any of them. The batch
 * `latest` is the one that began last, going by the runs that the rest selects. */
gboolean tm_selection_add(TmSelection *selection, TmArena *arena, const char *key,
                          const char *value, GError **error);
gboolean tm_selection_has(const TmSelection *selection, const char *key);
/* The values that were added for `key`, then NULL. */
const char **tm_selection_values(const TmSelection *selection, TmArena *arena, const char *key);
/* A copy that says nothing of these two keys. */
TmSelection tm_selection_without(const TmSelection *selection, TmArena *arena, const char *key,
                                 const char *other_key);

static inline gboolean tm_selection_is_everything(const TmSelection *selection) {
    return selection->last == NULL;
}

/* The query sql/NAME.sql, in which three words stand for more. SELECTED is the selection, as a
 * condition on the view keyed_attempts, and KEY the value of `key` there (which may be NULL).
 * IS_CHOSEN is the selection less earlier attempts, as a condition on the table summary. */
TmQuery *tm_query_selected(TmStore *store, const char *name, const TmSelection *selection,
                           const char *key, GError **error);

/* Appends the selected runs to `set`. Two selections in one set share the numbers of cases. */
gboolean tm_select(TmStore *store, const TmSelection *selection, TmRunSet *set, GError **error);

/* The selected runs, of which about `most_runs` are in memory at a time. */
TmParts *tm_select_parts(TmStore *store, const TmSelection *selection, guint most_runs,
                         GError **error);

/* The keys of the selected runs in order, as gint64, with their earlier attempts if asked. */
GArray *tm_select_keys(TmStore *store, const TmSelection *selection, gboolean all_attempts,
                       GError **error);

/* How many of them there are with their earlier attempts, up to `most`; -1 after an error. */
gint64 tm_select_count(TmStore *store, const TmSelection *selection, gint64 most, GError **error);

/* The values that the selected runs have for `key`, the latest first. */
GStrv tm_select_values(TmStore *store, const TmSelection *selection, const char *key,
                       GError **error);

/* Why nothing is selected, with the likely slip, and what to do next. */
char *tm_selection_explain_empty(TmStore *store, const TmSelection *selection, GError **error);
