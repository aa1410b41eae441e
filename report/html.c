#include "report/html.h"

#include "base/resource.h"
#include "report/html_data.h"
#include "report/render.h"
#include "report/stats_tables.h"

void tm_page_write_json(GString *out, const TmJson *node) {
    g_autoptr(GString) json = g_string_new(NULL);
    tm_json_write(json, node);
    /* Without "<", nothing can end the element or open a comment. */
    const char *at = json->str;
    for (const char *next; (next = strchr(at, '<')); at = next + 1)
        g_string_append(g_string_append_len(out, at, next - at), "\\u003c");
    g_string_append(out, at);
}

/* A number comes with its wording, so that the page reads exactly as the terminal does. */
static void add_cell(TmArena *arena, TmJson *cells, const TmTable *table, guint row, guint column) {
    const TmJson *cell = tm_table_cell(table, row, column);
    if (!cell) {
        tm_json_add(arena, cells, NULL, TM_JSON_NULL);
    } else if (cell->type == TM_JSON_STRING) {
        tm_json_add_string(arena, cells, NULL, tm_arena_strdup(arena, tm_json_string(cell, NULL)));
    } else {
        TmJson *pair = tm_json_add(arena, cells, NULL, TM_JSON_ARRAY);
        tm_json_add_node(arena, pair, NULL, tm_json_copy(arena, cell));
        tm_json_add_string(arena, pair, NULL, tm_cell_for_people(arena, table, row, column));
    }
}

static void add_table(TmArena *arena, TmJson *tables, const TmTable *table) {
    TmJson *packed =
        tm_json_add(arena, tables, tm_arena_strdup(arena, table->name), TM_JSON_OBJECT);
    TmJson *columns = tm_json_add(arena, packed, "columns", TM_JSON_ARRAY);
    for (guint i = 0; i < table->columns->len; i++) {
        const TmColumn *column = &g_array_index(table->columns, TmColumn, i);
        TmJson *entry = tm_json_add(arena, columns, NULL, TM_JSON_OBJECT);
        tm_json_add_string(arena, entry, "name", tm_arena_strdup(arena, column->name));
        tm_json_add_string(arena, entry, "heading", tm_arena_strdup(arena, column->heading));
        tm_json_add_boolean(arena, entry, "numeric", column->style != TM_STYLE_TEXT);
        tm_json_add_boolean(arena, entry, "shown", tm_column_for_people(table, i));
    }
    TmJson *rows = tm_json_add(arena, packed, "rows", TM_JSON_ARRAY);
    for (guint row = 0; row < table->rows->len; row++) {
        TmJson *cells = tm_json_add(arena, rows, NULL, TM_JSON_ARRAY);
        for (guint i = 0; i < table->columns->len; i++) add_cell(arena, cells, table, row, i);
    }
}

void tm_page_add_result(const TmPage *page, const char *name, const TmResult *result) {
    TmArena *arena = page->arena;
    TmJson *packed = tm_json_add(arena, page->root, name, TM_JSON_OBJECT);
    TmJson *words = tm_json_add(arena, packed, "words", TM_JSON_ARRAY);
    TmJson *tables = tm_json_add(arena, packed, "tables", TM_JSON_OBJECT);
    for (guint i = 0; i < result->parts->len; i++) {
        const TmPart *part = &g_array_index(result->parts, TmPart, i);
        if (part->table) add_table(arena, tables, part->table);
        if (part->kind <= TM_PART_SENTENCE)
            tm_json_add_string(arena, words, NULL, tm_arena_strdup(arena, part->text));
    }
}

