#include "report/folder.h"

#include "base/error.h"
#include "base/time.h"
#include "base/yaml.h"
#include "mine/population.h"
#include "report/folder_parts.h"

enum { LONGEST_NAME = 80 };

typedef struct {
    TmStore *store;
    const char *folder;
    const char *batch;
    GString *text; /* of the file at hand */
    GString *history;
    TmInsights *insights;
} Writer;

/* Writes the text at hand, and empties it. */
static gboolean save(Writer *writer, const char *folder, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (tm_store_is_at(writer->store, path))
        return tm_fail(error, TM_ERROR_USAGE, "%s is the store itself", path);
    if (!g_file_set_contents_full(path, writer->text->str, (gssize)writer->text->len,
                                  G_FILE_SET_CONTENTS_NONE, 0666, error))
        return FALSE;
    g_string_truncate(writer->text, 0);
    return TRUE;
}

/* An id is anybody's text. One that is no plain name gets a hash, so that two never meet. */
static const char *as_file_name(TmArena *arena, const char *id) {
    char *name = tm_arena_copy(arena, id, MIN(strlen(id), LONGEST_NAME));
    g_strcanon(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-", '_');
    if (*name == '.' || *name == '-') *name = '_';
    if (*name && g_str_equal(name, id)) return name;
    return tm_arena_printf(arena, "%s-%016" G_GINT64_MODIFIER "x", name, tm_hash(tm_text(id), 0));
}

static void add_history(GString *out, const TmRun *run, const TmDossier *dossier,
                        const char *place) {
    TmArena *arena = dossier->arena;
    g_autofree char *date = tm_time_format(run->date_ms, "%FT%TZ");
    const char *texts[][2] = {{"run_id", dossier->run_id},
                              {"date", date},
                              {"batch", run->cohort->batch},
                              {"question", run->eval_case->case_id},
                              {"case_version", run->eval_case->case_version},
                              {"harness", run->cohort->harness},
                              {"workflow_rev", run->cohort->workflow_rev},
                              {"model", run->cohort->model},
                              {"folder", place},
                              {"result", tm_outcome_names[run->outcome]}};
    TmJson *list = tm_json_new(arena, TM_JSON_ARRAY);
    TmJson *entry = tm_json_add(arena, list, NULL, TM_JSON_OBJECT);
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        tm_add_text_or_null(arena, entry, texts[i][0], texts[i][1]);
    tm_add_exam_scores(arena, entry, run);
    tm_json_add_integer(arena, entry, "trial", run->trial);
    tm_yaml_write(out, list);
}

static gboolean write_run(Writer *writer, const TmRun *run, GError **error) {
    static const struct {
        const char *name;
        void (*write)(GString *out, const TmRun *run, const TmDossier *dossier);
    } files[] = {{"transcript.jsonl", tm_write_events},
                 {"transcript.for-judge.txt", tm_write_judged_text},
                 {"score.yaml", tm_write_score},
                 {"review.md", tm_write_review}};
    g_autoptr(TmDossier) dossier = tm_dossier_load(writer->store, run->key, error);
    if (!dossier) return FALSE;
    TmArena *arena = dossier->arena;
    const char *case_id = run->eval_case->case_id;
    g_autofree char *place =
        g_build_filename("runs", as_file_name(arena, case_id ? case_id : "no-case"),
                         as_file_name(arena, dossier->run_id), NULL);
    g_autofree char *folder = g_build_filename(writer->folder, place, NULL);
    if (g_mkdir_with_parents(folder, 0777) != 0) return tm_fail_errno(error, folder);
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        files[i].write(writer->text, run, dossier);
        if (!save(writer, folder, files[i].name, error)) return FALSE;
    }
    add_history(writer->history, run, dossier, place);
    if (!g_strcmp0(run->cohort->batch, writer->batch))
        tm_insights_add(writer->insights, run, dossier);
    return TRUE;
}

static gboolean write_batch(Writer *writer, const TmRunSet *set, GError **error) {
    g_autoptr(TmArena) arena = tm_arena_new();
    TmRunList all = tm_run_list(arena, set, 0, set->runs->len), batch = {all.runs, 0};
    for (guint i = 0; i < all.count; i++)
        if (!g_strcmp0(all.runs[i]->cohort->batch, writer->batch))
            batch.runs[batch.count++] = all.runs[i];
    g_autoptr(GString) figures = g_string_new(NULL);
    if (!tm_write_latest(writer->text, figures, set, batch, error) ||
        !save(writer, writer->folder, "latest.md", error))
        return FALSE;
    g_string_assign(writer->text, figures->str);
    if (!save(writer, writer->folder, "latest-stats.yaml", error)) return FALSE;
    g_string_assign(writer->text, writer->history->str);
    if (!save(writer, writer->folder, "score-history.yaml", error)) return FALSE;
    tm_write_insights(writer->text, writer->insights, writer->batch);
    return save(writer, writer->folder, "batch-insights.md", error);
}

static int oldest_first(const void *left, const void *right) {
    const TmRun *a = *(TmRun *const *)left, *b = *(TmRun *const *)right;
    return (a->date_ms > b->date_ms) - (a->date_ms < b->date_ms);
}

gboolean tm_folder_write(TmStore *store, const TmRunSet *set, const char *folder,
                         const char **batch, GError **error) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (guint i = 0; i < set->runs->len; i++) g_ptr_array_add(runs, (void *)tm_run_at(set, i));
    g_ptr_array_sort(runs, oldest_first);
    *batch = tm_latest_cohort(set, NULL)->batch;
    g_autoptr(GString) text = g_string_new(NULL), history = g_string_new(NULL);
    g_autoptr(TmInsights) insights = tm_insights_new();
    Writer writer = {store, folder, *batch, text, history, insights};
    for (guint i = 0; i < runs->len; i++)
        if (!write_run(&writer, runs->pdata[i], error)) return FALSE;
    return write_batch(&writer, set, error);
}
