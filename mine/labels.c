#include "mine/labels.h"

#include "base/error.h"
#include "base/time.h"
#include "mine/catalog.h"
#include "store/events.h"

static gboolean is_absent(const GError *error) {
    return g_error_matches(error, TM_ERROR, TM_ERROR_NOT_FOUND);
}

gboolean tm_find_target(TmStore *store, const char *typed, TmArena *arena, TmTarget *target,
                        GError **error) {
    g_autoptr(GError) no_run = NULL;
    g_autoptr(GError) no_pattern = NULL;
    gint64 run = 0;
    const char *run_id = tm_store_find_run(store, typed, &run, &no_run)
                             ? tm_store_run_id(store, run, arena, &no_run)
                             : NULL;
    const char *pattern_id = tm_find_pattern_id(store, typed, arena, &no_pattern);
    if (run_id && (is_absent(no_pattern) || g_str_equal(run_id, typed)))
        return *target = (TmTarget){TRUE, run_id, run}, TRUE;
    if (pattern_id && (is_absent(no_run) || g_str_equal(pattern_id, typed)))
        return *target = (TmTarget){FALSE, pattern_id, 0}, TRUE;
    if (is_absent(no_run) && is_absent(no_pattern))
        return tm_fail(error, TM_ERROR_NOT_FOUND,
                       "no run's or pattern's id starts with '%s'; `tracemine runs` and "
                       "`tracemine mine` list them",
                       typed);
    if (run_id || pattern_id)
        return tm_fail(error, TM_ERROR_USAGE,
                       "the ids of a run and of a pattern start with '%s'; type more", typed);
    g_propagate_error(error, g_error_copy(is_absent(no_run) ? no_pattern : no_run));
    return FALSE;
}

static TmQuery *query_about(TmStore *store, const char *name, const TmTarget *target) {
    TmQuery *query = tm_query(store, name);
    tm_bind_string(query, ":kind", target->is_run ? "run" : "pattern");
    tm_bind_string(query, ":target", target->id);
    return query;
}

gboolean tm_label(TmStore *store, const TmTarget *target, const TmLabel *label, GError **error) {
    if (target->is_run && (label->family || label->ignored != TM_UNKNOWN))
        return tm_fail(error, TM_ERROR_USAGE,
                       "%s is a run; only a pattern has a family or can be ignored", target->id);
    if (!target->is_run && label->second_class)
        return tm_fail(error, TM_ERROR_USAGE, "%s is a pattern; only a run has a second class",
                       target->id);
    g_autoptr(TmQuery) query = query_about(store, "label/save", target);
    tm_bind_string(query, ":class", label->class);
    tm_bind_string(query, ":second_class", label->second_class);
    tm_bind_string(query, ":family", label->family);
    tm_bind_integer(query, ":ignored", label->ignored);
    tm_bind_string(query, ":note", label->note);
    tm_bind_integer(query, ":now_ms", tm_time_now());
    return tm_query_finish(query, error);
}

gboolean tm_unlabel(TmStore *store, const TmTarget *target, GError **error) {
    g_autoptr(TmQuery) query = query_about(store, "label/remove", target);
    return tm_query_finish(query, error);
}