static void add_first_screen(const TmPage *page) {
    static const char *const tones[] = {"good", "open", "bad"};
    static const char *const sections[TM_SECTIONS] = {"soundness", "stats", "compare", "gate",
                                                      "mine"};
    const TmMorning *morning = page->morning;
    const TmComparison *comparison = morning->input.comparison;
    TmArena *arena = page->arena;
    tm_json_add_string(arena, page->root, "version", TM_VERSION);
    tm_json_add_string(arena, page->root, "title", morning->title);
    tm_json_add_string(arena, page->root, "coverage", morning->coverage);
    tm_json_add_string(arena, page->root, "choice", morning->input.choice);
    TmJson *sides = tm_json_add(arena, page->root, "sides", TM_JSON_ARRAY);
    for (int side = 0; comparison && side < TM_SIDES; side++)
        tm_json_add_string(arena, sides, NULL,
                           tm_describe_runs(arena, comparison->pairing->runs[side]));
    TmJson *answers = tm_json_add(arena, page->root, "answers", TM_JSON_ARRAY);
    for (gsize i = 0; i < G_N_ELEMENTS(morning->answers); i++) {
        const TmAnswer *answer = &morning->answers[i];
        if (!answer->question) continue;
        TmJson *packed = tm_json_add(arena, answers, NULL, TM_JSON_OBJECT);
        tm_json_add_string(arena, packed, "section", sections[i]);
        tm_json_add_string(arena, packed, "question", answer->question);
        tm_json_add_string(arena, packed, "verdict", answer->verdict);
        tm_json_add_string(arena, packed, "tone", tones[answer->tone]);
        TmJson *sentences = tm_json_add(arena, packed, "sentences", TM_JSON_ARRAY);
        for (guint j = 0; j < answer->sentences->len; j++)
            tm_json_add_string(arena, sentences, NULL, answer->sentences->pdata[j]);
    }
    for (int i = 0; i < TM_SECTIONS; i++)
        tm_page_add_result(page, sections[i], morning->sections[i]);
}

/* One line follows the batches, unless a batch holds several harnesses or models. */
static gboolean add_trend(const TmPage *page, const TmRunSet *history, GError **error) {
    static const char *const keys[] = {"suite", "harness", "model", "batch", NULL};
    TmRunList runs = tm_run_list(page->arena, history, 0, history->runs->len);
    TmRunList samples = tm_cohort_samples(page->arena, runs);
    gboolean split = tm_group(page->arena, history, samples, keys, FALSE, NULL)->count >
                     tm_group(page->arena, history, samples, keys + 3, FALSE, NULL)->count;
    TmParts all = tm_one_part(history);
    TmQuestions asked = {.keys = split ? keys : keys + 3, .ks = (const guint[]){0}, .trend = TRUE};
    const TmSurvey *survey = tm_survey(page->arena, &all, asked, error);
    if (!survey) return FALSE;
    g_autoptr(TmResult) trend = tm_result_new();
    tm_add_stats(trend, survey, (TmStatsView){.limit = G_MAXINT});
    tm_page_add_result(page, "trend", trend);
    return TRUE;
}

static GString *joined_resources(const char *ending) {
    g_auto(GStrv) names = tm_resource_list("report/page");
    GString *joined = g_string_new("\n");
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_strconcat("report/page/", *name, NULL);
        if (g_str_has_suffix(path, ending)) g_string_append(joined, tm_resource(path).data);
    }
    return joined;
}

/* Fills {{NAME}} with all the page's files of one kind, and {{NAME_HASH}} with their hash. */
static void fill_in(GString *html, const char *name, const char *ending) {
    g_autoptr(GString) content = joined_resources(ending);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)content->str, (gssize)content->len);
    guint8 digest[32];
    gsize length = sizeof digest;
    g_checksum_get_digest(checksum, digest, &length);
    g_autofree char *hash = g_base64_encode(digest, length);
    g_autofree char *hash_place = g_strconcat("{{", name, "_HASH}}", NULL);
    g_autofree char *place = g_strconcat("{{", name, "}}", NULL);
    g_string_replace(html, hash_place, hash, 1);
    g_string_replace(html, place, content->str, 1);
}

gboolean tm_html_write(GString *out, const TmMorning *morning, const TmRunSet *history,
                       gsize most_bytes, TmTimelineCount *timelines, GError **error) {
    g_autoptr(TmArena) arena = tm_arena_new();
    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(guint));
    TmPage page = {morning, arena, tm_json_new(arena, TM_JSON_OBJECT), wanted, NULL};
    add_first_screen(&page);
    if (!add_trend(&page, history, error) || !tm_page_add_runs(&page, error) ||
        !tm_page_add_patterns(&page, history, error))
        return FALSE;

    /* The template is cut before any data goes in, so no data is ever taken for a placeholder. */
    g_autoptr(GString) html = g_string_new(tm_resource("report/page/index.html").data);
    fill_in(html, "STYLE", ".css");
    fill_in(html, "SCRIPT", ".js");
    g_auto(GStrv) pieces = g_strsplit(html->str, "{{DATA}}", 3);
    tm_page_write_json(g_string_append(out, pieces[0]), page.root);
    gsize used = g_string_append(out, pieces[1])->len + strlen(pieces[2]);
    if (!tm_page_write_timelines(&page, out, most_bytes - MIN(used, most_bytes), &timelines->kept,
                                 error))
        return FALSE;
    timelines->left_out = morning->input.set->runs->len - timelines->kept;
    g_string_append(out, pieces[2]);
    return TRUE;
}
