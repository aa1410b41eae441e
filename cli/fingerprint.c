#include "mine/fingerprint.h"

#include "base/error.h"
#include "base/pattern.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "ingest/records.h"
#include "ingest/redact.h"

#include <unistd.h>

static const TmColumn columns[] = {
    {.name = "id"},
    {.name = "fingerprint", .flags = TM_NEVER_CUT},
    {.name = "title", .flags = TM_WRAPPED},
    {.name = "family", .flags = TM_FOR_SCRIPTS},
    {.name = "rule", .flags = TM_IF_ROOM},
    {.name = "subject", .flags = TM_FOR_SCRIPTS},
    {.name = "class", .flags = TM_FOR_SCRIPTS},
    {.name = "evidence", .flags = TM_IF_ROOM},
    {0},
};

typedef struct {
    TmCall *call;
    const TmFingerprintRules *rules;
    TmRedactor *redactor;
    TmArena *arena; /* of one record */
    TmTable *table; /* NULL while JSON Lines are streamed */
    GString *line;
} Job;

static void add_or_null(TmArena *arena, TmJson *row, const char *key, const char *text) {
    if (text)
        tm_json_add_string(arena, row, key, text);
    else
        tm_json_add(arena, row, key, TM_JSON_NULL);
}

static const TmJson *describe(const Job *job, const TmJson *id, TmText text, gint64 exit_code) {
    static const char *const evidence_names[] = {"none", "likely", "certain"};
    TmArena *arena = job->arena;
    TmFingerprint found;
    tm_fingerprint(job->rules, tm_redact(job->redactor, text), exit_code, arena, &found);
    TmJson *row = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_node(arena, row, "id", id);
    add_or_null(arena, row, "fingerprint",
                tm_pattern_id(arena, tm_pattern_key(TM_PATTERN_ERROR, found.hash)));
    add_or_null(arena, row, "title", found.title);
    add_or_null(arena, row, "family", found.family);
    add_or_null(arena, row, "rule", found.rule);
    add_or_null(arena, row, "subject", found.subject);
    add_or_null(arena, row, "class", found.class);
    add_or_null(arena, row, "evidence", evidence_names[found.evidence]);
    return row;
}

static gboolean put_row(const Job *job, const TmJson *row, GError **error) {
    if (job->table) {
        tm_table_add_row(job->table);
        TM_JSON_EACH (cell, row)
            if (cell->type != TM_JSON_NULL) tm_table_put(job->table, cell->key, cell);
        return TRUE;
    }
    g_string_truncate(job->line, 0);
    tm_json_write(job->line, row);
    g_string_append_c(job->line, '\n');
    return tm_print(tm_text_in(job->line), error);
}

static const char *fault_of(const TmJson *record) {
    if (!tm_json_is(record, TM_JSON_OBJECT)) return "not an object with \"id\" and \"text\"";
    if (!tm_json_text(record, "text").data) return "\"text\" is missing or is not a string";
    if (tm_json_get(record, "exit_code") && tm_json_integer(record, "exit_code") == TM_UNKNOWN)
        return "\"exit_code\" is not a whole number";
    return NULL;
}

static gboolean read_records(const Job *job, TmInput *input, const char *name, GError **error) {
    g_autoptr(TmJsonParser) parser = tm_json_parser_new();
    TmRecords records = {.input = input, .parser = parser};
    for (;;) {
        g_autoptr(GError) bad = NULL;
        const TmJson *record = tm_records_next(&records, &bad);
        if (!record && !bad) return TRUE;
        const char *fault = bad ? bad->message : fault_of(record);
        if (fault) {
            tm_warn("%s:%" G_GINT64_FORMAT ": %s", name, records.line, fault);
            job->call->status = TM_EXIT_ERROR;
            continue;
        }
        tm_arena_reset(job->arena);
        const TmJson *id = tm_json_get(record, "id");
        const TmJson line = {.type = TM_JSON_INTEGER, .as.integer = records.line};
        const TmJson *row = describe(job, id ? id : &line, tm_json_text(record, "text"),
                                     tm_json_integer(record, "exit_code"));
        if (!put_row(job, row, error)) return FALSE;
    }
}

static gboolean read_output(const Job *job, TmInput *input, const char *name, GError **error) {
    TmText raw = tm_input_rest(input);
    if (input->fault) return TRUE;
    g_autofree char *text = g_utf8_make_valid(raw.data, (gssize)raw.length);
    g_autofree char *shown = g_utf8_make_valid(name, -1);
    const TmJson id = {.type = TM_JSON_STRING, .as.string = tm_text(shown)};
    tm_arena_reset(job->arena);
    return put_row(job, describe(job, &id, tm_text(text), TM_UNKNOWN), error);
}

static TmInput *open_input(const char *path, GError **error) {
    if (g_str_equal(path, "-")) return tm_input_new(tm_source_from_descriptor(STDIN_FILENO));
    g_autoptr(TmEntry) entry = tm_entry_new(path, error);
    return entry ? tm_input_open(entry, error) : NULL;
}

static gboolean read_path(const Job *job, const char *path, GError **error) {
    g_autoptr(TmInput) input = open_input(path, error);
    if (!input) return FALSE;
    const char *name = g_str_equal(path, "-") ? "stdin" : path;
    gboolean printed = tm_call_has(job->call, "text") ? read_output(job, input, name, error)
                                                      : read_records(job, input, name, error);
    if (!printed || !input->fault) return printed;
    g_propagate_prefixed_error(error, g_steal_pointer(&input->fault), "%s: ", name);
    return FALSE;
}

static gboolean run(TmCall *call, GError **error) {
    g_autoptr(TmFingerprintRules) rules = tm_fingerprint_rules_new(call->settings, error);
    if (!rules) return FALSE;
    g_autoptr(TmSecretRules) secrets = tm_secret_rules_new(call->settings, error);
    if (!secrets) return FALSE;
    g_autoptr(TmRedactor) redactor = tm_redactor_new(secrets);
    g_autoptr(TmArena) arena = tm_arena_new();
    g_autoptr(GString) line = g_string_new(NULL);
    Job job = {call, rules, redactor, arena, NULL, line};
    if (tm_call_has(call, "format"))
        job.table = tm_result_add_table(call->result, "fingerprints", NULL, columns);
    if (!call->argument_count && !read_path(&job, "-", error)) return FALSE;
    for (char **path = call->arguments; *path; path++)
        if (!read_path(&job, *path, error)) return FALSE;
    if (job.table && !job.table->rows->len)
        tm_result_say(call->result, TM_PART_HINT,
                      "No texts. Give one {\"id\", \"text\"} a line, or a plain log with --text.");
    return TRUE;
}

const TmCommand tm_command_fingerprint = {
    .name = "fingerprint",
    .arguments = "[FILE...]",
    .max_arguments = G_MAXUINT,
    .flags = TM_PRINTS_ITSELF,
    .summary = "Name the root error of each output",
    .description =
        "Reads JSON Lines with \"id\", \"text\" and, if known, \"exit_code\", from files or\n"
        "standard input. Prints one JSON line for each, or a table with --format.\n"
        "Outputs with the same cause get the same fingerprint, which is the pattern_id\n"
        "that they would have as errors in a store. Texts are redacted first.",
    .examples = "tracemine fingerprint failures.jsonl\n"
                "make 2>&1 | tracemine fingerprint --text\n"
                "tracemine fingerprint --text logs/*.log --format table",
    .options = (const TmOption[]){{"text", NULL, "Take each file as one plain output", 0}, {0}},
    .run = run,
};
