#include "ingest/ingest.h"

#include "base/error.h"
#include "cli/command.h"
#include "cli/terminal.h"

enum { MOST_JOBS = 8 }; /* more would only wait for the one writer */

static gboolean read_labels(TmCall *call, TmWriteOptions *write, GError **error) {
    static const char *const names[] = {"suite", "harness", "model", "batch", "category"};
    TmArena *arena = call->result->arena;
    TmJson *overrides = tm_json_new(arena, TM_JSON_OBJECT),
           *defaults = tm_json_new(arena, TM_JSON_OBJECT);
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        tm_json_add_string(arena, overrides, names[i], tm_call_text(call, names[i]));
    if (tm_call_has(call, "label") &&
        !tm_call_pairs(call, "label", tm_json_add(arena, overrides, "labels", TM_JSON_OBJECT),
                       error))
        return FALSE;
    TM_JSON_EACH (label, overrides)
        if (label->type == TM_JSON_STRING &&
            (!label->as.string.length || !g_utf8_validate(label->as.string.data, -1, NULL)))
            return tm_fail(error, TM_ERROR_USAGE, "--%s: the name is empty or not UTF-8",
                           label->key);
    gint64 date_ms = TM_UNKNOWN;
    if (!tm_call_time(call, "date", &date_ms, error)) return FALSE;
    tm_json_add_integer(arena, defaults, "date_ms", date_ms);
    write->overrides = overrides->count ? overrides : NULL;
    write->defaults = defaults->count ? defaults : NULL;
    return TRUE;
}

static gboolean read_options(TmCall *call, TmIngestOptions *options, GError **error) {
    const char *format = tm_call_text(call, "as");
    if (format && !(options->format = tm_format_named(format, error))) return FALSE;
    int keep = TM_KEEP_EXCERPTS, decimal = -1, order = -1;
    if (!tm_call_choice(call, "keep", &keep, error) ||
        !tm_call_choice(call, "decimal", &decimal, error) ||
        !tm_call_choice(call, "date-order", &order, error))
        return FALSE;
    options->keep = keep;
    TmJson *map = tm_json_new(call->result->arena, TM_JSON_OBJECT);
    options->read = (TmReadOptions){.pass_at = 1,
                                    .scorer = tm_call_text(call, "scorer"),
                                    .map = map,
                                    .decimal_mark = decimal < 0 ? 0 : ".,"[decimal],
                                    .date_order = TM_DAY_FIRST + order,
                                    .batch = tm_call_text(call, "batch")};
    options->write.replace = tm_call_has(call, "replace");
    options->write.verdicts_for = tm_call_text(call, "verdicts-for");
    gint64 jobs = MIN(g_get_num_processors(), MOST_JOBS);
    if (!tm_call_real(call, "pass-at", -G_MAXFLOAT, G_MAXFLOAT, &options->read.pass_at, error) ||
        !tm_call_pairs(call, "map", map, error) ||
        !tm_call_integer(call, "jobs", 1, 64, &jobs, error))
        return FALSE;
    options->jobs = jobs;
    return read_labels(call, &options->write, error);
}

