#include "base/error.h"
#include "cli/upkeep.h"

static gboolean add_preview(TmCall *call, const GArray *keys, TmPruneKind kind, GError **error) {
    static const TmColumn columns[] = {
        {"batch", NULL, TM_STYLE_TEXT, 0},      {"runs", NULL, TM_STYLE_NUMBER, 0},
        {"first_ms", "from", TM_STYLE_TIME, 0}, {"last_ms", "to", TM_STYLE_TIME, 0},
        {"events", NULL, TM_STYLE_NUMBER, 0},   {0}};
    g_autoptr(TmQuery) query = tm_prune_preview(call->store, keys, kind, error);
    if (!query) return FALSE;
    gboolean yes = tm_call_has(call, "yes"), any = tm_query_next(query);
    if (any)
        tm_result_say(
            call->result, TM_PART_HEADLINE, "%s %s:", yes ? "Removed" : "This would remove",
            kind == TM_PRUNE_RUNS ? "these runs for good"
                                  : "the texts of these runs; their outcomes and patterns stay");
    else if (keys->len)
        tm_result_say(call->result, TM_PART_HEADLINE, "Those runs have been pruned already.");
    TmTable *table = tm_result_add_table(call->result, "pruned", NULL, columns);
    for (gboolean more = any; more; more = tm_query_next(query)) {
        tm_table_add_row(table);
        tm_table_put_text(table, "batch", tm_column_string(query, 0));
        for (int i = 1; columns[i].name; i++)
            tm_table_put_integer(table, columns[i].name, tm_column_integer(query, i));
    }
    if (any && !yes)
        tm_result_say(call->result, TM_PART_SENTENCE, "Nothing was changed. Add --yes to do it.");
    return tm_query_finish(query, error);
}

static gboolean prune(TmCall *call, GError **error) {
    TmArena *arena = call->result->arena;
    TmPruneKind kind = tm_call_has(call, "runs") ? TM_PRUNE_RUNS : TM_PRUNE_TEXTS;
    gint64 before_ms = TM_UNKNOWN;
    if (!tm_call_time(call, "before", &before_ms, error)) return FALSE;
    if (before_ms != TM_UNKNOWN)
        tm_selection_add(&call->selection, arena, "where",
                         tm_arena_printf(arena, "date_ms < %" G_GINT64_FORMAT, before_ms), NULL);
    else if (kind == TM_PRUNE_TEXTS || tm_selection_is_everything(&call->selection))
        return tm_fail(
            error, TM_ERROR_USAGE,
            "say what is to go: --before DATE for old texts, or --runs with a selection such as --batch NAME");
    g_autoptr(GArray) keys = tm_call_select_keys(call, error);
    TmUpkeep upkeep = tm_call_upkeep(call);
    return keys && add_preview(call, keys, kind, error) &&
           (!tm_call_has(call, "yes") || tm_prune(&upkeep, keys, kind, error));
}

const TmCommand tm_command_prune = {
    .name = "prune",
    .flags = TM_WRITES_STORE | TM_SELECTS_RUNS,
    .summary = "Drop the texts of old runs, or remove runs for good",
    .description = "With --before, drops the messages, calls and outputs of older runs and keeps\n"
                   "their outcomes, totals and patterns, so that trends survive. With --runs,\n"
                   "removes the selected runs altogether. Without --yes it only shows what would\n"
                   "go. The file is then written anew, which needs room for a second copy.",
    .examples = "tracemine prune --before 2026-12-01\n"
                "tracemine prune --before 2026-12-01 --yes\n"
                "tracemine prune --runs --batch broken-night --yes",
    .options = (const TmOption[]){{"before", "DATE", "Only runs from before this date", 0},
                                  {"runs", NULL, "Remove whole runs, not only their texts", 0},
                                  {"yes", NULL, "Do it", 0},
                                  {0}},
    .run = prune};
