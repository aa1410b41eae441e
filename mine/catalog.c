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

static TmMined *add_mined(TmCatalog *catalog, GArray *meetings) {
    TmMined *mined = g_new(TmMined, 1);
    *mined = (TmMined){.meetings = meetings,
                       .q_value = NAN,
                       .excess_failures = NAN,
                       .excess_interval = {NAN, NAN}};
    g_ptr_array_add(catalog->owned, mined);
    return mined;
}

static void count_meetings(TmCatalog *catalog, TmMined *mined) {
    if (mined->parts_counted != catalog->part) return;
    mined->parts_counted++;
    mined->runs += mined->meetings->len;
    guint mark = ++catalog->last_mark;
    for (guint i = 0; i < mined->meetings->len; i++) {
        const TmRun *run = tm_run_at(catalog->set, tm_meeting_at(mined, i)->run);
        mined->outcomes[run->outcome]++;
        mined->wasted_calls += tm_meeting_at(mined, i)->wasted_calls;
        mined->cases += catalog->case_marks[run->eval_case->number] != mark;
        catalog->case_marks[run->eval_case->number] = mark;
    }
}

static void read_hit(TmQuery *row, guint run, void *data) {
    TmCatalog *catalog = data;
    gint64 key = tm_column_integer(row, 1);
    TmMined *mined = g_hash_table_lookup(catalog->by_key, GSIZE_TO_POINTER(key));
    if (!mined) {
        mined = add_mined(catalog, g_array_new(FALSE, FALSE, sizeof(TmMeeting)));
        mined->pattern.key = key;
        mined->parts_counted = catalog->part;
        g_hash_table_insert(catalog->by_key, GSIZE_TO_POINTER(key), mined);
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

static gboolean apply_labels(const TmCatalog *catalog, GError **error) {
    g_autoptr(TmQuery) query = tm_query(catalog->store, "mine/pattern_labels");
    while (tm_query_next(query)) {
        guint64 key = g_ascii_strtoull(tm_column_string(query, 0), NULL, 16);
        TmMined *mined = g_hash_table_lookup(catalog->by_key, GSIZE_TO_POINTER(key));
        if (!mined) continue;
        tm_class_parse(tm_column_string(query, 1), &mined->pattern.class);
        const char *family = tm_arena_strdup(catalog->arena, tm_column_string(query, 2));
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

/* Lists the patterns that were met last, from that place in `owned` on. */
static gboolean list_new(TmCatalog *catalog, guint first, GError **error) {
    GPtrArray *owned = catalog->owned;
    if (first == owned->len) return TRUE;
    qsort(owned->pdata + first, owned->len - first, sizeof *owned->pdata, by_key);
    for (guint i = first; i < owned->len; i++)
        if (!describe(catalog->store, catalog->arena, owned->pdata[i], error)) return FALSE;
    if (!apply_labels(catalog, error)) return FALSE;
    for (guint i = first; i < owned->len; i++) {
        TmMined *mined = owned->pdata[i];
        g_ptr_array_add(mined->ignored ? catalog->ignored : catalog->patterns, mined);
    }
    return TRUE;
}

static int by_run_and_sequence(const void *left, const void *right) {
    const TmMeeting *a = left, *b = right;
    if (a->run != b->run) return a->run < b->run ? -1 : 1;
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

/* Of a run's meetings the first stands for all, with the calls that they wasted together. */
static void join_meetings(TmMined *joined) {
    if (!joined->members || joined->members->len == 1) return;
    GArray *meetings = joined->meetings;
    for (guint i = 0; i < joined->members->len; i++) {
        const TmMined *member = joined->members->pdata[i];
        g_array_append_vals(meetings, member->meetings->data, member->meetings->len);
    }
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

TmCatalog *tm_catalog_new(TmStore *store, const TmParts *parts) {
    TmCatalog *catalog = g_new(TmCatalog, 1);
    *catalog = (TmCatalog){.parts = *parts,
                           .set = parts->set,
                           .patterns = g_ptr_array_new(),
                           .families = g_ptr_array_new(),
                           .ignored = g_ptr_array_new(),
                           .arena = tm_arena_new(),
                           .store = store,
                           .part = parts->count,
                           .owned = g_ptr_array_new_with_free_func(mined_free),
                           .by_key = g_hash_table_new(NULL, NULL),
                           .case_marks = g_new0(guint, parts->set->case_count + 1)};
    return catalog;
}

gboolean tm_catalog_turn(TmCatalog *catalog, guint part, GError **error) {
    if (!tm_parts_load(&catalog->parts, part, error)) return FALSE;
    if (catalog->part == part) return TRUE;
    catalog->part = part;
    guint known = catalog->owned->len;
    /* Stealing, unlike emptying, gives back the room of what is common in one part alone. */
    for (guint i = 0; i < known; i++)
        g_free(g_array_steal(((TmMined *)catalog->owned->pdata[i])->meetings, NULL));
    if (!tm_read_run_rows(catalog->store, "mine/hits", catalog->set, read_hit, catalog, error) ||
        !list_new(catalog, known, error))
        return FALSE;
    for (guint i = 0; i < catalog->owned->len; i++) {
        join_meetings(catalog->owned->pdata[i]);
        count_meetings(catalog, catalog->owned->pdata[i]);
    }
    return TRUE;
}

TmCatalog *tm_catalog_load(TmStore *store, const TmRunSet *set, GError **error) {
    TmParts whole = tm_one_part(set);
    g_autoptr(TmCatalog) catalog = tm_catalog_new(store, &whole);
    return tm_catalog_turn(catalog, 0, error) ? g_steal_pointer(&catalog) : NULL;
}

void tm_catalog_free(TmCatalog *catalog) {
    if (!catalog) return;
    g_ptr_array_unref(catalog->patterns);
    g_ptr_array_unref(catalog->families);
    g_ptr_array_unref(catalog->ignored);
    g_ptr_array_unref(catalog->owned);
    g_hash_table_unref(catalog->by_key);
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

TmMined *tm_catalog_join(TmCatalog *catalog, GPtrArray *members, const char *title) {
    const TmMined *leader = members->pdata[0];
    TmMined *joined =
        add_mined(catalog, members->len == 1 ? g_array_ref(leader->meetings)
                                             : g_array_new(FALSE, FALSE, sizeof(TmMeeting)));
    joined->pattern = leader->pattern;
    joined->pattern.title = title;
    joined->id = leader->id;
    joined->ignored = TRUE;
    joined->members = g_ptr_array_ref(members);
    for (guint i = 0; i < members->len; i++) {
        const TmMined *member = members->pdata[i];
        joined->ignored &= member->ignored;
        joined->family_by_person |= member->family_by_person;
    }
    join_meetings(joined);
    count_meetings(catalog, joined);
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
