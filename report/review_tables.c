#include "report/review_tables.h"

#include "report/coverage.h"
#include "report/pattern_tables.h"

/* One failure, or a check that has run once, shows nothing yet. */
enum { LEAST_TRIALS = 2 };

typedef struct {
    TmTable *table;
    guint limit, count;
} Listing;

static Listing listing_of(TmResult *result, const char *name, const char *title,
                          const TmColumn *columns, guint limit) {
    return (Listing){tm_result_add_table(result, name, title, columns), limit, 0};
}

/* Counts a row, and adds it if there is room. */
static gboolean next_row(Listing *listing) {
    if (listing->count++ >= listing->limit) return FALSE;
    tm_table_add_row(listing->table);
    return TRUE;
}

static guint close_listing(Listing *listing) {
    TmTable *table = listing->table;
    if (listing->count > listing->limit)
        table->title = tm_arena_printf(table->arena, "%s (%u of %u)", table->title, listing->limit,
                                       listing->count);
    return listing->count;
}

static void add_classes(TmResult *result, const GArray *classes, guint limit) {
    static const TmColumn columns[] = {{"class", NULL, TM_STYLE_TEXT, 0},
                                       {"runs", NULL, TM_STYLE_NUMBER, 0},
                                       {"cost_usd", "cost", TM_STYLE_DOLLARS, TM_IF_GIVEN},
                                       {"tokens", NULL, TM_STYLE_NUMBER, TM_IF_GIVEN},
                                       {"duration_ms", "time", TM_STYLE_DURATION, TM_IF_GIVEN},
                                       {0}};
    Listing listing = listing_of(result, "classes", "What lost runs cost", columns, limit);
    for (guint i = 0; i < classes->len; i++) {
        const TmClassCost *cost = &g_array_index(classes, TmClassCost, i);
        if (!next_row(&listing)) continue;
        tm_table_put_text(listing.table, "class", tm_class_names[cost->class]);
        tm_table_put_integer(listing.table, "runs", cost->runs);
        tm_table_put_real(listing.table, "cost_usd", cost->cost_usd);
        tm_table_put_integer(listing.table, "tokens",
                             cost->tokens < (double)G_MAXINT64 ? (gint64)cost->tokens : TM_UNKNOWN);
        tm_table_put_real(listing.table, "duration_ms", cost->duration_ms);
    }
    close_listing(&listing);
}

static guint add_checks(TmResult *result, const GArray *checks, gboolean idle, guint limit) {
    static const TmColumn columns[] = {{"check", NULL, TM_STYLE_TEXT, 0},
                                       {"runs", NULL, TM_STYLE_NUMBER, 0},
                                       {"failed", NULL, TM_STYLE_NUMBER, 0},
                                       {"median_ms", "median", TM_STYLE_DURATION, TM_IF_GIVEN},
                                       {"total_ms", "total", TM_STYLE_DURATION, TM_IF_GIVEN},
                                       {0}};
    Listing listing =
        listing_of(result, idle ? "idle_checks" : "slow_checks",
                   idle ? "Checks that never fail" : "Slowest checks", columns, limit);
    for (guint i = 0; i < checks->len; i++) {
        const TmCheckUse *check = &g_array_index(checks, TmCheckUse, i);
        gboolean listed =
            idle ? !check->failed && check->passed >= LEAST_TRIALS : !isnan(check->median_ms);
        if (!listed || !next_row(&listing)) continue;
        tm_table_put_text(listing.table, "check", check->name);
        tm_table_put_integer(listing.table, "runs", check->passed + check->failed);
        tm_table_put_integer(listing.table, "failed", check->failed);
        tm_table_put_real(listing.table, "median_ms", check->median_ms);
        tm_table_put_real(listing.table, "total_ms", check->total_ms);
    }
    return close_listing(&listing);
}

static guint add_idle_rules(TmResult *result, const GArray *declared, guint limit) {
    static const TmColumn columns[] = {{"kind", NULL, TM_STYLE_TEXT, 0},
                                       {"name", NULL, TM_STYLE_TEXT, 0},
                                       {"runs", "declared in runs", TM_STYLE_NUMBER, 0},
                                       {0}};
    Listing listing = listing_of(result, "idle_rules", "Declared, and never fired", columns, limit);
    for (guint i = 0; i < declared->len; i++) {
        const TmDeclared *rule = &g_array_index(declared, TmDeclared, i);
        if (rule->fired || !next_row(&listing)) continue;
        tm_table_put_text(listing.table, "kind", rule->kind);
        tm_table_put_text(listing.table, "name", rule->name);
        tm_table_put_integer(listing.table, "runs", rule->declared);
    }
    return close_listing(&listing);
}

static int by_flakiness(const void *left, const void *right) {
    const TmCaseRecord *a = left, *b = right;
    guint a_rarer = MIN(a->passed, a->failed), b_rarer = MIN(b->passed, b->failed);
    return (a_rarer < b_rarer) - (a_rarer > b_rarer);
}

