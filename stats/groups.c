#include "stats/groups.h"

#include "base/config.h"
#include "base/error.h"
#include "base/parts.h"
#include "base/time.h"

typedef enum { OF_COHORT = 0, OF_CASE = 1, OF_TRIAL = 2, OF_OUTCOME = 4, OF_DATE = 8 } Owner;

typedef struct {
    const char *name;
    Owner owner;
    gsize offset;  /* of the text in its cohort or case */
    int time_rank; /* of the keys that read as time, the highest is the trend's */
} Key;

static const Key built_in[] = {
    {"suite", OF_COHORT, offsetof(TmCohort, suite), 0},
    {"harness", OF_COHORT, offsetof(TmCohort, harness), 1},
    {"harness_version", OF_COHORT, offsetof(TmCohort, harness_version), 2},
    {"workflow_rev", OF_COHORT, offsetof(TmCohort, workflow_rev), 3},
    {"model", OF_COHORT, offsetof(TmCohort, model), 0},
    {"batch", OF_COHORT, offsetof(TmCohort, batch), 5},
    {"source", OF_COHORT, offsetof(TmCohort, source), 0},
    {"case_id", OF_CASE, offsetof(TmCase, case_id), 0},
    {"case_version", OF_CASE, offsetof(TmCase, case_version), 0},
    {"category", OF_CASE, offsetof(TmCase, category), 0},
    {"difficulty", OF_CASE, offsetof(TmCase, difficulty), 0},
    {"trial", OF_TRIAL, 0, 0},
    {"outcome", OF_OUTCOME, 0, 0},
    {"date", OF_DATE, 0, 4},
};

#define IS_LABEL G_MAXSIZE

static Key key_named(const char *name) {
    const char *wanted = tm_config_same_key(name, "case") ? "case_id" : name;
    for (gsize i = 0; i < G_N_ELEMENTS(built_in); i++)
        if (tm_config_same_key(wanted, built_in[i].name)) return built_in[i];
    return (Key){name, OF_COHORT, IS_LABEL, 0};
}

static const char *value_of(TmArena *arena, const TmRun *run, const Key *key) {
    if (key->offset == IS_LABEL)
        return tm_json_as_string(arena, tm_json_member(run->cohort->labels, key->name), NULL);
    if (key->owner == OF_COHORT) return G_STRUCT_MEMBER(const char *, run->cohort, key->offset);
    if (key->owner == OF_CASE) return G_STRUCT_MEMBER(const char *, run->eval_case, key->offset);
    if (key->owner == OF_OUTCOME) return tm_outcome_names[run->outcome];
    if (key->owner == OF_TRIAL)
        return run->trial == TM_UNKNOWN ? NULL
                                        : tm_arena_printf(arena, "%" G_GINT64_FORMAT, run->trial);
    g_autofree char *day = tm_time_format(run->date_ms, "%F");
    return tm_arena_strdup(arena, day);
}

const char **tm_distinct_values(TmArena *arena, TmRunList runs, const char *key) {
    Key known = key_named(key);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const char *previous = NULL;
    for (guint i = 0; i < runs.count; i++) {
        const char *value = value_of(arena, runs.runs[i], &known);
        if (value && value != previous) g_hash_table_add(seen, (char *)value);
        previous = value;
    }
    return tm_sorted_names(arena, seen);
}

static gboolean check_label(const TmRunSet *set, const char *name, GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(built_in); i++)
        g_ptr_array_add(known, (char *)built_in[i].name);
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < set->cohorts->len; i++)
        TM_JSON_EACH (label, ((const TmCohort *)set->cohorts->pdata[i])->labels) {
            if (g_str_equal(label->key, name)) return TRUE;
            if (g_hash_table_add(labels, (char *)label->key))
                g_ptr_array_add(known, (char *)label->key);
        }
    const char *meant = tm_text_suggest(name, (const char *const *)known->pdata);
    if (meant)
        return tm_fail(error, TM_ERROR_USAGE, "no key or label is named '%s'; did you mean '%s'?",
                       name, meant);
    g_autofree char *all = g_strjoinv(", ", (char **)known->pdata);
    return tm_fail(error, TM_ERROR_USAGE, "no key or label is named '%s'; these runs have %s", name,
                   all);
}

static gboolean has_several_suites(const TmRunSet *set) {
    const TmCohort *const *cohorts = (const TmCohort *const *)set->cohorts->pdata;
    for (guint i = 1; i < set->cohorts->len; i++)
        if (g_strcmp0(cohorts[i]->suite, cohorts[0]->suite) != 0) return TRUE;
    return FALSE;
}

