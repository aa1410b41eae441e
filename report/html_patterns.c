/* Patterns, families and proposals, each with the runs behind it. */
#include "base/yaml.h"
#include "mine/evidence.h"
#include "report/html_data.h"

enum { EXAMPLES = 3, PATTERNS_WITH_EXAMPLES = 60 };

typedef struct {
    TmPage *page;
    TmRanking *past;            /* of the history; NULL if that is a single batch */
    GArray *examples[EXAMPLES]; /* of guint: every first example's run, every second's, and so on */
} Packer;

static void add_meetings(TmArena *arena, TmJson *packed, const TmMined *mined) {
    TmJson *runs = tm_json_add(arena, packed, "runs", TM_JSON_ARRAY);
    for (guint i = 0; i < mined->meetings->len; i++)
        tm_json_add_integer(arena, runs, NULL, tm_meeting_at(mined, i)->run);
    if (!mined->members) return;
    TmJson *members = tm_json_add(arena, packed, "members", TM_JSON_ARRAY);
    for (guint i = 0; i < mined->members->len; i++)
        tm_json_add_string(arena, members, NULL, ((const TmMined *)mined->members->pdata[i])->id);
}

static gboolean add_examples(Packer *packer, TmJson *packed, const TmMined *mined, GError **error) {
    const TmMorningInput *input = &packer->page->morning->input;
    TmArena *arena = packer->page->arena;
    g_autoptr(GArray) examples =
        tm_examples(input->store, input->set, mined, EXAMPLES, arena, error);
    if (!examples) return FALSE;
    TmJson *list = tm_json_add(arena, packed, "examples", TM_JSON_ARRAY);
    for (guint i = 0; i < examples->len; i++) {
        const TmExample *example = &g_array_index(examples, TmExample, i);
        guint run = example->run - tm_run_at(input->set, 0);
        TmJson *entry = tm_json_add(arena, list, NULL, TM_JSON_OBJECT);
        tm_json_add_integer(arena, entry, "run", run);
        tm_json_add_integer(arena, entry, "sequence", example->sequence);
        tm_json_add_string(arena, entry, "call", example->call ? example->call : example->check);
        tm_json_add_string(arena, entry, "quote", example->quote);
        g_array_append_val(packer->examples[i], run);
    }
    return TRUE;
}

static void add_history(const Packer *packer, TmJson *packed, const TmMined *mined) {
    TmArena *arena = packer->page->arena;
    const TmMined *past = packer->past ? tm_catalog_find_same(packer->past->catalog, mined) : NULL;
    if (!past) return;
    tm_json_add_string(arena, packed, "trend", tm_trend_name(past->trend));
    const TmPeriodCount *counts = tm_periods_tally(packer->past->batches, past, arena);
    TmJson *history = tm_json_add(arena, packed, "history", TM_JSON_ARRAY);
    for (guint i = 0; i < tm_periods_count(packer->past->batches); i++) {
        if (!counts[i].first || !counts[i].runs) continue;
        TmJson *entry = tm_json_add(arena, history, NULL, TM_JSON_OBJECT);
        tm_json_add_string(arena, entry, "batch", counts[i].first->cohort->batch);
        tm_json_add_integer(arena, entry, "runs", counts[i].runs);
        tm_json_add_integer(arena, entry, "met", counts[i].met);
    }
}

/* One entry for each row of the table with this name, which lists the first of `list`. */
static gboolean add_list(Packer *packer, const char *name, const GPtrArray *list, GError **error) {
    TmPage *page = packer->page;
    const TmTable *table = tm_result_table(page->morning->sections[TM_SECTION_MINE], name);
    TmJson *entries = tm_json_add(page->arena, page->root, name, TM_JSON_ARRAY);
    for (guint i = 0; i < table->rows->len; i++) {
        const TmMined *mined = list->pdata[i];
        TmJson *packed = tm_json_add(page->arena, entries, NULL, TM_JSON_OBJECT);
        add_meetings(page->arena, packed, mined);
        if (mined->members && mined->members->len == 1)
            continue; /* the page shows no such family */
        add_history(packer, packed, mined);
        if (i < PATTERNS_WITH_EXAMPLES && !add_examples(packer, packed, mined, error)) return FALSE;
    }
    return TRUE;
}

