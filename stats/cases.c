#include "stats/cases.h"

TmRunList tm_run_list(TmArena *arena, const TmRunSet *set, guint first, guint count) {
    g_autofree guint *next = g_new0(guint, set->case_count + 1);
    for (guint i = first; i < first + count; i++) next[tm_run_at(set, i)->eval_case->number + 1]++;
    for (guint number = 1; number < set->case_count; number++) next[number] += next[number - 1];
    TmRunList list = {tm_arena_new0(arena, const TmRun *, count), count};
    for (guint i = first; i < first + count; i++) {
        const TmRun *run = tm_run_at(set, i);
        list.runs[next[run->eval_case->number]++] = run;
    }
    return list;
}

TmRunList tm_cohort_samples(TmArena *arena, TmRunList runs) {
    g_autoptr(GArray) met = g_array_new(FALSE, TRUE, sizeof(gboolean));
    TmRunList samples = {tm_arena_alloc(arena, runs.count * sizeof *runs.runs), 0};
    for (guint i = 0; i < runs.count; i++) {
        guint number = runs.runs[i]->cohort->number;
        if (number >= met->len) g_array_set_size(met, number + 1);
        if (!g_array_index(met, gboolean, number)) samples.runs[samples.count++] = runs.runs[i];
        g_array_index(met, gboolean, number) = TRUE;
    }
    return samples;
}

gboolean tm_next_case(TmRunList *rest, TmTrials *trials) {
    *trials = (TmTrials){.trials.runs = rest->runs};
    if (!rest->count) return FALSE;
    guint number = rest->runs[0]->eval_case->number, count = 0;
    for (; count < rest->count && rest->runs[count]->eval_case->number == number; count++)
        trials->outcomes[rest->runs[count]->outcome]++;
    trials->trials.count = count;
    *rest = (TmRunList){rest->runs + count, rest->count - count};
    return TRUE;
}

gboolean tm_trials_differ_in_version(const TmTrials *trials) {
    const TmRun *const *runs = trials->trials.runs;
    for (guint i = 1; i < trials->trials.count; i++)
        if (!tm_same_version(runs[i - 1]->eval_case, runs[i]->eval_case)) return TRUE;
    return FALSE;
}

int tm_compare_names(const char *a, const char *b) {
    return a && b ? strverscmp(a, b) : !a - !b;
}

int tm_compare_cases(const TmCase *a, const TmCase *b) {
    int order = tm_compare_names(a->suite, b->suite);
    return order ? order : tm_compare_names(a->case_id, b->case_id);
}

int tm_compare_labels(const TmRun *a, const TmRun *b) {
    const char *const names[][2] = {{a->cohort->batch, b->cohort->batch},
                                    {a->cohort->harness, b->cohort->harness},
                                    {a->cohort->harness_version, b->cohort->harness_version},
                                    {a->cohort->model, b->cohort->model},
                                    {a->eval_case->suite, b->eval_case->suite},
                                    {a->eval_case->case_id, b->eval_case->case_id},
                                    {a->eval_case->case_version, b->eval_case->case_version}};
    int order = 0;
    for (gsize i = 0; !order && i < G_N_ELEMENTS(names); i++)
        order = tm_compare_names(names[i][0], names[i][1]);
    if (!order) order = (a->trial > b->trial) - (a->trial < b->trial);
    return order ? order : (a->key > b->key) - (a->key < b->key);
}

int tm_compare_dates(const TmRun *a, const TmRun *b) {
    return a->date_ms == b->date_ms ? tm_compare_labels(a, b) : a->date_ms < b->date_ms ? -1 : 1;
}

static int by_name(const void *a, const void *b) {
    return tm_compare_names(*(const char *const *)a, *(const char *const *)b);
}

const char **tm_sorted_names(TmArena *arena, GHashTable *names) {
    guint count = 0;
    g_autofree void **found = g_hash_table_get_keys_as_array(names, &count);
    const char **values = tm_arena_new0(arena, const char *, count + 1);
    memcpy(values, found, count * sizeof *values);
    qsort(values, count, sizeof *values, by_name);
    return values;
}
