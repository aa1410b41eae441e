#include "ingest/ingest.h"

#include "ingest/join.h"
#include "ingest/pipeline.h"
#include "ingest/rules_version.h"
#include "store/streaming.h"

enum { MOST_PROBLEMS_SHOWN_FOR_A_FILE = 20, MOST_NOTES = 10, PROGRESS_STEPS = 1000 };

typedef struct {
    const TmIngestOptions *options;
    TmIngested *ingested;
    TmWriter *writer;
    const GArray *known_tables;
    GHashTable *notes; /* that were told */
    gint64 runs;
    gint64 lines_before, file_problems; /* of the current file */
    gint64 last_run_of_other_rules;
} Ingest;

void tm_ingested_clear(TmIngested *ingested) {
    g_clear_pointer(&ingested->formats, g_array_unref);
    g_clear_pointer(&ingested->batches, g_ptr_array_unref);
}

static TmTally *tally_for(TmIngested *ingested, const char *format) {
    guint at = 0;
    while (at < ingested->formats->len &&
           !g_str_equal(g_array_index(ingested->formats, TmFormatTally, at).format, format))
        at++;
    if (at == ingested->formats->len)
        g_array_append_val(ingested->formats, (TmFormatTally){.format = format});
    return &g_array_index(ingested->formats, TmFormatTally, at).tally;
}

static void tell_problems(Ingest *ingest, const TmDelivery *delivery) {
    const GArray *problems = delivery->batch->problems;
    for (guint i = 0; i < problems->len; i++) {
        const TmProblem *problem = &g_array_index(problems, TmProblem, i);
        if (problem->level == TM_PROBLEM_NOTE) {
            if (g_hash_table_size(ingest->notes) < MOST_NOTES &&
                g_hash_table_add(ingest->notes, g_strdup(problem->cause)))
                ingest->options->warn("%s: note: %s", delivery->path, problem->cause);
            continue;
        }
        ingest->ingested->losses += problem->level == TM_PROBLEM_LOSS;
        if (++ingest->file_problems > MOST_PROBLEMS_SHOWN_FOR_A_FILE) continue;
        g_autoptr(GString) place = g_string_new(problem->path ? problem->path : delivery->path);
        if (problem->line)
            g_string_append_printf(place, ":%" G_GINT64_FORMAT,
                                   problem->line + (problem->path ? 0 : ingest->lines_before));
        ingest->options->warn("%s%s%s%s", place->str, place->len ? ": " : "",
                              problem->level == TM_PROBLEM_WARNING ? "warning: " : "",
                              problem->cause);
    }
    if (delivery->ends_file && ingest->file_problems > MOST_PROBLEMS_SHOWN_FOR_A_FILE)
        ingest->options->warn("%s: and %" G_GINT64_FORMAT " more problems", delivery->path,
                              ingest->file_problems - MOST_PROBLEMS_SHOWN_FOR_A_FILE);
}

/* Rows that first came under --batch are also known when they come again without it. */
static gboolean note_table(Ingest *ingest, const TmTableFile *table, GError **error) {
    TmTableFile plain = {
        table->content ^ table->batch, table->lineage, table->name, NULL, 0, FALSE};
    gboolean is_known = !table->batch;
    for (guint i = 0; !is_known && i < ingest->known_tables->len; i++)
        is_known = g_array_index(ingest->known_tables, TmTableFile, i).content == plain.content;
    return (is_known || tm_writer_add_table(ingest->writer, &plain, error)) &&
           tm_writer_add_table(ingest->writer, table, error);
}

static gboolean take_delivery(Ingest *ingest, const TmDelivery *delivery, GError **error) {
    TmIngested *ingested = ingest->ingested;
    TmOrigins *origins = tm_writer_origins(ingest->writer);
    const TmFileNote *note = &delivery->note;
    gboolean is_archive = delivery->kind == TM_TASK_ARCHIVE_END;
    TmTally *tally = note->format && !is_archive ? tally_for(ingested, note->format) : NULL;
    if (delivery->starts_file) {
        ingest->lines_before = ingest->file_problems = 0;
        tm_origins_start_file(origins, note);
        if (tally) tally->files += note->files;
        if (tally && delivery->kind == TM_TASK_UNCHANGED) tally->unchanged_files += note->files;
        ingested->skipped_files += !note->format && !delivery->batch->problems->len;
    }
    if (tally && delivery->kind == TM_TASK_READ) {
        ingest->runs -= tally->runs;
        if (delivery->table.sample && !note_table(ingest, &delivery->table, error)) return FALSE;
        if (!tm_writer_add(ingest->writer, delivery->batch, tally, error)) return FALSE;
        ingest->runs += tally->runs;
    }
    tell_problems(ingest, delivery);
    ingest->lines_before += delivery->lines;
    if (delivery->ends_file && delivery->kind != TM_TASK_UNCHANGED)
        tm_origins_end_file(origins, note,
                            !ingest->file_problems && !(is_archive && ingested->losses));
    char words[64];
    g_snprintf(words, sizeof words, "%" G_GINT64_FORMAT " runs read", ingest->runs);
    ingest->options->progress(words, (gint64)(delivery->progress * PROGRESS_STEPS),
                              delivery->progress > 0 ? PROGRESS_STEPS : 0);
    return TRUE;
}