/* Fills the keys of `grouping`, each once, and returns how to read them. */
static const Key *choose_keys(TmArena *arena, const TmRunSet *set, const char *const *names,
                              gboolean pool_suites, TmGrouping *grouping, GError **error) {
    guint most = g_strv_length((char **)names) + 1;
    Key *keys = tm_arena_new0(arena, Key, most);
    grouping->keys = tm_arena_new0(arena, const char *, most + 1);
    gboolean add_suite = !pool_suites && has_several_suites(set);
    for (guint i = 0; names[i]; i++) add_suite &= !tm_config_same_key(names[i], "suite");
    int best_rank = 0;
    for (guint i = !add_suite; i < most; i++) {
        Key key = key_named(i ? names[i - 1] : "suite");
        if (key.offset == IS_LABEL && !check_label(set, key.name, error)) return NULL;
        if (g_strv_contains(grouping->keys, key.name)) continue;
        if (key.time_rank > best_rank) {
            best_rank = key.time_rank;
            grouping->trend_key = (int)grouping->key_count;
        }
        keys[grouping->key_count] = key;
        grouping->keys[grouping->key_count++] = tm_arena_strdup(arena, key.name);
    }
    return keys;
}

struct TmGrouper {
    TmArena *arena;
    const TmRunSet *set;
    const Key *keys;
    guint reads; /* what the keys look at, of Owner */
    TmGrouping grouping;
    GArray *groups;      /* of TmGroup */
    GHashTable *numbers; /* a group's values as one text, to its number plus one */
    GString *name;
    gboolean *sampled; /* by cohort */
};

TmGrouper *tm_grouper_new(TmArena *arena, const TmRunSet *set, const char *const *keys,
                          gboolean pool_suites, GError **error) {
    TmGrouping grouping = {.trend_key = -1,
                           .samples.runs = tm_arena_new0(arena, const TmRun *, set->cohorts->len)};
    const Key *chosen = choose_keys(arena, set, keys, pool_suites, &grouping, error);
    if (!chosen) return NULL;
    TmGrouper *grouper = g_new(TmGrouper, 1);
    *grouper = (TmGrouper){.arena = arena,
                           .set = set,
                           .keys = chosen,
                           .grouping = grouping,
                           .groups = g_array_new(FALSE, FALSE, sizeof(TmGroup)),
                           .numbers = g_hash_table_new(g_str_hash, g_str_equal),
                           .name = g_string_new(NULL),
                           .sampled = tm_arena_new0(arena, gboolean, set->cohorts->len)};
    for (guint i = 0; i < grouping.key_count; i++) grouper->reads |= chosen[i].owner;
    return grouper;
}

void tm_grouper_free(TmGrouper *grouper) {
    if (!grouper) return;
    g_array_unref(grouper->groups);
    g_hash_table_unref(grouper->numbers);
    g_string_free(grouper->name, TRUE);
    g_free(grouper);
}

/* The number of the run's group. A new group is added. */
static guint find_group(TmGrouper *grouper, TmArena *scratch, const TmRun *run) {
    TmArena *arena = grouper->arena;
    guint key_count = grouper->grouping.key_count;
    GString *name = g_string_truncate(grouper->name, 0);
    for (guint i = 0; i < key_count; i++) {
        const char *value = value_of(scratch, run, &grouper->keys[i]);
        /* UTF-8 holds neither of these bytes. */
        g_string_append_c(g_string_append(name, value ? value : "\xFE"), '\xFF');
    }
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(grouper->numbers, name->str));
    if (known) return known - 1;
    TmGroup group = {.values = tm_arena_new0(arena, const char *, key_count),
                     .first_ms = run->date_ms,
                     .last_ms = run->date_ms,
                     .first_batch = run->cohort->batch,
                     .number = grouper->groups->len,
                     .change = NAN,
                     .change_p_value = NAN};
    for (guint i = 0; i < key_count; i++) group.values[i] = value_of(arena, run, &grouper->keys[i]);
    g_array_append_val(grouper->groups, group);
    g_hash_table_insert(grouper->numbers, tm_arena_strdup(arena, name->str),
                        GUINT_TO_POINTER(group.number + 1));
    return group.number;
}

/* Whether two runs of one cohort are sure to be in one group. */
static gboolean look_alike(guint reads, const TmRun *a, const TmRun *b) {
    enum { DAY_MS = 24 * 60 * 60 * 1000 };
    return (!(reads & OF_CASE) || a->eval_case == b->eval_case) &&
           (!(reads & OF_TRIAL) || a->trial == b->trial) &&
           (!(reads & OF_OUTCOME) || a->outcome == b->outcome) &&
           (!(reads & OF_DATE) ||
            (MIN(a->date_ms, b->date_ms) >= 0 && a->date_ms / DAY_MS == b->date_ms / DAY_MS));
}

static void keep_sample(TmGrouper *grouper, const TmRun *run) {
    TmRunList *samples = &grouper->grouping.samples;
    samples->runs[samples->count++] = tm_copy_run(grouper->arena, run);
    grouper->sampled[run->cohort->number] = TRUE;
}