static void add_table(TmResult *result, const TmIngested *ingested) {
    static const TmColumn columns[] = {{"format", NULL, TM_STYLE_TEXT, 0},
                                       {"files", NULL, TM_STYLE_NUMBER, 0},
                                       {"runs", NULL, TM_STYLE_NUMBER, 0},
                                       {"events", NULL, TM_STYLE_NUMBER, 0},
                                       {"redactions", NULL, TM_STYLE_NUMBER, 0},
                                       {"known_runs", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
                                       {"unchanged_files", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
                                       {0}};
    TmTable *table = tm_result_add_table(result, "ingested", NULL, columns);
    for (guint i = 0; i < ingested->formats->len; i++) {
        const TmFormatTally *row = &g_array_index(ingested->formats, TmFormatTally, i);
        tm_table_add_row(table);
        tm_table_put_text(table, "format", row->format);
        tm_table_put_integer(table, "files", row->tally.files);
        tm_table_put_integer(table, "runs", row->tally.runs);
        tm_table_put_integer(table, "events", row->tally.events);
        tm_table_put_integer(table, "redactions", row->tally.redactions);
        tm_table_put_integer(table, "known_runs", row->tally.known_runs);
        tm_table_put_integer(table, "unchanged_files", row->tally.unchanged_files);
    }
}

static void name_batches(TmResult *result, const GPtrArray *batches) {
    enum { MOST_NAMED = 3 };
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < batches->len && i < MOST_NAMED; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", (const char *)batches->pdata[i]);
    if (batches->len > MOST_NAMED)
        g_string_append_printf(names, " and %u more", batches->len - MOST_NAMED);
    if (batches->len)
        tm_result_say(result, TM_PART_SENTENCE, "%s: %s.", batches->len > 1 ? "Batches" : "Batch",
                      names->str);
}

static void describe(TmCall *call, const TmIngestOptions *options, const TmIngested *ingested) {
    TmResult *result = call->result;
    TmArena *arena = result->arena;
    TmTally all = {0};
    gboolean has_known_rows = FALSE;
    for (guint i = 0; i < ingested->formats->len; i++) {
        const TmTally *tally = &g_array_index(ingested->formats, TmFormatTally, i).tally;
        has_known_rows |=
            tally->known_runs && !tally->runs &&
            g_str_equal(g_array_index(ingested->formats, TmFormatTally, i).format, "table");
        all.runs += tally->runs - tally->verdicts;
        all.verdicts += tally->verdicts;
        all.known_runs += tally->known_runs;
        all.unchanged_files += tally->unchanged_files;
    }
    const char *runs = all.runs ? tm_format_count(arena, all.runs, "run") : "";
    const char *verdicts = all.verdicts ? tm_format_count(arena, all.verdicts, "verdict") : "";
    if (*runs || *verdicts)
        tm_result_say(result, TM_PART_HEADLINE, "Stored %s%s%s in %s.", runs,
                      *runs && *verdicts ? " and " : "", verdicts, call->store_path);
    else
        tm_result_say(result, TM_PART_HEADLINE, "%s",
                      !all.known_runs && !all.unchanged_files ? "No runs were found."
                      : ingested->losses                      ? "Nothing new was stored."
                                         : "Nothing new: the store has these runs already.");
    add_table(result, ingested);
    name_batches(result, ingested->batches);
    if (ingested->joined_verdicts)
        tm_result_say(result, TM_PART_SENTENCE, "Joined %s to the runs that they judge.",
                      tm_format_count(arena, ingested->joined_verdicts, "verdict"));
    if (all.verdicts && ingested->standing_verdicts)
        tm_result_say(result, TM_PART_SENTENCE,
                      "Standing as runs until their trajectories arrive: %s.",
                      tm_format_count(arena, ingested->standing_verdicts, "verdict"));
    if (ingested->skipped_files)
        tm_result_say(result, TM_PART_SENTENCE, "Skipped %s of no known format.",
                      tm_format_count(arena, ingested->skipped_files, "file"));
    if (ingested->losses)
        tm_result_say(result, TM_PART_SENTENCE, "Not all was read: see the %s on standard error.",
                      tm_format_count(arena, ingested->losses, "problem"));
    if ((all.known_runs || all.unchanged_files) &&
        (options->write.defaults || (options->write.overrides && !options->write.replace)))
        tm_result_say(
            result, TM_PART_SENTENCE,
            "Runs that were stored before keep their labels; `tracemine relabel` changes those.");
    if (*runs || *verdicts)
        tm_result_say(result, TM_PART_HINT,
                      "Next: `tracemine report`, or `stats`, `mine` and `compare A B`.");
    if (has_known_rows && !options->read.batch && !ingested->joined_verdicts)
        tm_result_say(result, TM_PART_HINT,
                      "If another job ended with the same rows, name it with --batch NAME.");
}

static gboolean ingest(TmCall *call, GError **error) {
    TmIngestOptions options = {
        .paths = (const char *const *)call->arguments, .warn = tm_warn, .progress = tm_progress};
    g_auto(TmIngested) ingested = {0};
    if (!read_options(call, &options, error) || !tm_call_open_store(call, TM_STORE_CREATE, error) ||
        !tm_ingest(call->store, call->settings, &options, &ingested, error))
        return FALSE;
    describe(call, &options, &ingested);
    if (ingested.losses) call->status = TM_EXIT_ERROR;
    return TRUE;
}

const TmCommand tm_command_ingest = {
    .name = "ingest",
    .arguments = "PATH...",
    .min_arguments = 1,
    .max_arguments = G_MAXUINT,
    .summary = "Read runs from files, folders and archives into the store",
    .description =
        "Reads runs into the store. A path is a file, a folder, an archive (gzip, zstd,\n"
        "zip, tar) or - for standard input, and each file's format is told from its\n"
        "content. Secrets are redacted first. Reading the same runs again adds nothing.\n"
        "A bad line is reported, the rest is kept, and the exit status is then 2.",
    .examples = "tracemine ingest jobs/2027-01-01\n"
                "tracemine ingest results.csv --harness rules-v2 --map case=Task\n"
                "tracemine ingest report.json --verdicts-for night-12",
    .options =
        (const TmOption[]){
            {"as", "FORMAT", "Read the named files as this format", 0},
            {"suite", "NAME", "The suite that the cases belong to", 0},
            {"harness", "NAME", "What was tested (default: the agent's name)", 0},
            {"model", "NAME", "The model", 0},
            {"batch", "NAME", "The night or job (default: the job's name, else its folder or file)",
             0},
            {"category", "NAME", "The category of the cases", 0},
            {"date", "DATE", "The date of runs that give no start time (default: now)", 0},
            {"label", "KEY=VALUE", "A label of your own; may be repeated", 0},
            {"verdicts-for", "BATCH", "The batch that these verdicts judge", 0},
            {"map", "FIELD=NAME",
             "Where a table or a home-grown payload has a field, such as case or verdict", 0},
            {"pass-at", "SCORE", "The least score that passes (default: 1)", 0},
            {"decimal", "point|comma", "The decimal mark of a table that does not show it", 0},
            {"date-order", "dmy|mdy", "How to read 01/02/2027 in a table that does not show it", 0},
            {"scorer", "NAME", "The scorer to use where there are several", 0},
            {"keep", "excerpts|full", "How much of long texts to keep (default: excerpts)", 0},
            {"replace", NULL, "Overwrite stored events that have other content", 0},
            {"jobs", "N", "Workers (default: one for each core, at most 8)", 'j'},
            {0}},
    .run = ingest};
