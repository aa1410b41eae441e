#include "mine/impact.h"

#include "mine/behaviour.h"
#include "mine/naming.h"
#include "stats/cases.h"

enum { SUITE, HARNESS, MODEL, CATEGORY, DIMENSIONS };
enum { TRIALS_TO_SETTLE = 5 };

static const char *const dimension_names[] = {"suite", "harness", "model", "category"};

/* A pattern belongs to a slice that holds this much of it, and that little of all runs. */
static const double LEAST_OF_PATTERN = 0.9, MOST_OF_RUNS = 0.7;

typedef struct {
    const char *values[DIMENSIONS]; /* NULL for any */
} Slice;

static const char *value_of(const TmRun *run, int dimension) {
    const char *const values[] = {run->cohort->suite, run->cohort->harness, run->cohort->model,
                                  run->eval_case->category};
    return values[dimension];
}

static gboolean slice_has(const Slice *slice, const TmRun *run) {
    for (int i = 0; i < DIMENSIONS; i++)
        if (slice->values[i] && g_strcmp0(slice->values[i], value_of(run, i)) != 0) return FALSE;
    return TRUE;
}

static const TmRun *run_of(const TmCatalog *catalog, const TmMined *mined, guint meeting) {
    return tm_run_at(catalog->set, tm_meeting_at(mined, meeting)->run);
}

/* The value that more than half of its runs have, if there is one (Boyer and Moore's vote). */
static const char *usual_value(const TmCatalog *catalog, const TmMined *mined, int dimension) {
    const char *usual = NULL;
    for (guint i = 0, lead = 0; i < mined->runs; i++) {
        const char *value = value_of(run_of(catalog, mined, i), dimension);
        if (!lead) usual = value;
        lead += g_strcmp0(usual, value) == 0 ? 1 : -1;
    }
    return usual;
}

/* A handful of runs can share a category by chance, so the slice must be unlikely as well. */
static Slice slice_of(const TmCatalog *catalog, const TmMined *mined) {
    const double most_chance = 0.001;
    const TmRunSet *set = catalog->set;
    Slice slice = {0};
    for (int dimension = 0; dimension < DIMENSIONS; dimension++) {
        Slice narrower = slice;
        if (!(narrower.values[dimension] = usual_value(catalog, mined, dimension))) continue;
        guint met = 0, inside = 0, before = 0;
        for (guint i = 0; i < mined->runs; i++)
            met += slice_has(&narrower, run_of(catalog, mined, i));
        if (met < LEAST_OF_PATTERN * mined->runs) continue;
        for (guint i = 0; i < set->runs->len; i++) {
            before += slice_has(&slice, tm_run_at(set, i));
            inside += slice_has(&narrower, tm_run_at(set, i));
        }
        double share = (double)inside / before;
        if (share <= MOST_OF_RUNS &&
            pow(share, dimension == CATEGORY ? mined->cases : met) < most_chance)
            slice = narrower;
    }
    return slice;
}

static const char *slice_in_words(const Slice *slice, TmArena *arena) {
    g_autoptr(GString) words = g_string_new(NULL);
    for (int i = 0; i < DIMENSIONS; i++)
        if (slice->values[i])
            g_string_append_printf(words, "%s%s=%s", words->len ? "," : "", dimension_names[i],
                                   slice->values[i]);
    return words->len ? tm_arena_strdup(arena, words->str) : "all runs";
}

static int by_name(const void *left, const void *right) {
    return tm_compare_names(*(const char *const *)left, *(const char *const *)right);
}

/* Marks the cases by number, and lists their ids. */
static const TmJson *affected_cases(const TmCatalog *catalog, const TmMined *mined,
                                    guint8 *affected) {
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    for (guint i = 0; i < mined->runs; i++) {
        const TmCase *eval_case = run_of(catalog, mined, i)->eval_case;
        if (!affected[eval_case->number] && eval_case->case_id)
            g_ptr_array_add(ids, (char *)eval_case->case_id);
        affected[eval_case->number] = TRUE;
    }
    g_ptr_array_sort(ids, by_name);
    TmJson *list = tm_json_new(catalog->arena, TM_JSON_ARRAY);
    for (guint i = 0; i < ids->len; i++)
        if (!i || !g_str_equal(ids->pdata[i - 1], ids->pdata[i]))
            tm_json_add_string(catalog->arena, list, NULL, ids->pdata[i]);
    return list;
}

void tm_json_add_estimate(TmArena *arena, TmJson *object, const char *key, double value) {
    if (isfinite(value))
        tm_json_add_real(arena, object, key, round(value * 1e4) / 1e4);
    else
        tm_json_add(arena, object, key, TM_JSON_NULL);
}

/* `scale` turns failures into a rate, and is NAN where no gain can be claimed. */
static void add_gain(TmArena *arena, TmJson *object, const TmMined *mined, double scale) {
    tm_json_add_estimate(arena, object, "successRateDelta", mined->excess_failures * scale);
    tm_json_add_estimate(arena, object, "low", mined->excess_interval.low * scale);
    tm_json_add_estimate(arena, object, "high", mined->excess_interval.high * scale);
}