/* The number of each run's group. The groups count their runs. */
static guint *place_runs(TmGrouper *grouper, TmRunList runs) {
    /* Runs come case by case, so a cohort's last answer nearly always holds for its next run. */
    g_autofree guint *last_asked = g_new0(guint, grouper->set->cohorts->len + 1); /* from 1 */
    g_autoptr(TmArena) scratch = tm_arena_new();
    guint *places = g_new(guint, runs.count + 1);
    for (guint i = 0; i < runs.count; i++) {
        const TmRun *run = runs.runs[i];
        guint *last = &last_asked[run->cohort->number];
        if (*last && look_alike(grouper->reads, runs.runs[*last - 1], run)) {
            places[i] = places[*last - 1];
        } else {
            if (!grouper->sampled[run->cohort->number]) keep_sample(grouper, run);
            tm_arena_reset(scratch);
            places[i] = find_group(grouper, scratch, run);
            *last = i + 1;
        }
        TmGroup *group = &g_array_index(grouper->groups, TmGroup, places[i]);
        group->runs.count++;
        if (run->date_ms < group->first_ms) group->first_batch = run->cohort->batch;
        group->first_ms = MIN(group->first_ms, run->date_ms);
        group->last_ms = MAX(group->last_ms, run->date_ms);
    }
    return places;
}

TmGrouping *tm_grouper_add(TmGrouper *grouper, TmArena *lists, TmRunList runs) {
    TmGrouping *grouping = &grouper->grouping;
    for (guint i = 0; i < grouping->count; i++) grouping->groups[i].runs.count = 0;
    g_autofree guint *places = place_runs(grouper, runs);
    grouping->groups = (TmGroup *)(void *)grouper->groups->data;
    grouping->count = grouper->groups->len;
    const TmRun **room = tm_arena_alloc(lists, runs.count * sizeof *room);
    for (TmGroup *group = grouping->groups; group < grouping->groups + grouping->count; group++) {
        room += group->runs.count;
        group->runs = (TmRunList){room - group->runs.count, 0};
    }
    for (guint i = 0; i < runs.count; i++) {
        TmRunList *list = &grouping->groups[places[i]].runs;
        list->runs[list->count++] = runs.runs[i];
    }
    return grouping;
}

static int compare_series(const TmGroup *a, const TmGroup *b, const TmGrouping *grouping) {
    int order = 0;
    for (int i = 0; !order && i < (int)grouping->key_count; i++)
        if (i != grouping->trend_key) order = tm_compare_names(a->values[i], b->values[i]);
    return order;
}

static int compare_groups(const void *left, const void *right, void *data) {
    const TmGroup *a = left, *b = right;
    const TmGrouping *grouping = data;
    int order = compare_series(a, b, grouping);
    if (order || grouping->trend_key < 0) return order;
    if (a->first_ms != b->first_ms) return a->first_ms < b->first_ms ? -1 : 1;
    return tm_compare_names(a->values[grouping->trend_key], b->values[grouping->trend_key]);
}

static int by_trend_name(const void *a, const void *b, void *key) {
    return tm_compare_names(((const TmGroup *)a)->values[*(int *)key],
                            ((const TmGroup *)b)->values[*(int *)key]);
}

/* Which of two harnesses of one night began first is luck, so there the names give the order. */
static void order_within_batches(TmGrouping *grouping) {
    TmGroup *groups = grouping->groups;
    for (guint start = 0, end = 1; end < grouping->count; start = end++) {
        while (end < grouping->count && groups[end].series == groups[start].series &&
               groups[end].first_ms <= groups[start].last_ms &&
               g_strcmp0(groups[end].first_batch, groups[start].first_batch) == 0)
            end++;
        g_qsort_with_data(groups + start, (int)(end - start), sizeof *groups, by_trend_name,
                          &grouping->trend_key);
    }
}

TmGrouping *tm_grouper_sorted(const TmGrouper *grouper) {
    TmGrouping *grouping = tm_arena_alloc(grouper->arena, sizeof *grouping);
    *grouping = grouper->grouping;
    TmGroup *groups = grouping->groups = tm_arena_new0(grouper->arena, TmGroup, grouping->count);
    for (guint i = 0; i < grouping->count; i++) groups[i] = grouper->grouping.groups[i];
    g_qsort_with_data(groups, (int)grouping->count, sizeof *groups, compare_groups, grouping);
    for (guint i = 1; i < grouping->count; i++)
        groups[i].series =
            groups[i - 1].series + (compare_series(&groups[i - 1], &groups[i], grouping) != 0);
    if (grouping->trend_key >= 0) order_within_batches(grouping);
    return grouping;
}

TmGrouping *tm_group(TmArena *arena, const TmRunSet *set, TmRunList runs, const char *const *keys,
                     gboolean pool_suites, GError **error) {
    g_autoptr(TmGrouper) grouper = tm_grouper_new(arena, set, keys, pool_suites, error);
    if (!grouper) return NULL;
    tm_grouper_add(grouper, arena, runs);
    return tm_grouper_sorted(grouper);
}
