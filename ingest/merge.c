/* Another store's runs take the same way in as any others, so they are redacted by our rules, and
 * those that we have already add nothing. */

#include "base/error.h"
#include "ingest/column_cleaner.h"
#include "ingest/join.h"
#include "ingest/portable.h"
#include "ingest/rules_version.h"
#include "ingest/upkeep.h"
#include "store/events.h"
#include "store/streaming.h"
#include "store/upkeep.h"

enum { BATCH_BYTES = 1 << 20, MOST_CONFLICTS_SHOWN = 20 };

typedef struct {
    const TmUpkeep *upkeep;
    TmStore *other;
    TmPreparer preparer;
    TmWriter *writer;
    TmMerged *merged;
} Merge;

static gboolean write_batch(Merge *merge, GError **error) {
    TmBatch *batch = merge->preparer.batch;
    if (!tm_writer_add(merge->writer, batch, &merge->merged->tally, error)) return FALSE;
    for (guint i = 0; i < batch->problems->len; i++)
        if (++merge->merged->conflicts <= MOST_CONFLICTS_SHOWN)
            merge->upkeep->warn("%s: %s", tm_store_path(merge->other),
                                g_array_index(batch->problems, TmProblem, i).cause);
    tm_batch_clear(batch);
    return TRUE;
}

static gboolean copy_run(Merge *merge, gint64 key, TmArena *arena, GError **error) {
    TmPortableRun run = {0};
    if (!tm_portable_load(merge->other, key, arena, &run, error)) return FALSE;
    g_autoptr(GArray) events = run.events;
    TmSink *sink = &merge->preparer.sink;
    for (guint i = 0; i < events->len; i++)
        sink->event(sink, &g_array_index(events, TmStoredEvent, i).event, 0);
    sink->close(sink,
                &(TmRunHead){.run_id = run.run_id, .source = "native", .exported = run.portable});
    return tm_batch_bytes(merge->preparer.batch) < BATCH_BYTES || write_batch(merge, error);
}

static gboolean copy_runs(Merge *merge, GError **error) {
    g_autoptr(TmStreaming) streaming G_GNUC_UNUSED =
        tm_streaming_new(merge->upkeep->store, NULL, NULL);
    g_autoptr(TmArena) arena = tm_arena_new();
    g_autoptr(TmQuery) last = tm_query(merge->other, "ingest/last_run");
    gint64 total = 0;
    if (!tm_query_integer(last, &total, error)) return FALSE;
    g_autoptr(TmQuery) runs = tm_query(merge->other, "upkeep/runs_after");
    tm_bind_integer(runs, ":run", 0);
    while (tm_query_next(runs)) {
        merge->upkeep->progress("merging", tm_column_integer(runs, 0), total);
        tm_arena_reset(arena);
        if (!copy_run(merge, tm_column_integer(runs, 0), arena, error)) return FALSE;
    }
    return tm_query_finish(runs, error) && write_batch(merge, error) &&
           tm_writer_finish(merge->writer, error);
}

static gboolean copy_decisions(Merge *merge, GError **error) {
    TmStore *store = merge->upkeep->store;
    g_autoptr(TmColumnCleaner) columns G_GNUC_UNUSED =
        tm_column_cleaner_new(store, merge->preparer.cleaner);
    if (!tm_store_script_with(store, merge->other, "merge/decisions", error)) return FALSE;
    g_autoptr(TmQuery) outcome = tm_query(store, "merge/outcome");
    while (tm_query_next(outcome)) {
        merge->merged->decisions += tm_column_integer(outcome, 0);
        if (tm_column_string(outcome, 1))
            merge->upkeep->warn("%s: %s", tm_store_path(merge->other),
                                tm_column_string(outcome, 1));
    }
    return tm_query_finish(outcome, error);
}

gboolean tm_merge(const TmUpkeep *upkeep, const char *path, TmMerged *merged, GError **unreadable,
                  GError **error) {
    TmStore *store = upkeep->store;
    if (tm_store_is_at(store, path))
        return upkeep->warn("%s: note: this is the store itself", path), TRUE;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return !tm_fail(unreadable, TM_ERROR_NOT_FOUND, "%s: no such file", path);
    g_autoptr(TmStore) other = tm_store_open(path, TM_STORE_READ, unreadable);
    if (!other || !tm_store_check_whole(other, unreadable)) return TRUE;
    g_autoptr(TmSecretRules) secrets = tm_secret_rules_new(upkeep->settings, error);
    g_autoptr(TmRules) rules = secrets ? tm_rules_new(upkeep->settings, error) : NULL;
    TmOtherRules others;
    if (!rules || !tm_note_rules(store, secrets, rules, &others, error)) return FALSE;
    TmWriteOptions write = {.last_run_of_other_rules = others.last_run};
    g_autoptr(TmWriter) writer = tm_writer_new(store, rules, &write);
    Merge merge = {.upkeep = upkeep, .other = other, .writer = writer, .merged = merged};
    tm_preparer_init(&merge.preparer, secrets, rules);
    gboolean copied = copy_runs(&merge, error) && copy_decisions(&merge, error);
    tm_preparer_clear(&merge.preparer);
    return copied && tm_store_script_with(store, other, "merge/tables", error) &&
           tm_join_verdicts(store, rules,
                            &(TmJoinOptions){.warn = upkeep->warn, .progress = upkeep->progress},
                            &(TmJoined){0}, error) &&
           tm_store_check_unchanged(other, error);
}
