/* Inspect AI's logs: one JSON document, or an .eval zip with a member for each sample and epoch.
 * Either way one sample is in memory at a time. */
#include "ingest/readers/inspect.h"

#include "base/error.h"
#include "ingest/archive.h"
#include "ingest/readers/look_ahead.h"

static gboolean is_header(const char *member) {
    return g_str_equal(member, "_journal/start.json") || g_str_equal(member, "header.json");
}

static gboolean recognises(const TmProbe *probe) {
    enum { FIRST_NAME_AT = 30 };
    TmText head = probe->head;
    if (tm_is_zip(head) && head.length > FIRST_NAME_AT)
        return g_str_has_suffix(probe->entry->name, ".eval") ||
               tm_text_starts(tm_text_of(head.data + FIRST_NAME_AT, head.length - FIRST_NAME_AT),
                              "_journal/start.json");
    const TmJson *eval = tm_json_get(probe->first, "eval");
    const TmJson *sample = tm_json_get(probe->first, "samples.0");
    return probe->layout != TM_LAYOUT_ARRAY &&
           ((tm_json_string(eval, "task") && tm_json_any(eval, "created", "run_id", "task_id")) ||
            (tm_json_has(sample, "epoch") && tm_json_has(sample, "target") &&
             tm_json_has(sample, "messages")));
}

static const TmJson *parse_member(TmReader *reader, TmArchive *archive, const char *name) {
    g_autoptr(TmInput) input = tm_input_new(tm_archive_member(archive));
    TmRecords records = {.input = input, .parser = reader->records.parser};
    g_autoptr(GError) fault = NULL;
    const TmJson *document = tm_records_document(&records, &fault);
    if (input->fault || fault)
        tm_reader_problem(reader, TM_PROBLEM_LOSS, "%s: %s", name,
                          (input->fault ? input->fault : fault)->message);
    return input->fault ? NULL : document;
}

/* Inspect writes a header first. A log that was zipped again may have it anywhere. */
static const TmJson *find_header(TmReader *reader) {
    g_autoptr(TmInput) input = tm_open_again(reader->entry);
    g_autoptr(TmArchive) archive = input ? tm_archive_open(reader->entry, input, NULL) : NULL;
    const char *name = NULL;
    for (gint64 size = 0; archive && tm_archive_next(archive, &name, &size, NULL);)
        if (is_header(name))
            return tm_json_copy(reader->file_arena, parse_member(reader, archive, name));
    return NULL;
}

static gboolean read_zip(TmReader *reader, TmInspectLog *log, GError **error) {
    g_autoptr(TmArchive) archive = tm_archive_open(reader->entry, reader->records.input, error);
    if (!archive) return FALSE;
    /* A sample that is logged again is added under the same name, and the last one counts. */
    g_autoptr(GHashTable) versions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GError) fault = NULL;
    const char *name = NULL;
    for (gint64 size = 0; tm_archive_next(archive, &name, &size, &fault);) {
        if (!log->header && is_header(name))
            log->header = tm_json_copy(reader->file_arena, parse_member(reader, archive, name));
        if (!g_str_has_prefix(name, "samples/") || !g_str_has_suffix(name, ".json")) continue;
        if (!log->header && !(log->header = find_header(reader))) break;
        log->has_samples = TRUE;
        reader->head.rank = GPOINTER_TO_INT(g_hash_table_lookup(versions, name));
        g_hash_table_insert(versions, g_strdup(name), GINT_TO_POINTER(reader->head.rank + 1));
        const TmJson *sample = parse_member(reader, archive, name);
        if (sample && !tm_inspect_emit_sample(reader, log, sample, error)) return FALSE;
    }
    if (fault) return g_propagate_error(error, g_steal_pointer(&fault)), FALSE;
    return log->header || tm_fail(error, TM_ERROR_PARSE,
                                  "it has no header.json or _journal/start.json that can be read");
}

static gboolean read_document(TmReader *reader, TmInspectLog *log, GError **error) {
    log->header = tm_records_enter(&reader->records, "samples", reader->file_arena, error);
    if (!log->header) return FALSE;
    if (!tm_json_has(log->header, "eval") &&
        !tm_json_has(log->header = tm_skim_document(reader, "samples"), "eval"))
        return tm_fail(error, TM_ERROR_PARSE,
                       "no `eval` names the task; on a stream it must come before `samples`");
    for (const TmJson *sample; (sample = tm_reader_next(reader));) {
        log->has_samples = TRUE;
        if (!tm_inspect_emit_sample(reader, log, sample, error)) return FALSE;
    }
    return tm_records_leave(&reader->records, reader->file_arena, error);
}

static gboolean read_log(TmReader *reader, GError **error) {
    TmInspectLog log = {0};
    gboolean zipped = tm_is_zip(tm_input_peek(reader->records.input, strlen("PK\3\4")));
    if (!(zipped ? read_zip : read_document)(reader, &log, error)) return FALSE;
    reader->records.line = 0;
    if (!log.has_samples)
        tm_reader_problem(reader, TM_PROBLEM_WARNING,
                          "this log has no samples: it ended before any did, or was written with "
                          "--no-log-samples");
    return TRUE;
}

const TmFormat tm_format_inspect = {.name = "inspect",
                                    .summary = "Inspect AI's logs, .eval and .json",
                                    .recognises = recognises,
                                    .read = read_log};
