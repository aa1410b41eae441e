#include "cli/upkeep.h"
#include "report/upkeep_tables.h"

static gboolean check_nights(TmCall *call, GError **error) {
    const char *required = tm_call_text(call, "require");
    gboolean whole = FALSE;
    if (!tm_add_missing_trials(call->result, call->store, required, &whole, error)) return FALSE;
    if (!required) return TRUE;
    g_auto(GStrv) batches = tm_select_values(call->store, &(TmSelection){0}, "batch", error);
    if (!batches) return FALSE;
    gboolean present = g_strv_contains((const char *const *)batches, required);
    if (present && whole) return TRUE;
    tm_warn("--require: the batch %s %s", required, present ? "lacks trials" : "has no run here");
    call->status = TM_EXIT_ERROR;
    return TRUE;
}

static gboolean merge(TmCall *call, GError **error) {
    static const TmColumn columns[] = {{"store", NULL, TM_STYLE_TEXT, 0},
                                       {"runs", "new runs", TM_STYLE_NUMBER, 0},
                                       {"verdicts", "new verdicts", TM_STYLE_NUMBER, 0},
                                       {"events", "new events", TM_STYLE_NUMBER, 0},
                                       {"known_runs", "known runs", TM_STYLE_NUMBER, 0},
                                       {"conflicts", NULL, TM_STYLE_NUMBER, 0},
                                       {"decisions", NULL, TM_STYLE_NUMBER, 0},
                                       {0}};
    TmUpkeep upkeep = tm_call_upkeep(call);
    tm_result_say(call->result, TM_PART_HEADLINE, "Merged into %s:", call->store_path);
    TmTable *table = tm_result_add_table(call->result, "merged", NULL, columns);
    for (char **path = call->arguments; *path; path++) {
        TmMerged merged = {0};
        g_autoptr(GError) unreadable = NULL;
        if (!tm_merge(&upkeep, *path, &merged, &unreadable, error)) return FALSE;
        if (unreadable || merged.conflicts) call->status = TM_EXIT_ERROR;
        if (unreadable) {
            tm_warn("%s", unreadable->message);
            continue;
        }
        tm_table_add_row(table);
        tm_table_put_text(table, "store", *path);
        tm_table_put_integer(table, "runs", merged.tally.runs - merged.tally.verdicts);
        tm_table_put_integer(table, "verdicts", merged.tally.verdicts);
        tm_table_put_integer(table, "events", merged.tally.events);
        tm_table_put_integer(table, "known_runs", merged.tally.known_runs);
        tm_table_put_integer(table, "conflicts", merged.conflicts);
        tm_table_put_integer(table, "decisions", merged.decisions);
    }
    if (!table->rows->len)
        tm_result_say(call->result, TM_PART_SENTENCE, "Nothing: no store could be read.");
    return check_nights(call, error);
}

const TmCommand tm_command_merge = {
    .name = "merge",
    .arguments = "STORE...",
    .min_arguments = 1,
    .max_arguments = G_MAXUINT,
    .flags = TM_CREATES_STORE,
    .summary = "Add other stores to this one, without duplicates",
    .description = "Adds the runs, verdicts, labels and proposals of other stores, which are only\n"
                   "read. Where an event contradicts one here, this store's is kept and the exit\n"
                   "status is 2. For a night that was run in shards, it names what is missing;\n"
                   "that is an error only with --require, as shards may be merged one by one.",
    .examples = "tracemine merge shard-*.db --require monday\n"
                "tracemine --db all.db merge laptop.db ci.db",
    .options =
        (const TmOption[]){
            {"require", "BATCH", "Exit with status 2 unless this night now has all its trials", 0},
            {0}},
    .run = merge};
