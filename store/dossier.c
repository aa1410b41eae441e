#include "store/dossier.h"

static gboolean read_reviews(TmStore *store, gint64 run, TmDossier *dossier, GError **error) {
    g_autoptr(TmArena) scratch = tm_arena_new();
    g_autoptr(GArray) all = tm_store_events(store, run, TM_WITH_VERDICTS, scratch, error);
    if (!all) return FALSE;
    for (guint i = 0; i < all->len; i++) {
        const TmEvent *event = &g_array_index(all, TmStoredEvent, i).event;
        if (event->type != TM_EVENT_SEMANTIC_REVIEWED) continue;
        if (!tm_json_true(event->payload, "second_opinion"))
            dossier->reviews = tm_json_new(dossier->arena, TM_JSON_ARRAY);
        tm_json_link(dossier->reviews, tm_json_copy(dossier->arena, event->payload));
    }
    return TRUE;
}

TmDossier *tm_dossier_load(TmStore *store, gint64 run, GError **error) {
    g_autoptr(TmDossier) dossier = g_new0(TmDossier, 1);
    TmArena *arena = dossier->arena = tm_arena_new();
    dossier->reviews = tm_json_new(arena, TM_JSON_ARRAY);
    if (!(dossier->run_id = tm_store_run_id(store, run, arena, error)) ||
        !(dossier->events = tm_store_events(store, run, TM_OWN_EVENTS, arena, error)) ||
        !read_reviews(store, run, dossier, error))
        return NULL;
    for (guint i = 0; i < dossier->events->len; i++) {
        const TmEvent *event = tm_dossier_event(dossier, i);
        if (event->type == TM_EVENT_RUN_STARTED)
            dossier->started = tm_json_overlay(arena, dossier->started, event->payload);
        if (event->type == TM_EVENT_RUN_FINISHED) dossier->finished = event->payload;
    }
    return g_steal_pointer(&dossier);
}

void tm_dossier_free(TmDossier *dossier) {
    if (!dossier) return;
    if (dossier->events) g_array_unref(dossier->events);
    tm_arena_free(dossier->arena);
    g_free(dossier);
}

TmJson *tm_opinions_of(const TmJson *reviews, TmArena *arena) {
    TmJson *opinions = tm_json_new(arena, TM_JSON_OBJECT);
    TM_JSON_EACH (review, reviews) {
        const char *judge = tm_json_string(review, "judge");
        tm_json_add_string(arena, opinions, judge ? judge : "unnamed",
                           tm_json_string(review, "decision"));
    }
    return opinions;
}
