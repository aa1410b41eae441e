/* How a reader gets at its files, and how their faults are reported. */
#include "ingest/reader.h"

#include "base/error.h"

TmReader *tm_reader_new(TmSink *sink, const TmReadOptions *options) {
    TmReader *reader = g_new0(TmReader, 1);
    reader->sink = sink;
    reader->options = options;
    reader->records.parser = tm_json_parser_new();
    reader->file_arena = tm_arena_new();
    reader->arena = tm_arena_new();
    return reader;
}

void tm_reader_free(TmReader *reader) {
    if (!reader) return;
    tm_json_parser_free(reader->records.parser);
    tm_arena_free(reader->file_arena);
    tm_arena_free(reader->arena);
    g_free(reader);
}

static void report(TmReader *reader, const TmEntry *file, gint64 line, const GError *fault) {
    const char *path = file == reader->entry ? NULL : file->path;
    if (g_error_matches(fault, TM_ERROR, TM_ERROR_CUT_SHORT))
        reader->sink->problem(reader->sink, TM_PROBLEM_WARNING, path, line,
                              "the last line is cut short, and was left for the next time");
    else
        reader->sink->problem(reader->sink, TM_PROBLEM_LOSS, path, line, fault->message);
}

void tm_reader_problem(TmReader *reader, TmProblemLevel level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    reader->sink->problem(reader->sink, level, NULL, reader->records.line, cause);
}

const char *tm_reader_scorer_names(TmReader *reader, const TmJson *scores) {
    enum { LONGEST_NAME = 80 };
    g_autoptr(GString) names = g_string_new(NULL);
    TM_JSON_EACH (score, scores)
        g_string_append_printf(names, "%s%.*s", names->len ? ", " : "", LONGEST_NAME, score->key);
    return tm_arena_strdup(reader->arena, names->str);
}

void tm_reader_note_scorer(TmReader *reader, const TmJson *scores, const char *used) {
    if (!reader->options->scorer && scores->count > 1)
        tm_reader_problem(reader, TM_PROBLEM_NOTE,
                          "of the scorers %s, '%s' gives the verdict; --scorer NAME --replace "
                          "picks another",
                          tm_reader_scorer_names(reader, scores), used);
}

void tm_reader_read(TmReader *reader, const TmFormat *format, const TmEntry *entry, TmInput *input,
                    TmLayout layout) {
    reader->format = format;
    reader->entry = entry;
    reader->records =
        (TmRecords){.input = input, .parser = reader->records.parser, .layout = layout};
    reader->state = NULL;
    reader->table = (TmTableFile){0};
    tm_arena_reset(reader->file_arena);
    tm_emit_drop(reader);
    g_autoptr(GError) fault = NULL;
    format->read(reader, &fault);
    tm_emit_drop(reader);
    /* What a reader makes of an input that broke off is only the echo of that. */
    if (input && input->fault)
        report(reader, entry, input->line, input->fault);
    else if (fault)
        report(reader, entry, reader->records.line, fault);
}

const TmJson *tm_reader_next_in(TmReader *reader, TmRecords *records, const TmEntry *file) {
    for (;;) {
        GError *fault = NULL;
        const TmJson *record = tm_records_next(records, &fault);
        if (tm_json_is(record, TM_JSON_OBJECT)) return record;
        if (record) tm_fail(&fault, TM_ERROR_PARSE, "not a JSON object");
        GError *broken = records->input->fault;
        if (!fault) {
            if (broken && file != reader->entry) report(reader, file, records->input->line, broken);
            return NULL;
        }
        if (!broken || tm_input_held(records->input).length)
            report(reader, file, records->line, fault);
        g_error_free(fault);
    }
}

const TmJson *tm_reader_next(TmReader *reader) {
    return tm_reader_next_in(reader, &reader->records, reader->entry);
}

static TmInput *open_whole(TmReader *reader, const TmEntry *file) {
    if (!file || file->is_folder) return NULL;
    g_autoptr(GError) fault = NULL;
    g_autoptr(TmInput) input = tm_input_open(file, &fault);
    if (input) {
        tm_input_peek(input, file->size + 1); /* most end here, without room made for megabytes */
        tm_input_peek(input, G_MAXSIZE);
    }
    if (input && !input->fault) return g_steal_pointer(&input);
    report(reader, file, 0, input ? input->fault : fault);
    return NULL;
}

const TmJson *tm_reader_json(TmReader *reader, const TmEntry *file) {
    g_autoptr(TmInput) input = open_whole(reader, file);
    if (!input) return NULL;
    /* Not the reader's own parser, whose last record must stay valid. */
    TmText text = tm_input_held(input);
    const TmJson *document = tm_json_read(reader->arena, text);
    if (document) return document;
    g_autoptr(TmJsonParser) parser = tm_json_parser_new();
    TmRecords records = {.input = input, .parser = parser};
    g_autoptr(GError) fault = NULL;
    if (!tm_records_document(&records, &fault)) report(reader, file, records.line, fault);
    return NULL;
}

TmText tm_reader_text(TmReader *reader, const TmEntry *file) {
    g_autoptr(TmInput) input = open_whole(reader, file);
    if (!input) return tm_text(NULL);
    TmText text = tm_input_held(input);
    if (tm_text_is_utf8(text))
        return tm_text_of(tm_arena_copy(reader->arena, text.data, text.length), text.length);
    g_autofree char *valid = g_utf8_make_valid(text.data, (gssize)text.length);
    return tm_text(tm_arena_strdup(reader->arena, valid));
}
