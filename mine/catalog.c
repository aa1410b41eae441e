#include "mine/catalog.h"

#include "base/error.h"
#include "mine/run_rows.h"

const char *const tm_link_names[] = {"none", "weak", "strong"};

static void mined_free(void *data) {
    TmMined *mined = data;
    g_array_unref(mined->meetings);
    if (mined->members) g_ptr_array_unref(mined->members);
    g_free(mined);
}

static TmMined *add_mined(TmCatalog *catalog) {
    TmMined *mined = g_new(TmMined, 1);
    *mined = (TmMined){.meetings = g_array_new(FALSE, FALSE, sizeof(TmMeeting)),
                       .q_value = NAN,
                       .excess_failures = NAN,
                       .excess_interval = {NAN, NAN}};
    g_ptr_array_add(catalog->owned, mined);
    return mined;
}

/* `mark` differs from that of every other call. */
static void count_meetings(TmCatalog *catalog, TmMined *mined, guint mark) {
    mined->runs = mined->meetings->len;
    for (guint i = 0; i < mined->runs; i++) {
        const TmRun *run = tm_run_at(catalog->set, tm_meeting_at(mined, i)->run);
        mined->outcomes[run->outcome]++;
        mined->wasted_calls += tm_meeting_at(mined, i)->wasted_calls;
        mined->cases += catalog->case_marks[run->eval_case->number] != mark;
        catalog->case_marks[run->eval_case->number] = mark;
    }
}

typedef struct {
    TmCatalog *catalog;
    GHashTable *by_key;
} Loader;

static void read_hit(TmQuery *row, guint run, void *data) {
    Loader *loader = data;
    gint64 key = tm_column_integer(row, 1);
    TmMined *mined = g_hash_table_lookup(loader->by_key, GSIZE_TO_POINTER(key));
    if (!mined) {
        mined = add_mined(loader->catalog);
        mined->pattern.key = key;
        g_hash_table_insert(loader->by_key, GSIZE_TO_POINTER(key), mined);
    }
    TmMeeting meeting = {.run = run,
                         .sequence = tm_column_integer(row, 2),
                         .first_call = tm_column_integer(row, 3),
                         .wasted_calls = tm_column_integer(row, 4)};
    g_array_append_val(mined->meetings, meeting);
}

static gboolean describe(TmStore *store, TmArena *arena, TmMined *mined, GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, "mine/pattern");
    TmPattern *pattern = &mined->pattern;
    mined->id = tm_pattern_id(arena, pattern->key);
    tm_bind_integer(query, ":id", pattern->key);
    if (!tm_query_next(query))
        return tm_query_finish(query, error) &&
               tm_fail(error, TM_ERROR_STORE, "%s: a pattern is missing; run `tracemine reindex`",
                       tm_store_path(store));
    for (TmPatternKind kind = 0; kind < TM_PATTERN_KINDS; kind++)
        if (tm_text_is(tm_column_text(query, 0), tm_pattern_kind_names[kind])) pattern->kind = kind;
    pattern->title = tm_arena_strdup(arena, tm_column_string(query, 1));
    pattern->family = tm_arena_strdup(arena, tm_column_string(query, 2));
    tm_class_parse(tm_column_string(query, 3), &pattern->class);
    pattern->rule = tm_arena_strdup(arena, tm_column_string(query, 4));
    pattern->subject = tm_arena_strdup(arena, tm_column_string(query, 5));
    return tm_query_finish(query, error);
}

static gboolean apply_labels(TmStore *store, const Loader *loader, GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, "mine/pattern_labels");
    while (tm_query_next(query)) {
        guint64 key = g_ascii_strtoull(tm_column_string(query, 0), NULL, 16);
        TmMined *mined = g_hash_table_lookup(loader->by_key, GSIZE_TO_POINTER(key));
        if (!mined) continue;
        tm_class_parse(tm_column_string(query, 1), &mined->pattern.class);
        const char *family = tm_arena_strdup(loader->catalog->arena, tm_column_string(query, 2));
        if (family) mined->pattern.family = family;
        mined->family_by_person = family != NULL;
        mined->ignored = tm_column_integer(query, 3) != 0;
    }
    return tm_query_finish(query, error);
}

static int by_key(const void *left, const void *right) {
    gint64 a = (*(TmMined *const *)left)->pattern.key, b = (*(TmMined *const *)right)->pattern.key;
    return (a > b) - (a < b);
}

TmCatalog *tm_catalog_load(TmStore *store, const TmRunSet *set, GError **error) {
    g_autoptr(TmCatalog) catalog = g_new(TmCatalog, 1);
    *catalog = (TmCatalog){.set = set,
                           .patterns = g_ptr_array_new(),
                           .families = g_ptr_array_new(),
                           .ignored = g_ptr_array_new(),
                           .owned = g_ptr_array_new_with_free_func(mined_free),
                           .case_marks = g_new0(guint, set->case_count + 1),
                           .arena = tm_arena_new()};
    g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);
    Loader loader = {catalog, keys};
    if (!tm_read_run_rows(store, "mine/hits", set, read_hit, &loader, error)) return NULL;
    g_ptr_array_sort(catalog->owned, by_key);
    for (guint i = 0; i < catalog->owned->len; i++) {
        if (!describe(store, catalog->arena, catalog->owned->pdata[i], error)) return NULL;
        count_meetings(catalog, catalog->owned->pdata[i], i + 1);
    }
    if (!apply_labels(store, &loader, error)) return NULL;
    for (guint i = 0; i < catalog->owned->len; i++) {
        TmMined *mined = catalog->owned->pdata[i];
        g_ptr_array_add(mined->ignored ? catalog->ignored : catalog->patterns, mined);
    }
    return g_steal_pointer(&catalog);
}