static gboolean add_drafts(Packer *packer, GError **error) {
    const TmMorning *morning = packer->page->morning;
    TmArena *arena = packer->page->arena;
    TmJson *drafts = tm_json_add(arena, packer->page->root, "drafts", TM_JSON_ARRAY);
    for (guint i = 0; i < morning->drafts->len; i++) {
        const TmDraft *draft = &g_array_index(morning->drafts, TmDraft, i);
        TmJson *packed = tm_json_add(arena, drafts, NULL, TM_JSON_OBJECT);
        g_autoptr(GString) yaml = g_string_new(NULL);
        tm_yaml_write(yaml, draft->body);
        tm_json_add_string(arena, packed, "id", draft->mined->id);
        tm_json_add_string(arena, packed, "slug", draft->slug);
        tm_json_add_string(arena, packed, "title", draft->mined->pattern.title);
        tm_json_add_string(arena, packed, "link", tm_link_names[draft->mined->link]);
        tm_json_add_integer(arena, packed, "cases", draft->mined->cases);
        tm_json_add_string(arena, packed, "change", draft->change);
        tm_json_add_string(arena, packed, "gain", draft->gain);
        tm_json_add_string(arena, packed, "yaml", tm_arena_strdup(arena, yaml->str));
        add_meetings(arena, packed, draft->mined);
        add_history(packer, packed, draft->mined);
        if (!add_examples(packer, packed, draft->mined, error)) return FALSE;
    }
    TmJson *fixes = tm_json_add(arena, packer->page->root, "fixes", TM_JSON_ARRAY);
    for (guint i = 0; i < morning->fix_count; i++)
        tm_json_add_integer(arena, fixes, NULL,
                            morning->fixes[i] - (const TmDraft *)morning->drafts->data);
    return TRUE;
}

static gboolean add_filed_proposals(const TmPage *page, GError **error) {
    static const TmColumn columns[] = {{"proposal_id", "proposal", TM_STYLE_TEXT, 0},
                                       {"slug", "failure pattern", TM_STYLE_TEXT, 0},
                                       {"status", NULL, TM_STYLE_TEXT, 0},
                                       {"pattern_id", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
                                       {"decided_ms", "decided", TM_STYLE_TIME, TM_IF_GIVEN},
                                       {"note", NULL, TM_STYLE_TEXT, TM_IF_GIVEN},
                                       {0}};
    g_autoptr(TmResult) result = tm_result_new();
    TmTable *table = tm_result_add_table(result, "proposals", NULL, columns);
    g_autoptr(TmQuery) query = tm_query(page->morning->input.store, "report/proposals");
    while (tm_query_next(query)) {
        tm_table_add_row(table);
        for (int i = 0; columns[i].name; i++)
            if (columns[i].style == TM_STYLE_TEXT)
                tm_table_put_text(table, columns[i].name, tm_column_string(query, i));
            else
                tm_table_put_integer(table, columns[i].name, tm_column_integer(query, i));
    }
    tm_page_add_result(page, "filed", result);
    return tm_query_finish(query, error);
}

gboolean tm_page_add_patterns(TmPage *page, const TmRunSet *history, GError **error) {
    const TmCatalog *catalog = page->morning->ranking->catalog;
    TmParts whole = tm_one_part(history);
    g_autofree guint *order = tm_order_batches(&whole, NULL);
    g_autoptr(TmPeriods) batches = tm_periods_of_cohorts(history, order);
    g_autoptr(TmRanking) past = NULL;
    if (tm_periods_count(batches) > 1 &&
        !(past = tm_rank(page->morning->input.store, history, error)))
        return FALSE;
    tm_json_add_integer(page->arena, page->root, "patternCount", catalog->patterns->len);
    Packer packer = {page, past, {0}};
    for (int i = 0; i < EXAMPLES; i++)
        packer.examples[i] = g_array_new(FALSE, FALSE, sizeof(guint));
    gboolean added = add_drafts(&packer, error) &&
                     add_list(&packer, "patterns", catalog->patterns, error) &&
                     add_list(&packer, "families", catalog->families, error);
    for (int i = 0; i < EXAMPLES; i++) {
        g_array_append_vals(page->wanted, packer.examples[i]->data, packer.examples[i]->len);
        g_array_unref(packer.examples[i]);
    }
    return added && add_filed_proposals(page, error);
}
