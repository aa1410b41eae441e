#include "report/coverage.h"
#include "report/folder_parts.h"

const char *const tm_improvement_tags[TM_TAGS + 1] = {"[workflow]", "[eval]", "[capability]", ""};

guint tm_improvement_tag(const char **words) {
    guint tag = 0;
    while (!g_str_has_prefix(*words, tm_improvement_tags[tag])) tag++;
    *words += strlen(tm_improvement_tags[tag]);
    *words += strspn(*words, " ");
    return tag;
}

typedef struct {
    guint tag, runs;
    gint64 last_run;
    char *words; /* as they were first said */
    GHashTable *cases;
} Insight;

struct TmInsights {
    GHashTable *by_gist;
    GPtrArray *list; /* of Insight, which it owns */
};

static void insight_free(void *data) {
    Insight *insight = data;
    g_free(insight->words);
    g_hash_table_unref(insight->cases);
    g_free(insight);
}

TmInsights *tm_insights_new(void) {
    TmInsights *insights = g_new(TmInsights, 1);
    insights->by_gist = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    insights->list = g_ptr_array_new_with_free_func(insight_free);
    return insights;
}

void tm_insights_free(TmInsights *insights) {
    if (!insights) return;
    g_hash_table_unref(insights->by_gist);
    g_ptr_array_unref(insights->list);
    g_free(insights);
}

static char *gist_of(guint tag, const char *words) {
    GString *gist = g_string_new(tm_improvement_tags[tag]);
    for (const char *at = words; *at; at = g_utf8_next_char(at))
        if (g_unichar_isalnum(g_utf8_get_char(at)))
            g_string_append_unichar(gist, g_unichar_tolower(g_utf8_get_char(at)));
    return g_string_free(gist, FALSE);
}

static void add_one(TmInsights *insights, const TmRun *run, const char *words) {
    guint tag = tm_improvement_tag(&words);
    g_autofree char *gist = gist_of(tag, words);
    Insight *insight = g_hash_table_lookup(insights->by_gist, gist);
    if (!insight) {
        insight = g_new(Insight, 1);
        *insight = (Insight){tag, 0, TM_UNKNOWN, g_strdup(words),
                             g_hash_table_new(g_str_hash, g_str_equal)};
        g_hash_table_insert(insights->by_gist, g_steal_pointer(&gist), insight);
        g_ptr_array_add(insights->list, insight);
    }
    insight->runs += insight->last_run != run->key;
    insight->last_run = run->key;
    g_hash_table_add(insight->cases, (char *)tm_case_name(run->eval_case));
}

void tm_insights_add(TmInsights *insights, const TmRun *run, const TmDossier *dossier) {
    TM_JSON_EACH (review, dossier->reviews)
        TM_JSON_EACH (idea, tm_json_member(review, "improvements"))
            if (tm_json_string(idea, NULL)) add_one(insights, run, tm_json_string(idea, NULL));
}

static int commonest_first(const void *left, const void *right) {
    const Insight *a = *(Insight *const *)left, *b = *(Insight *const *)right;
    return a->runs != b->runs ? (a->runs < b->runs) - (a->runs > b->runs)
                              : strcmp(a->words, b->words);
}

void tm_write_insights(GString *out, const TmInsights *insights, const char *batch) {
    g_autoptr(TmResult) page = tm_result_new();
    tm_result_say(page, TM_PART_SENTENCE,
                  "What the judges suggested in batch %s, the commonest first.",
                  batch ? batch : "(unnamed)");
    tm_write_page(out, "Insights", page);
    g_ptr_array_sort(insights->list, commonest_first);
    for (guint tag = 0; tag <= TM_TAGS; tag++) {
        g_autoptr(GString) items = g_string_new(NULL);
        for (guint i = 0; i < insights->list->len; i++) {
            const Insight *insight = insights->list->pdata[i];
            if (insight->tag != tag) continue;
            g_string_append(items, "- ");
            tm_write_line(items, tm_arena_printf(page->arena, "%s (%s: %s)", insight->words,
                                                 tm_format_count(page->arena, insight->runs, "run"),
                                                 tm_format_names(page->arena,
                                                                 tm_sorted_names(page->arena,
                                                                                 insight->cases))));
        }
        if (tag < TM_TAGS || items->len)
            g_string_append_printf(out, "\n## %s\n\n%s",
                                   tag < TM_TAGS ? tm_improvement_tags[tag] : "Without a tag",
                                   items->len ? items->str : "None.\n");
    }
}
