#include "cli/upkeep.h"

static gboolean add_missing(TmCall *call, GError **error) {
    static const TmColumn columns[] = {
        {"batch", NULL, TM_STYLE_TEXT, 0},
        {"shards", NULL, TM_STYLE_NUMBER, 0},
        {"missing_shards", "missing shards", TM_STYLE_TEXT, TM_WRAPPED},
        {"planned_runs", "planned trials", TM_STYLE_NUMBER, 0},
        {"missing_runs", "missing trials", TM_STYLE_NUMBER, 0},
        {0}};
    TmTable *table =
        tm_result_add_table(call->result, "missing", "Nights that are not whole", columns);
    g_autoptr(TmQuery) query = tm_query(call->store, "upkeep/shards");
    while (tm_query_next(query)) {
        tm_table_add_row(table);
        tm_table_put_text(table, "batch", tm_column_string(query, 0));
        tm_table_put_integer(table, "shards", tm_column_integer(query, 1));
        tm_table_put_text(table, "missing_shards", tm_column_string(query, 2));
        tm_table_put_integer(table, "planned_runs", tm_column_integer(query, 3));
        tm_table_put_integer(table, "missing_runs",
                             tm_column_integer(query, 3) - tm_column_integer(query, 4));
    }
    if (table->rows->len)
        tm_result_say(call->result, TM_PART_HINT,
                      "Run those shards again with --resume, and merge their stores again.");
    return tm_query_finish(query, error);
}

static gboolean merge(TmCall *call, GError **error) {
    static const TmColumn columns[] = {{"store", NULL, TM_STYLE_TEXT, 0},
                                       {"runs", "new runs", TM_STYLE_NUMBER, 0},
                                       {"verdicts", "new verdicts", TM_STYLE_NUMBER, 0},
                                       {"events", "new events", TM_STYLE_NUMBER, 0},
                                       {"known_runs", "known runs", TM_STYLE_NUMBER, 0},
                                       {"conflicts", NULL, TM_STYLE_NUMBER, 0},
                                       {0}};
    TmUpkeep upkeep = tm_call_upkeep(call);
    tm_result_say(call->result, TM_PART_HEADLINE, "Merged into %s:", call->store_path);
    TmTable *table = tm_result_add_table(call->result, "merged", NULL, columns);
    for (char **path = call->arguments; *path; path++) {
        TmTally tally = {0};
        gint64 conflicts = 0;
        g_autoptr(GError) unreadable = NULL;
        if (!tm_merge(&upkeep, *path, &tally, &conflicts, &unreadable, error)) return FALSE;
        if (unreadable || conflicts) call->status = TM_EXIT_ERROR;
        if (unreadable) {
            tm_warn("%s", unreadable->message);
            continue;
        }
        tm_table_add_row(table);
        tm_table_put_text(table, "store", *path);
        tm_table_put_integer(table, "runs", tally.runs - tally.verdicts);
        tm_table_put_integer(table, "verdicts", tally.verdicts);
        tm_table_put_integer(table, "events", tally.events);
        tm_table_put_integer(table, "known_runs", tally.known_runs);
        tm_table_put_integer(table, "conflicts", conflicts);
    }
    return add_missing(call, error);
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
                   "status is 2. For a night that was run in shards, it names what is missing.",
    .examples = "tracemine merge shard-*.db\ntracemine --db all.db merge laptop.db ci.db",
    .run = merge};