void tm_catalog_free(TmCatalog *catalog) {
    if (!catalog) return;
    g_ptr_array_unref(catalog->patterns);
    g_ptr_array_unref(catalog->families);
    g_ptr_array_unref(catalog->ignored);
    g_ptr_array_unref(catalog->owned);
    g_free(catalog->case_marks);
    tm_arena_free(catalog->arena);
    g_free(catalog);
}

TmMined *tm_catalog_find(const TmCatalog *catalog, const char *pattern_id) {
    for (guint i = 0; i < catalog->owned->len; i++) {
        TmMined *mined = catalog->owned->pdata[i];
        if (!mined->members && g_str_equal(mined->id, pattern_id)) return mined;
    }
    return NULL;
}

static int by_run_and_sequence(const void *left, const void *right) {
    const TmMeeting *a = left, *b = right;
    if (a->run != b->run) return a->run < b->run ? -1 : 1;
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

/* Of a run's meetings the first stands for all, with the calls that they wasted together. */
static void keep_one_meeting_a_run(GArray *meetings) {
    g_array_sort(meetings, by_run_and_sequence);
    TmMeeting *all = (TmMeeting *)(void *)meetings->data;
    guint kept = 0;
    for (guint i = 0; i < meetings->len; i++)
        if (kept && all[kept - 1].run == all[i].run)
            all[kept - 1].wasted_calls += all[i].wasted_calls;
        else
            all[kept++] = all[i];
    g_array_set_size(meetings, kept);
}

TmMined *tm_catalog_join(TmCatalog *catalog, GPtrArray *members, const char *title) {
    const TmMined *leader = members->pdata[0];
    TmMined *joined = add_mined(catalog);
    joined->pattern = leader->pattern;
    joined->pattern.title = title;
    joined->id = leader->id;
    joined->ignored = TRUE;
    joined->members = g_ptr_array_ref(members);
    for (guint i = 0; i < members->len; i++) {
        const TmMined *member = members->pdata[i];
        g_array_append_vals(joined->meetings, member->meetings->data, member->meetings->len);
        joined->ignored &= member->ignored;
        joined->family_by_person |= member->family_by_person;
    }
    if (members->len > 1) keep_one_meeting_a_run(joined->meetings);
    count_meetings(catalog, joined, catalog->owned->len);
    return joined;
}

static void read_class(TmQuery *row, guint run, void *classes) {
    tm_class_parse(tm_column_string(row, 1), (TmClass *)classes + run);
}

TmClass *tm_load_classes(TmStore *store, const TmRunSet *set, GError **error) {
    g_autofree TmClass *classes = g_new(TmClass, set->runs->len + 1);
    for (guint i = 0; i < set->runs->len; i++) classes[i] = TM_CLASSES;
    if (!tm_read_run_rows(store, "mine/classes", set, read_class, classes, error)) return NULL;
    return g_steal_pointer(&classes);
}

const char *tm_find_pattern_id(TmStore *store, const char *typed, TmArena *arena, GError **error) {
    g_autofree char *prefix = g_ascii_strdown(typed, -1);
    g_autoptr(TmQuery) query = tm_query(store, "mine/patterns_by_prefix");
    tm_bind_string(query, ":prefix", prefix);
    g_autoptr(GString) ids = g_string_new(NULL);
    guint count = 0;
    while (tm_query_next(query))
        g_string_append_printf(ids, "%s%s", count++ ? ", " : "", tm_column_string(query, 0));
    if (!tm_query_finish(query, error)) return NULL;
    if (count == 1) return tm_arena_strdup(arena, ids->str);
    if (count)
        tm_fail(error, TM_ERROR_USAGE,
                "the ids of several patterns start with '%s', such as %s; type more", typed,
                ids->str);
    else
        tm_fail(error, TM_ERROR_NOT_FOUND,
                "no pattern's id starts with '%s'; `tracemine mine` lists them", typed);
    return NULL;
}

gboolean tm_follow_pattern_id(TmStore *store, const char **id, TmArena *arena, GError **error) {
    g_autoptr(GError) fault = NULL;
    const char *current = tm_find_pattern_id(store, *id, arena, &fault);
    if (current) *id = current;
    if (!g_error_matches(fault, TM_ERROR, TM_ERROR_STORE)) return TRUE;
    g_propagate_error(error, g_steal_pointer(&fault));
    return FALSE;
}

const TmMined *tm_catalog_find_same(const TmCatalog *catalog, const TmMined *mined) {
    if (!mined->members) return tm_catalog_find(catalog, mined->id);
    for (guint i = 0; i < catalog->families->len; i++) {
        const TmMined *family = catalog->families->pdata[i];
        if (g_str_equal(family->pattern.title, mined->pattern.title)) return family;
    }
    return NULL;
}