static guint add_cases(TmResult *result, GArray *all, gboolean flaky, guint limit) {
    static const TmColumn columns[] = {{"suite", NULL, TM_STYLE_TEXT, TM_IF_GIVEN},
                                       {"case_id", "case", TM_STYLE_TEXT, 0},
                                       {"passed", NULL, TM_STYLE_NUMBER, 0},
                                       {"failed", NULL, TM_STYLE_NUMBER, 0},
                                       {"setups", "harnesses and models", TM_STYLE_NUMBER, 0},
                                       {0}};
    g_autoptr(GArray) cases = g_array_copy(all);
    if (flaky) g_array_sort(cases, by_flakiness);
    Listing listing = listing_of(
        result, flaky ? "flaky_cases" : "unpassed_cases",
        flaky ? "Flaky cases" : "Cases that nobody passes: suspect the judge", columns, limit);
    for (guint i = 0; i < cases->len; i++) {
        const TmCaseRecord *record = &g_array_index(cases, TmCaseRecord, i);
        gboolean listed =
            flaky ? record->mixed_setups > 0 : !record->passed && record->failed >= LEAST_TRIALS;
        if (!listed || !next_row(&listing)) continue;
        tm_table_put_text(listing.table, "suite", record->eval_case->suite);
        tm_table_put_text(listing.table, "case_id", record->eval_case->case_id);
        tm_table_put_integer(listing.table, "passed", record->passed);
        tm_table_put_integer(listing.table, "failed", record->failed);
        tm_table_put_integer(listing.table, "setups", record->setups);
    }
    return close_listing(&listing);
}

static void note_found(TmArena *arena, const char ***next, guint count, const char *noun) {
    if (count) *(*next)++ = tm_format_count(arena, count, noun);
}

void tm_add_harness_review(TmResult *result, const TmHarnessReview *review, guint limit) {
    TmArena *arena = result->arena;
    guint headline = result->parts->len;
    add_classes(result, review->classes, limit);
    add_checks(result, review->checks, FALSE, limit);
    const char *found[5] = {NULL}, **next = found;
    note_found(arena, &next, add_checks(result, review->checks, TRUE, limit), "idle check");
    note_found(arena, &next, add_idle_rules(result, review->declared, limit), "idle rule");
    note_found(arena, &next, add_cases(result, review->cases, TRUE, limit), "flaky case");
    note_found(arena, &next, add_cases(result, review->cases, FALSE, limit), "unpassed case");
    if (!review->run_count) return;
    g_autofree char *list = g_strjoinv(", ", (char **)found);
    const char *words = *list ? tm_arena_printf(arena, "To look at: %s.", list)
                              : "No check or rule is idle, and no case is flaky or never passed.";
    g_array_insert_vals(result->parts, headline, &(TmPart){TM_PART_HEADLINE, words, NULL}, 1);
    tm_result_say(result, TM_PART_HINT, "%s: %s.", tm_format_count(arena, review->run_count, "run"),
                  tm_describe_runs(arena, review->samples));
}

static void add_similar_row(TmTable *table, guint number, const TmSimilar *group,
                            const TmMined *mined) {
    tm_table_add_row(table);
    tm_table_put_integer(table, "group", number);
    tm_table_put_text(table, "pattern_id", mined->id);
    tm_table_put_text(table, "short_id", tm_short_pattern_id(table->arena, mined->id));
    tm_table_put_text(table, "kind", tm_pattern_kind_names[mined->pattern.kind]);
    tm_table_put_text(table, "title", mined->pattern.title);
    tm_table_put_integer(table, "runs", mined->runs);
    tm_table_put_real(table, "similarity", group->likeness);
}

void tm_add_similar(TmResult *result, const GArray *groups, guint patterns, guint limit) {
    static const TmColumn columns[] = {
        {"group", NULL, TM_STYLE_NUMBER, 0},
        {"pattern_id", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
        {"short_id", "pattern", TM_STYLE_TEXT, TM_FOR_PEOPLE | TM_NEVER_CUT},
        {"kind", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
        {"title", NULL, TM_STYLE_TEXT, TM_WRAPPED},
        {"runs", NULL, TM_STYLE_NUMBER, 0},
        {"similarity", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
        {0}};
    TmArena *arena = result->arena;
    guint found = 0;
    for (guint i = 0; i < groups->len; i++)
        found += g_array_index(groups, TmSimilar, i).members->len > 1;
    tm_result_say(result, TM_PART_HEADLINE, "%s may say the same in other words, among %s%s.",
                  found ? tm_format_count(arena, found, "group") : "No two",
                  patterns > TM_MOST_COMPARED ? "the first " : "",
                  tm_format_count(arena, MIN(patterns, TM_MOST_COMPARED), "title"));
    TmTable *table = tm_result_add_table(result, "similar", NULL, columns);
    for (guint i = 0, number = 0; i < groups->len && number < limit; i++) {
        const TmSimilar *group = &g_array_index(groups, TmSimilar, i);
        if (group->members->len == 1) continue;
        number++;
        for (guint j = 0; j < MIN(group->members->len, MAX(limit, 2)); j++)
            add_similar_row(table, number, group, group->members->pdata[j]);
    }
    if (found)
        tm_result_say(result, TM_PART_HINT,
                      "Confirm a group with `tracemine label PATTERN... --family NAME`.%s",
                      limit < G_MAXINT ? " --limit 0 shows all." : "");
}
