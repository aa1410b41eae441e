#include "base/run.h"

#include "base/config.h"

#include <sys/mman.h>
#include <unistd.h>

const char *const tm_outcome_names[] = {"pass", "fail", "invalid", "unjudged", NULL};

const char *const tm_class_names[] = {"unclassified",
                                      "specification_gap",
                                      "context_gap",
                                      "tool_gap",
                                      "policy_gap",
                                      "planning_failure",
                                      "implementation_failure",
                                      "verification_gap",
                                      "judge_error",
                                      "context_rot",
                                      "infrastructure_failure",
                                      NULL};

static const char *const *const outcome_words[TM_OUTCOMES] = {
    [TM_OUTCOME_PASS] =
        (const char *const[]){"pass", "passed", "success", "succeeded", "successful", "resolved",
                              "solved", "correct", "ok", "true", "yes", NULL},
    [TM_OUTCOME_FAIL] =
        (const char *const[]){"fail", "failed", "failure", "unresolved", "unsolved", "not resolved",
                              "incorrect", "wrong", "false", "no", "timeout", "timed out", NULL},
    [TM_OUTCOME_INVALID] = (const char *const[]){"invalid", "error", "errored", NULL},
    [TM_OUTCOME_UNJUDGED] =
        (const char *const[]){"unjudged", "pending", "skipped", "unknown", NULL},
};

gboolean tm_outcome_parse(const char *word, TmOutcome *outcome) {
    for (TmOutcome each = TM_OUTCOME_PASS; word && each < TM_OUTCOMES; each++)
        for (const char *const *known = outcome_words[each]; *known; known++)
            if (tm_config_same_key(word, *known)) return *outcome = each, TRUE;
    return FALSE;
}

gboolean tm_class_parse(const char *name, TmClass *class) {
    for (TmClass each = TM_CLASS_UNCLASSIFIED; name && each < TM_CLASSES; each++)
        if (tm_config_same_key(name, tm_class_names[each])) return *class = each, TRUE;
    return FALSE;
}

static guint hash_case(const void *eval_case) {
    return g_str_hash(((const TmCase *)eval_case)->case_id);
}

static gboolean same_case(const void *left, const void *right) {
    const TmCase *a = left, *b = right;
    return g_str_equal(a->case_id, b->case_id) && g_strcmp0(a->suite, b->suite) == 0;
}

TmRunSet *tm_run_set_new(void) {
    TmRunSet *set = g_new0(TmRunSet, 1);
    set->runs = g_array_new(FALSE, FALSE, sizeof(TmRun));
    set->cohorts = g_ptr_array_new();
    set->case_numbers = g_hash_table_new(hash_case, same_case);
    set->arena = tm_arena_new();
    return set;
}

void tm_run_set_free(TmRunSet *set) {
    if (!set) return;
    g_array_unref(set->runs);
    g_ptr_array_unref(set->cohorts);
    g_hash_table_unref(set->case_numbers);
    tm_arena_free(set->arena);
    g_free(set);
}

void tm_run_set_expect(TmRunSet *set, guint count) {
    enum { LEAST_BYTES = 1 << 20 };
    gsize bytes = count * sizeof(TmRun), page = sysconf(_SC_PAGESIZE);
    if (bytes < LEAST_BYTES || set->runs->len) return;
    g_array_set_size(g_array_set_size(set->runs, count), 0);
    /* One call is faster than a fault for each page. */
    char *start = set->runs->data;
    madvise(start + -(guintptr)start % page, bytes - page, MADV_POPULATE_WRITE);
}

const TmCohort *tm_run_set_add_cohort(TmRunSet *set, const TmCohort *cohort) {
    TmArena *arena = set->arena;
    TmCohort *copy = tm_arena_alloc(arena, sizeof *copy);
    *copy = (TmCohort){.batch = tm_arena_strdup(arena, cohort->batch),
                       .suite = tm_arena_strdup(arena, cohort->suite),
                       .harness = tm_arena_strdup(arena, cohort->harness),
                       .harness_version = tm_arena_strdup(arena, cohort->harness_version),
                       .workflow_rev = tm_arena_strdup(arena, cohort->workflow_rev),
                       .model = tm_arena_strdup(arena, cohort->model),
                       .source = tm_arena_strdup(arena, cohort->source),
                       .labels = tm_json_copy(arena, cohort->labels),
                       .setup = tm_json_copy(arena, cohort->setup),
                       .turnout = cohort->turnout,
                       .number = set->cohorts->len};
    g_ptr_array_add(set->cohorts, copy);
    return copy;
}

const TmCase *tm_run_set_add_case(TmRunSet *set, const TmCase *eval_case) {
    TmArena *arena = set->arena;
    TmCase *copy = tm_arena_alloc(arena, sizeof *copy);
    *copy = (TmCase){.suite = tm_arena_strdup(arena, eval_case->suite),
                     .case_id = tm_arena_strdup(arena, eval_case->case_id),
                     .case_version = tm_arena_strdup(arena, eval_case->case_version),
                     .category = tm_arena_strdup(arena, eval_case->category),
                     .difficulty = tm_arena_strdup(arena, eval_case->difficulty),
                     .budget = tm_json_copy(arena, eval_case->budget)};
    const TmCase *known = copy->case_id ? g_hash_table_lookup(set->case_numbers, copy) : NULL;
    copy->number = known ? known->number : set->case_count++;
    if (copy->case_id && !known) g_hash_table_add(set->case_numbers, copy);
    return copy;
}
