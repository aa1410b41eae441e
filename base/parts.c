/* How many runs a case has is known only at the end. So runs are first written to one file as they
 * come, and then dealt into a file for each part. Cohorts and cases stay where they are in memory,
 * which lets a run be written as it is. */
#include "base/parts.h"

#include "base/error.h"
#include "base/json_parse.h"

#include <stdio.h>
#include <unistd.h>

/* A process may have 1,024 files open, and packing whole cases can double the number of parts. */
enum { MOST_FULL_PARTS = 200 };

typedef struct {
    TmRun run;
    gsize detail_length; /* of the text that follows */
} Record;

typedef struct TmSpool {
    TmRunSet *set;
    TmArena *lasting;  /* the cohorts and cases, once the set's arena serves one part */
    GArray *case_runs; /* of guint, by the case's number */
    GPtrArray *files;  /* of FILE: all runs in one, and after closing one for each part */
    GString *detail;   /* of the record that was read last */
    guint loaded;
    TmAmend amend;
    const void *amend_data;
    GError *fault; /* the first, after which nothing is read or written */
} Spool;

static void close_file(void *file) {
    if (file) fclose(file);
}

static void note_fault(Spool *spool) {
    if (!spool->fault) tm_fail_errno(&spool->fault, g_get_tmp_dir());
}

static gboolean check(const Spool *spool, GError **error) {
    return !spool->fault ||
           tm_fail(error, TM_ERROR_IO,
                   "so many runs need temporary files: %s; set TMPDIR, or select fewer",
                   spool->fault->message);
}

static void add_file(Spool *spool) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "tracemine-XXXXXX", NULL);
    int descriptor = g_mkstemp(path);
    FILE *file = descriptor < 0 || unlink(path) ? NULL : fdopen(descriptor, "w+");
    if (!file) note_fault(spool);
    g_ptr_array_add(spool->files, file);
}

static void write_record(Spool *spool, FILE *file, const TmRun *run, TmText detail) {
    if (spool->fault) return;
    Record record = {*run, detail.length};
    if (!fwrite_unlocked(&record, sizeof record, 1, file) ||
        (detail.length && !fwrite_unlocked(detail.data, detail.length, 1, file)))
        note_fault(spool);
}

/* Seeking writes what is buffered, so a full disk shows here at the latest. */
static void start_reading(Spool *spool, FILE *file) {
    if (!spool->fault && fseek(file, 0, SEEK_SET)) note_fault(spool);
}

static gboolean read_record(Spool *spool, FILE *file, Record *record) {
    if (spool->fault) return FALSE;
    if (fread_unlocked(record, sizeof *record, 1, file)) {
        gsize length = record->detail_length;
        char *text = g_string_set_size(spool->detail, length)->str;
        if (!length || fread_unlocked(text, length, 1, file)) return TRUE;
    }
    if (ferror(file)) note_fault(spool);
    return FALSE;
}

TmParts *tm_parts_new(TmRunSet *set, guint most_runs) {
    Spool *spool = g_new(Spool, 1);
    *spool = (Spool){.set = set,
                     .case_runs = g_array_new(FALSE, TRUE, sizeof(guint)),
                     .files = g_ptr_array_new_with_free_func(close_file),
                     .detail = g_string_new(NULL)};
    return g_memdup2(&(TmParts){.set = set, .count = 1, .most_runs = most_runs, .spool = spool},
                     sizeof(TmParts));
}

void tm_parts_free(TmParts *parts) {
    if (!parts) return;
    Spool *spool = parts->spool;
    tm_run_set_free(spool->set);
    tm_arena_free(spool->lasting);
    g_array_unref(spool->case_runs);
    g_ptr_array_unref(spool->files);
    g_string_free(spool->detail, TRUE);
    g_clear_error(&spool->fault);
    g_free(spool);
    g_free(parts);
}

static void count_run(TmParts *parts, const TmRun *run) {
    GArray *case_runs = parts->spool->case_runs;
    if (case_runs->len < parts->set->case_count)
        g_array_set_size(case_runs, parts->set->case_count);
    g_array_index(case_runs, guint, run->eval_case->number) += run->eval_case->case_id != NULL;
}

void tm_parts_spill(TmParts *parts, const TmRun *run, TmText detail) {
    if (!parts->run_count++) add_file(parts->spool);
    count_run(parts, run);
    write_record(parts->spool, parts->spool->files->pdata[0], run, detail);
}

/* Turns each case's count of runs into the number of its part, and makes the parts' files. */
static void plan_parts(Spool *spool, guint most_runs) {
    add_file(spool);
    for (guint number = 0, filled = 0; number < spool->case_runs->len; number++) {
        guint *entry = &g_array_index(spool->case_runs, guint, number);
        if (filled && filled + *entry > most_runs) add_file(spool), filled = 0;
        filled += *entry;
        *entry = spool->files->len - 1;
    }
}

static void deal(Spool *spool, const TmRun *run, TmText detail) {
    guint part = run->eval_case->case_id
                     ? g_array_index(spool->case_runs, guint, run->eval_case->number)
                     : spool->files->len - 1;
    write_record(spool, spool->files->pdata[part], run, detail);
}

gboolean tm_parts_close(TmParts *parts, GError **error) {
    Spool *spool = parts->spool;
    TmRunSet *set = spool->set;
    parts->run_count += set->runs->len;
    if (!spool->files->len) return TRUE;
    FILE *later = g_ptr_array_steal_index(spool->files, 0);
    for (guint i = 0; i < set->runs->len; i++) count_run(parts, tm_run_at(set, i));
    plan_parts(spool, MAX(parts->most_runs, parts->run_count / MOST_FULL_PARTS));
    for (guint i = 0; i < set->runs->len; i++) deal(spool, tm_run_at(set, i), tm_text(NULL));
    start_reading(spool, later);
    for (Record record; read_record(spool, later, &record);)
        deal(spool, &record.run, tm_text_in(spool->detail));
    close_file(later);
    spool->lasting = set->arena;
    set->arena = tm_arena_new();
    parts->count = spool->loaded = spool->files->len;
    return tm_parts_load(parts, 0, error);
}

gboolean tm_parts_load(const TmParts *parts, guint part, GError **error) {
    Spool *spool = parts->spool;
    if (!spool || spool->loaded == part) return TRUE;
    TmRunSet *set = spool->set;
    spool->loaded = part;
    tm_arena_reset(set->arena);
    g_array_set_size(set->runs, 0);
    start_reading(spool, spool->files->pdata[part]);
    for (Record record; read_record(spool, spool->files->pdata[part], &record);) {
        if (record.detail_length)
            record.run.detail = tm_json_read(set->arena, tm_text_in(spool->detail));
        g_array_append_val(set->runs, record.run);
    }
    return check(spool, error) && (!spool->amend || spool->amend(spool->amend_data, set, error));
}

const TmRun *tm_copy_run(TmArena *arena, const TmRun *run) {
    TmRun *copy = tm_arena_alloc(arena, sizeof *copy);
    *copy = *run;
    copy->detail = NULL;
    return copy;
}

gboolean tm_parts_amend(TmParts *parts, TmAmend amend, const void *data, GError **error) {
    parts->spool->amend = amend;
    parts->spool->amend_data = data;
    return amend(data, parts->spool->set, error);
}