static gboolean drain(Ingest *ingest, TmPipeline *pipeline, GError **error) {
    const TmDelivery *delivery = NULL;
    for (TmPipelineState state;
         (state = tm_pipeline_next(pipeline, &delivery)) != TM_PIPELINE_IS_DONE;)
        if (!(state == TM_PIPELINE_DELIVERS ? take_delivery(ingest, delivery, error)
                                            : tm_writer_commit(ingest->writer, error)))
            return FALSE;
    return tm_writer_finish(ingest->writer, error);
}

static GArray *load_known_tables(TmStore *store, const char *verdicts_for, TmArena *arena,
                                 GError **error) {
    g_autoptr(GArray) tables = g_array_new(FALSE, FALSE, sizeof(TmTableFile));
    g_autoptr(TmQuery) query = tm_query(store, "ingest/table_files");
    tm_bind_string(query, ":verdicts_for", verdicts_for);
    while (tm_query_next(query)) {
        TmTableFile table = {tm_column_integer(query, 0),
                             tm_column_integer(query, 1),
                             tm_column_integer(query, 2),
                             tm_column_json(query, 3, arena),
                             0,
                             tm_column_integer(query, 4) != 0};
        g_array_append_val(tables, table);
    }
    return tm_query_finish(query, error) ? g_steal_pointer(&tables) : NULL;
}

/* Changing it has every file read again, and each run that now reads otherwise reported as a
 * contradiction. So it does not follow the program's version. */
#define READING_EDITION "0.1.0"

/* All that can make an unchanged file give other runs. */
static guint64 hash_options(const TmIngestOptions *options) {
    const TmReadOptions *read = &options->read;
    g_autofree char *words = g_strdup_printf(
        "%s %s %.17g %s %s %d %d %d", READING_EDITION, options->format ? options->format->name : "",
        read->pass_at, read->scorer ? read->scorer : "", read->batch ? read->batch : "",
        options->keep, read->decimal_mark, read->date_order);
    return tm_hash(tm_text(words), tm_json_hash(read->map));
}

static gboolean read_paths(TmStore *store, const TmSecretRules *secrets, const TmRules *rules,
                           Ingest *ingest, GError **error) {
    const TmIngestOptions *options = ingest->options;
    g_autoptr(TmCleaner) cleaner = tm_cleaner_new(secrets, rules);
    TmWriteOptions write = options->write;
    write.last_run_of_other_rules = ingest->last_run_of_other_rules;
    write.keeps_full_texts = options->keep == TM_KEEP_FULL;
    write.advice = "--replace overwrites it";
    write.overrides = tm_clean_json(cleaner, write.overrides);
    write.defaults = tm_clean_json(cleaner, write.defaults);
    g_autoptr(TmArena) arena = tm_arena_new();
    TmReadOptions read = options->read;
    read.verdicts_for = write.replace ? NULL : write.verdicts_for;
    g_autoptr(GArray) known_tables = load_known_tables(store, read.verdicts_for, arena, error);
    read.known_tables = ingest->known_tables = known_tables;
    TmWalkOptions walk = {.paths = options->paths,
                          .format = options->format,
                          .read = &read,
                          .options_hash = hash_options(options),
                          .read_all = write.replace || write.verdicts_for};
    g_autoptr(TmWalker) walker = known_tables ? tm_walker_new(store, &walk, error) : NULL;
    if (!walker) return FALSE;
    g_autoptr(TmWriter) writer = tm_writer_new(store, rules, &write);
    ingest->writer = writer;
    g_autoptr(TmPipeline) pipeline =
        tm_pipeline_new(walker, &read, secrets, rules, options->keep, options->jobs);
    g_autoptr(TmStreaming) streaming G_GNUC_UNUSED =
        tm_streaming_new(store, tm_pipeline_writer_waits, pipeline);
    return drain(ingest, pipeline, error);
}

static gboolean list_batches(TmStore *store, gint64 after_key, GPtrArray *names, GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, "ingest/new_batches");
    tm_bind_integer(query, ":run", after_key);
    while (tm_query_next(query)) g_ptr_array_add(names, g_strdup(tm_column_string(query, 0)));
    return tm_query_finish(query, error);
}

gboolean tm_ingest(TmStore *store, const TmConfig *settings, const TmIngestOptions *options,
                   TmIngested *ingested, GError **error) {
    *ingested = (TmIngested){.formats = g_array_new(FALSE, FALSE, sizeof(TmFormatTally)),
                             .batches = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(TmSecretRules) secrets = tm_secret_rules_new(settings, error);
    g_autoptr(TmRules) rules = secrets ? tm_rules_new(settings, error) : NULL;
    TmOtherRules others;
    if (!rules || !tm_note_rules(store, secrets, rules, &others, error)) return FALSE;
    if (others.in_force)
        options->warn("warning: the store was redacted and mined by other rules than today's; "
                      "`tracemine reindex` brings it up to date");
    g_autoptr(GHashTable) notes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Ingest ingest = {.options = options,
                     .ingested = ingested,
                     .notes = notes,
                     .last_run_of_other_rules = others.last_run};
    g_autoptr(TmQuery) last = tm_query(store, "ingest/last_run");
    gint64 last_key = 0;
    if (!tm_query_integer(last, &last_key, error)) return FALSE;
    TmJoinOptions join = {options->warn, options->progress, options->write.verdicts_for};
    TmJoined joined = {0};
    if (!read_paths(store, secrets, rules, &ingest, error) ||
        !tm_join_verdicts(store, rules, &join, &joined, error))
        return FALSE;
    ingested->joined_verdicts = joined.joined;
    ingested->standing_verdicts = joined.standing;
    ingested->losses += joined.unplaced;
    return list_batches(store, last_key, ingested->batches, error);
}
