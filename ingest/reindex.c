#include "ingest/column_cleaner.h"
#include "ingest/rules_version.h"
#include "ingest/upkeep.h"
#include "mine/derive.h"
#include "store/event_rows.h"
#include "store/events.h"
#include "store/upkeep.h"

enum { RUNS_PER_COMMIT = 500 };

typedef struct {
    TmStore *store;
    TmCleaner *cleaner;
    TmEventRows *rows;
    TmDeriver *deriver;
    TmArena *arena;
    GString *written;
    TmReindexed *reindexed;
    gint64 redactions_committed;
} Reindex;

static gboolean redact_run(Reindex *reindex, gint64 run, GError **error) {
    tm_arena_reset(reindex->arena);
    g_autoptr(GArray) events =
        tm_store_events(reindex->store, run, TM_OWN_EVENTS, reindex->arena, error);
    for (guint i = 0; events && i < events->len; i++) {
        const TmStoredEvent *stored = &g_array_index(events, TmStoredEvent, i);
        TmCleanEvent clean;
        tm_clean_event(reindex->cleaner, &stored->event, TM_KEEP_FULL, &clean);
        if (!clean.redactions) continue;
        /* The old digest would let a weak secret be guessed, and the uncut text is not at hand. */
        TmEventRow row = {.id = stored->id,
                          .sequence = clean.event.sequence,
                          .timestamp_ms = clean.event.timestamp_ms,
                          .type = clean.event.type,
                          .other_type = clean.event.other_type};
        tm_split_event(&clean.event, g_string_truncate(reindex->written, 0), &row.text);
        row.payload = tm_text_in(reindex->written);
        row.text_hash = tm_hash(row.text, 0);
        if (!tm_event_rows_remove(reindex->rows, row.id, error)) return FALSE;
        tm_event_rows_add(reindex->rows, &row);
        if (!tm_event_rows_flush(reindex->rows, error)) return FALSE;
        reindex->reindexed->redactions += clean.redactions;
    }
    return events != NULL;
}

static gboolean commit(Reindex *reindex, GError **error) {
    gint64 redactions = tm_cleaner_redactions(reindex->cleaner);
    if (redactions > reindex->redactions_committed &&
        !tm_store_want_compacting(reindex->store, error))
        return FALSE;
    reindex->redactions_committed = redactions;
    return tm_store_commit(reindex->store, error);
}

/* The next runs after `*last`, which becomes the last of them. */
static GArray *next_runs(TmStore *store, gint64 *last, GError **error) {
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(TmQuery) query = tm_query(store, "upkeep/runs_after");
    tm_bind_integer(query, ":run", *last);
    while (keys->len < RUNS_PER_COMMIT && tm_query_next(query)) {
        *last = tm_column_integer(query, 0);
        g_array_append_val(keys, *last);
    }
    return tm_query_finish(query, error) ? g_steal_pointer(&keys) : NULL;
}

static gboolean redact_runs(Reindex *reindex, const GArray *keys, GError **error) {
    if (!tm_event_rows_begin(reindex->rows, error)) return FALSE;
    for (guint i = 0; i < keys->len; i++)
        if (!redact_run(reindex, g_array_index(keys, gint64, i), error)) return FALSE;
    return TRUE;
}

static gboolean derive_runs(Reindex *reindex, const GArray *keys, GError **error) {
    TmStore *store = reindex->store;
    guint done = 0;
    return tm_store_choose(store, keys, error) &&
           tm_store_script(store, "upkeep/remember_hits", error) &&
           tm_store_script(store, "upkeep/mark_chosen_stale", error) &&
           tm_derive_stale(reindex->deriver, G_MAXUINT, &done, error) &&
           tm_store_script(store, "upkeep/note_aliases", error);
}

static gboolean for_all_runs(const TmUpkeep *upkeep, Reindex *reindex, const char *words,
                             gboolean (*work)(Reindex *, const GArray *, GError **),
                             GError **error) {
    g_autoptr(TmQuery) query = tm_query(reindex->store, "ingest/last_run");
    gint64 total = 0;
    if (!tm_query_integer(query, &total, error)) return FALSE;
    for (gint64 last = 0;;) {
        upkeep->progress(words, last, total);
        g_autoptr(GArray) keys = next_runs(reindex->store, &last, error);
        if (!keys || !keys->len) return keys != NULL;
        if (!tm_store_begin(reindex->store, error) || !work(reindex, keys, error) ||
            !commit(reindex, error))
            return FALSE;
    }
}

static gboolean run_script(Reindex *reindex, const char *name, GError **error) {
    return tm_store_begin(reindex->store, error) && tm_store_script(reindex->store, name, error) &&
           commit(reindex, error);
}

static gboolean count(Reindex *reindex, GError **error) {
    g_autoptr(TmQuery) query = tm_query(reindex->store, "upkeep/reindexed");
    if (tm_query_next(query)) {
        reindex->reindexed->runs = tm_column_integer(query, 0);
        reindex->reindexed->patterns = tm_column_integer(query, 1);
        reindex->reindexed->renamed_patterns = tm_column_integer(query, 2);
    }
    return tm_query_finish(query, error);
}

gboolean tm_reindex(const TmUpkeep *upkeep, TmReindexed *reindexed, GError **error) {
    TmStore *store = upkeep->store;
    g_autoptr(TmSecretRules) secrets = tm_secret_rules_new(upkeep->settings, error);
    g_autoptr(TmRules) rules = secrets ? tm_rules_new(upkeep->settings, error) : NULL;
    if (!rules || !tm_store_check_whole(store, error)) return FALSE;
    g_autoptr(TmCleaner) cleaner = tm_cleaner_new(secrets, rules);
    g_autoptr(TmEventRows) rows = tm_event_rows_new(store);
    g_autoptr(TmDeriver) deriver = tm_deriver_new(store, rules);
    g_autoptr(TmArena) arena = tm_arena_new();
    g_autoptr(GString) written = g_string_new(NULL);
    Reindex reindex = {store, cleaner, rows, deriver, arena, written, reindexed, 0};
    *reindexed = (TmReindexed){0};
    g_autoptr(TmColumnCleaner) columns G_GNUC_UNUSED = tm_column_cleaner_new(store, cleaner);
    return for_all_runs(upkeep, &reindex, "redacting", redact_runs, error) &&
           run_script(&reindex, "upkeep/redact_record", error) &&
           for_all_runs(upkeep, &reindex, "finding patterns", derive_runs, error) &&
           run_script(&reindex, "upkeep/finish_reindex", error) &&
           run_script(&reindex, "upkeep/sweep_derived", error) &&
           tm_store_script(store, "store/sweep_texts", error) &&
           tm_adopt_rules(store, secrets, rules, error) && tm_store_compact(store, error) &&
           count(&reindex, error);
}