static const char *how_to_settle(const TmMined *mined, TmArena *arena) {
    if (mined->pattern.kind == TM_PATTERN_OUTAGE)
        return "Run the next night with the change, then `tracemine proposals verify`.";
    return tm_arena_printf(arena,
                           "Run the %u affected cases %d times each, with and without the change, "
                           "then `tracemine proposals verify`.",
                           mined->cases, TRIALS_TO_SETTLE);
}

static const char *gain_in_words(const TmMined *mined, TmArena *arena) {
    guint failed = mined->outcomes[TM_OUTCOME_FAIL];
    if (mined->link == TM_LINK_STRONG && !isnan(mined->excess_failures))
        return tm_arena_printf(arena, "%.0f more passes (%.0f to %.0f)", mined->excess_failures,
                               mined->excess_interval.low, mined->excess_interval.high);
    if (mined->pattern.kind == TM_PATTERN_OUTAGE)
        return tm_arena_printf(arena, "saves %u invalid runs", mined->runs);
    if (mined->wasted_calls)
        return tm_arena_printf(arena, "saves %" G_GINT64_FORMAT " calls", mined->wasted_calls);
    return failed ? tm_arena_printf(arena, "at most %u more passes", failed) : "not known";
}

TmImpact tm_impact_of(const TmCatalog *catalog, const TmMined *mined) {
    TmArena *arena = catalog->arena;
    g_autofree guint8 *affected = g_new0(guint8, catalog->set->case_count + 1);
    TmImpact impact = {.cases = affected_cases(catalog, mined, affected)};
    Slice slice = slice_of(catalog, mined);
    double judged = 0, passed = 0, judged_affected = 0, met[TM_OUTCOMES] = {0};
    for (guint i = 0; i < catalog->set->runs->len; i++) {
        const TmRun *run = tm_run_at(catalog->set, i);
        if (!slice_has(&slice, run)) continue;
        if (!impact.newest || tm_compare_dates(run, impact.newest) > 0) impact.newest = run;
        judged += tm_run_judged(run);
        passed += run->outcome == TM_OUTCOME_PASS;
        judged_affected += tm_run_judged(run) && affected[run->eval_case->number];
    }
    for (guint i = 0; i < mined->runs; i++)
        met[run_of(catalog, mined, i)->outcome] += slice_has(&slice, run_of(catalog, mined, i));
    gboolean proven = mined->link == TM_LINK_STRONG;
    double share = proven ? met[TM_OUTCOME_FAIL] / mined->outcomes[TM_OUTCOME_FAIL] : NAN;
    TmJson *expected = tm_json_new(arena, TM_JSON_OBJECT);
    add_gain(arena, expected, mined, share / judged);
    tm_json_add_string(arena, expected, "slice", slice_in_words(&slice, arena));
    if (proven)
        add_gain(arena, tm_json_add(arena, expected, "onAffectedCases", TM_JSON_OBJECT), mined,
                 share / judged_affected);
    else if (mined->pattern.kind == TM_PATTERN_VERDICT && !tm_pattern_is_remark(&mined->pattern))
        tm_json_add_estimate(arena, expected, "atMost", met[TM_OUTCOME_FAIL] / judged);
    if (mined->pattern.kind == TM_PATTERN_OUTAGE)
        tm_json_add_integer(arena, expected, "invalidRunsSaved", mined->runs);
    if (mined->wasted_calls)
        tm_json_add_integer(arena, expected, "wastedCallsSaved", mined->wasted_calls);
    if (!proven) tm_json_add_string(arena, expected, "settleBy", how_to_settle(mined, arena));
    impact.expected = expected;
    impact.in_words = gain_in_words(mined, arena);
    impact.share_of_passes = met[TM_OUTCOME_PASS] / passed;
    return impact;
}

const TmMined *tm_companion_of(const TmCatalog *catalog, const TmMined *mined, guint *shared) {
    const double least_share = 0.6, least_lift = 3;
    g_autofree guint8 *has_it = g_new0(guint8, catalog->set->runs->len + 1);
    for (guint i = 0; i < mined->runs; i++) has_it[tm_meeting_at(mined, i)->run] = TRUE;
    guint other_failures = 0;
    for (guint i = 0; i < catalog->set->runs->len; i++)
        other_failures += !has_it[i] && tm_run_at(catalog->set, i)->outcome == TM_OUTCOME_FAIL;
    const TmMined *best = NULL;
    *shared = 0;
    for (guint i = 0; i < catalog->patterns->len; i++) {
        const TmMined *other = catalog->patterns->pdata[i];
        if (other->runs < least_share * mined->runs || !tm_mined_recurs(other) ||
            tm_pattern_shown_by(&other->pattern) == TM_SHOWN_BY_VERDICT)
            continue;
        guint both = 0, elsewhere = 0;
        for (guint j = 0; j < other->runs; j++) {
            gboolean here = has_it[tm_meeting_at(other, j)->run];
            both += here;
            elsewhere += !here && run_of(catalog, other, j)->outcome == TM_OUTCOME_FAIL;
        }
        double share = (double)both / mined->runs;
        if (both > *shared && share >= least_share &&
            share * other_failures >= least_lift * elsewhere)
            best = other, *shared = both;
    }
    return best;
}
