#include "base/error.h"
#include "cli/sides.h"
#include "mine/proposal.h"
#include "report/pattern_detail.h"
#include "report/review_tables.h"
#include "report/scope.h"
#include "stats/prices.h"

enum { PATTERNS_ON_A_SCREEN = 10, DETAILS_ON_A_SCREEN = 3, ROWS_FOR_SCRIPTS = 50 };

static gboolean review(TmCall *call, TmParts *parts, guint limit, GError **error) {
    g_auto(TmHarnessReview) found = {0};
    if (!tm_estimate_costs_of_parts(call->settings, parts, error) ||
        !tm_review_harness(call->store, parts, call->result->arena, &found, error))
        return FALSE;
    tm_add_harness_review(call->result, &found, limit);
    return TRUE;
}

static gboolean group_similar(TmCall *call, const TmCatalog *catalog, guint limit, GError **error) {
    g_autoptr(GPtrArray) things = tm_things_to_compare(catalog);
    g_auto(TmLikeness) likeness = {0};
    if (!tm_likeness_of(call->settings, tm_pattern_texts(things, call->result->arena), &likeness,
                        error))
        return FALSE;
    g_autoptr(GArray) groups = tm_group_similar(things, &likeness);
    tm_add_similar(call->result, groups, things->len, limit);
    return TRUE;
}

static const TmMined *family_named(const TmCatalog *catalog, const char *typed) {
    const char *slug = tm_slug(catalog->arena, typed);
    for (guint i = 0; *slug && i < catalog->families->len; i++) {
        const TmMined *family = catalog->families->pdata[i];
        if (g_str_equal(slug, tm_slug(catalog->arena, family->pattern.title))) return family;
    }
    return NULL;
}

static gboolean look_closer(TmCall *call, TmRanking *ranking, guint limit, GError **error) {
    const char *typed = call->arguments[0];
    const TmMined *mined = family_named(ranking->catalog, typed);
    if (!mined) {
        const char *id = tm_find_pattern_id(call->store, typed, call->result->arena, error);
        if (!id) return FALSE;
        if (!(mined = tm_catalog_find(ranking->catalog, id)))
            return tm_fail(
                error, TM_ERROR_NOT_FOUND, "none of the %s selected shows the pattern %s",
                tm_format_count(call->result->arena, ranking->catalog->parts.run_count, "run"), id);
    }
    return tm_add_pattern_detail(call->result, call->store, ranking, mined, limit, error);
}

static gboolean answer(TmCall *call, const TmParts *parts, guint limit, GError **error) {
    gboolean groups = tm_call_has(call, "similar");
    g_autoptr(TmParts) history = NULL;
    g_autoptr(TmRanking) ranking = tm_rank_parts(call->store, parts, error);
    if (!ranking) return FALSE;
    gboolean one_chosen_batch = tm_selection_has(&call->selection, "batch") && parts->run_count &&
                                tm_periods_count(ranking->batches) == 1;
    TmRequest request = tm_call_request(call);
    if (!groups && one_chosen_batch &&
        !((history = tm_scope_history(&request, parts, error)) &&
          tm_ranking_look_back(ranking, call->store, history, error)))
        return FALSE;
    if (call->argument_count) return look_closer(call, ranking, limit, error);
    if (groups) return group_similar(call, ranking->catalog, limit, error);
    return tm_add_mining(call->result, call->store, ranking, limit, error);
}

static gboolean run(TmCall *call, GError **error) {
    gboolean reviews = tm_call_has(call, "review"), groups = tm_call_has(call, "similar");
    guint modes = call->argument_count + reviews + groups;
    if (modes > 1)
        return tm_fail(error, TM_ERROR_USAGE, "give only one of PATTERN, --review and --similar");
    gint64 limit = !tm_call_is_brief(call) ? ROWS_FOR_SCRIPTS
                   : modes                 ? DETAILS_ON_A_SCREEN
                                           : PATTERNS_ON_A_SCREEN;
    if (!tm_call_limit(call, &limit, error)) return FALSE;
    g_autoptr(TmParts) parts = tm_call_select_parts(call, error);
    if (!parts) return FALSE;
    return reviews ? review(call, parts, limit, error) : answer(call, parts, limit, error);
}

const TmCommand tm_command_mine = {
    .name = "mine",
    .arguments = "[PATTERN]",
    .max_arguments = 1,
    .flags = TM_READS_STORE | TM_SELECTS_RUNS,
    .summary = "Find the patterns that cost passes",
    .description = "Ranks errors, behaviours, what the judge rejected, and outages. A link is\n"
                   "strong if failing trials meet the pattern more than passing trials of the\n"
                   "same case, allowing for run length; weak if it goes with failure only across\n"
                   "cases. Excess failures are those that its runs would not have had without it.\n"
                   "Over several batches, each pattern is new, growing, steady, gone or back.\n"
                   "One chosen --batch is held against the nine before it.\n"
                   "\n"
                   "PATTERN, the start of an id or a family's title, shows its cases, history and\n"
                   "examples.",
    .examples = "tracemine mine --batch latest\n"
                "tracemine mine b2b5366\n"
                "tracemine mine --review --since 2027-01-01\n"
                "tracemine mine --table families --limit 0 --format csv",
    .options =
        (const TmOption[]){
            {"limit", "N",
             "Rows in each table (default: a screenful, or 50 for scripts; 0 for all)", 'n'},
            {"review", NULL, "List what to clean up: dear classes, idle checks, flaky cases", 0},
            {"similar", NULL, "Group patterns and findings that say the same in other words", 0},
            {0}},
    .run = run,
};
