#include "cli/upkeep.h"

static gboolean reindex(TmCall *call, GError **error) {
    static const TmColumn columns[] = {{"runs", NULL, TM_STYLE_NUMBER, 0},
                                       {"redactions", "new redactions", TM_STYLE_NUMBER, 0},
                                       {"patterns", NULL, TM_STYLE_NUMBER, 0},
                                       {"renamed_patterns", "old ids kept", TM_STYLE_NUMBER, 0},
                                       {0}};
    TmUpkeep upkeep = tm_call_upkeep(call);
    TmReindexed done;
    if (!tm_reindex(&upkeep, &done, error)) return FALSE;
    tm_result_say(call->result, TM_PART_HEADLINE, "%s follows today's rules.", call->store_path);
    TmTable *table = tm_result_add_table(call->result, "reindexed", NULL, columns);
    tm_table_add_row(table);
    tm_table_put_integer(table, "runs", done.runs);
    tm_table_put_integer(table, "redactions", done.redactions);
    tm_table_put_integer(table, "patterns", done.patterns);
    tm_table_put_integer(table, "renamed_patterns", done.renamed_patterns);
    return TRUE;
}

const TmCommand tm_command_reindex = {
    .name = "reindex",
    .flags = TM_WRITES_STORE,
    .summary = "Apply today's redaction and fingerprint rules to what is stored",
    .description = "Redacts all that is stored by today's rules, leaving none of the old bytes in\n"
                   "the file, and finds patterns and classes anew. Labels and proposals stay\n"
                   "attached, and a pattern's old id still finds it. Run it after an upgrade or a\n"
                   "change to the rules in tracemine.yaml. Pruned runs keep their patterns.",
    .examples = "tracemine reindex\ntracemine reindex --config team/tracemine.yaml",
    .run = reindex};
