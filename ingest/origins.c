#include "ingest/origins.h"

struct TmOriginState {
    gint64 key;
    const char *stem;
    const char *report_form;
    const char *stored_batch; /* of a run of it that was stored before */
    TmOriginState *shares_with;
    gint64
        reused_since;  /* a file of it, last read after this batch_origin.id, has other runs now */
    const char *batch; /* once it is settled */
    gint64 batch_id;
};

struct TmOrigins {
    TmStore *store;
    TmArena *arena;
    GHashTable *states; /* by key */
    guint32 stdin_salt;
    GArray *notes; /* of files that ended since the last flush */
    /* The current file. */
    gint64 last_origin;
    gboolean is_stdin, has_earlier_run;
    GPtrArray *fed; /* the origins of its new runs */
};

TmOrigins *tm_origins_new(TmStore *store) {
    TmOrigins *origins = g_new(TmOrigins, 1);
    *origins = (TmOrigins){.store = store,
                           .arena = tm_arena_new(),
                           .states = g_hash_table_new(g_int64_hash, g_int64_equal),
                           .stdin_salt = g_random_int(),
                           .notes = g_array_new(FALSE, FALSE, sizeof(TmFileNote)),
                           .last_origin = TM_UNKNOWN,
                           .fed = g_ptr_array_new()};
    return origins;
}

void tm_origins_free(TmOrigins *origins) {
    if (!origins) return;
    g_hash_table_unref(origins->states);
    g_array_unref(origins->notes);
    g_ptr_array_unref(origins->fed);
    tm_arena_free(origins->arena);
    g_free(origins);
}

void tm_origins_start_file(TmOrigins *origins, const TmFileNote *note) {
    origins->last_origin = note->last_origin;
    origins->is_stdin = !note->path;
    origins->has_earlier_run = FALSE;
}

static void note_reuse(TmOrigins *origins) {
    for (guint i = 0; i < origins->fed->len && !origins->has_earlier_run; i++) {
        TmOriginState *origin = origins->fed->pdata[i];
        origin->reused_since = MAX(origin->reused_since, origins->last_origin);
    }
    g_ptr_array_set_size(origins->fed, 0);
}

void tm_origins_end_file(TmOrigins *origins, const TmFileNote *note, gboolean sound) {
    note_reuse(origins);
    if (!note->path) return;
    g_array_append_val(origins->notes, *note);
    if (!sound) g_array_index(origins->notes, TmFileNote, origins->notes->len - 1).signature = 0;
}

TmOriginState *tm_origins_get(TmOrigins *origins, const TmRunHead *head) {
    gboolean is_report = head->verdict && head->verdict->run_name;
    const char *form = !is_report ? NULL : head->verdict->form ? head->verdict->form : "";
    /* Standard input has no path to be known by, so each time is a new one. */
    gint64 key =
        (gint64)(head->origin.key + is_report + (origins->is_stdin ? origins->stdin_salt : 0));
    TmOriginState *origin = g_hash_table_lookup(origins->states, &key);
    if (origin) return origin;
    origin = tm_arena_new0(origins->arena, TmOriginState, 1);
    *origin = (TmOriginState){.key = key,
                              .stem = tm_arena_strdup(origins->arena, head->origin.name),
                              .report_form = tm_arena_strdup(origins->arena, form),
                              .reused_since = TM_UNKNOWN};
    g_hash_table_insert(origins->states, &origin->key, origin);
    return origin;
}

void tm_origins_note_stored(TmOrigins *origins, TmOriginState *origin, const char *batch,
                            gboolean earlier) {
    origins->has_earlier_run |= earlier;
    if (!origin->stored_batch) origin->stored_batch = tm_arena_strdup(origins->arena, batch);
}

void tm_origins_note_shared(TmOriginState *origin, TmOriginState *first) {
    while (first->shares_with) first = first->shares_with;
    if (first != origin && !origin->shares_with) origin->shares_with = first;
}

void tm_origins_note_new(TmOrigins *origins, TmOriginState *origin) {
    GPtrArray *fed = origins->fed;
    if (!fed->len || fed->pdata[fed->len - 1] != origin) g_ptr_array_add(fed, origin);
}

static const char *free_name(TmOrigins *origins, const TmOriginState *origin, GError **error) {
    g_autoptr(TmQuery) query = tm_query(origins->store, "ingest/free_batch_name");
    tm_bind_string(query, ":stem", origin->stem);
    tm_bind_string(query, ":report_form", origin->report_form);
    const char *name =
        tm_query_next(query) ? tm_arena_strdup(origins->arena, tm_column_string(query, 0)) : NULL;
    return tm_query_finish(query, error) ? name : NULL;
}

const char *tm_origins_batch(TmOrigins *origins, TmOriginState *origin, GError **error) {
    note_reuse(origins);
    if (!origin->batch) {
        g_autoptr(TmQuery) latest = tm_query(origins->store, "ingest/latest_origin");
        tm_bind_integer(latest, ":origin", origin->key);
        if (tm_query_next(latest)) {
            origin->batch_id = tm_column_integer(latest, 0);
            origin->batch = tm_arena_strdup(origins->arena, tm_column_string(latest, 1));
        }
        if (!tm_query_finish(latest, error)) return NULL;
    }
    if (origin->batch && origin->reused_since < origin->batch_id) return origin->batch;

    if (!origin->batch && origin->stored_batch)
        origin->batch = origin->stored_batch;
    else if (!origin->batch && origin->shares_with)
        origin->batch = tm_origins_batch(origins, origin->shares_with, error);
    else
        origin->batch = free_name(origins, origin, error);
    if (!origin->batch) return NULL;
    g_autoptr(TmQuery) add = tm_query(origins->store, "ingest/add_origin");
    tm_bind_integer(add, ":origin", origin->key);
    tm_bind_string(add, ":stem", origin->stem);
    tm_bind_string(add, ":batch", origin->batch);
    tm_bind_string(add, ":report_form", origin->report_form);
    return tm_query_insert(add, &origin->batch_id, error) ? origin->batch : NULL;
}

gboolean tm_origins_flush(TmOrigins *origins, GError **error) {
    g_autoptr(TmQuery) query = tm_query(origins->store, "ingest/add_file_note");
    for (guint i = 0; i < origins->notes->len; i++) {
        const TmFileNote *note = &g_array_index(origins->notes, TmFileNote, i);
        tm_bind_integer(query, ":path", note->path);
        tm_bind_integer(query, ":signature", note->signature);
        tm_bind_string(query, ":format", note->format);
        tm_bind_integer(query, ":files", note->files);
        if (!tm_query_finish(query, error)) return FALSE;
    }
    g_array_set_size(origins->notes, 0);
    return TRUE;
}
