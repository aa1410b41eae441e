/* What a person decides about a run or a pattern. It wins over the rules, and survives them. */
#pragma once
#include "base/run.h"
#include "store/store.h"

typedef struct {
    gboolean is_run;
    const char *id; /* whole, and today's */
    gint64 run;     /* its key, if it is a run */
} TmTarget;

/* The run or the pattern that `typed` is the id of, or the start of. It is an error if that could
 * be either. The id is kept in `arena`. */
gboolean tm_find_target(TmStore *store, const char *typed, TmArena *arena, TmTarget *target,
                        GError **error);

/* NULL and TM_UNKNOWN leave what the target had; a class replaces the second class too. */
typedef struct {
    const char *class, *second_class, *family, *note;
    gint64 ignored;
} TmLabel;

/* Both need a transaction. */
gboolean tm_label(TmStore *store, const TmTarget *target, const TmLabel *label, GError **error);
gboolean tm_unlabel(TmStore *store, const TmTarget *target, GError **error);
