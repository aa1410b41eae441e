#include "runner/rubric.h"

#include "base/error.h"
#include "base/regex.h"
#include "runner/markdown.h"

enum { MAX_CRITERIA = 100 };
enum { OTHER, HARD };

/* "Hard criteria (quality is scored below)" and "Quality, not required" go by their first word. */
static const char *const titles[] = {
    [OTHER] = "quality|soft|mistakes?|pitfalls?|typical|common|nice.to.have|optional|bonus|scores?|"
              "scoring|anti.?patterns?|notes|background|"
              "no[nt].?(?:blocking|critical|essential|mandatory|required)",
    [HARD] = "hard|must|mandatory|required|requirements|blocking|blockers?|essential|critical|"
             "(?:auto|automatic|instant).?fail(?:s|ures?)?|"
             "pass.?fail|(?:pass|passing|acceptance|success) (?:criteria|conditions)",
    NULL};

static gboolean has_later(const GArray *sections, guint index, int kind) {
    while (++index < sections->len)
        if (g_array_index(sections, TmMarkdownSection, index).kind == kind) return TRUE;
    return FALSE;
}

/* One list may hold both kinds, each item ending in its own: "Asks first (hard)". */
static void drop_marked_others(GPtrArray *criteria) {
    g_autoptr(TmRegex) mark = tm_regex_builtin(
        "(?i)[(\\[](?:quality|soft|optional|bonus|nice.to.have|(?:typical )?mistake)[)\\]][.*_]*$");
    for (guint i = criteria->len; i--;)
        if (tm_regex_matches(mark, tm_text(criteria->pdata[i])))
            g_ptr_array_remove_index(criteria, i);
}

/* Such as "Must not" or "Hard fails". Without it, an item below would ask for the opposite. */
static gboolean is_a_ban(const char *title) {
    g_autoptr(TmRegex) ban =
        tm_regex_builtin("(?i)^(?!.*\\b(?:pass|and)\\b)(?:\\w+[ -]){0,3}"
                         "(?:not|never|fail(?:s|ures?)?|mistakes)(?: \\w+)?(?: \\(.*\\))?:?$");
    return tm_regex_matches(ban, tm_text(title));
}

static gboolean has_only_bans(const GArray *sections) {
    for (guint i = 0; i < sections->len; i++) {
        const TmMarkdownSection *section = &g_array_index(sections, TmMarkdownSection, i);
        if (section->kind == HARD && (section->names_document || !is_a_ban(section->title)))
            return FALSE;
    }
    return TRUE;
}

static void gather(TmArena *arena, const GArray *sections, int kind, gboolean lists_only,
                   GPtrArray *criteria) {
    for (guint i = 0; i < sections->len; i++) {
        const TmMarkdownSection *section = &g_array_index(sections, TmMarkdownSection, i);
        if (section->kind != kind) continue;
        /* A criterion may be a heading of its own, with its explanation below. */
        if (section->inherits && (section->is_phrase || !tm_markdown_has_list(section->body))) {
            g_autofree char *whole = g_strdup_printf("%s%s%s", section->title,
                                                     *section->body ? ": " : "", section->body);
            g_ptr_array_add(criteria, tm_arena_strdup(arena, g_strdelimit(whole, "\n", ' ')));
            continue;
        }
        gboolean introduces =
            i + 1 < sections->len &&
            (section[1].inherits || (section->names_document && has_later(sections, i, HARD)));
        if ((lists_only || introduces) && !tm_markdown_has_list(section->body)) continue;
        const char *ban =
            !section->names_document && is_a_ban(section->title) ? section->title : "";
        for (const char **item = tm_markdown_items(arena, section->body); *item; item++) {
            g_autofree char *whole = g_strconcat(ban, *ban ? ": " : "", *item, NULL);
            g_ptr_array_add(criteria, tm_arena_strdup(arena, g_strdelimit(whole, "\n", ' ')));
        }
    }
}

TmRubric *tm_rubric_parse(TmArena *arena, const char *markdown, GError **error) {
    g_autoptr(GArray) sections = tm_markdown_sections(arena, markdown, titles, TM_LABEL_IS_PROSE);
    g_autoptr(GPtrArray) criteria = g_ptr_array_new();
    gather(arena, sections, HARD, FALSE, criteria);
    if (!criteria->len || has_only_bans(sections))
        gather(arena, sections, TM_SECTION_UNKNOWN, TRUE, criteria);
    if (!criteria->len) gather(arena, sections, TM_SECTION_UNKNOWN, FALSE, criteria);
    drop_marked_others(criteria);
    if (!criteria->len || criteria->len > MAX_CRITERIA) {
        tm_fail(error, TM_ERROR_PARSE,
                "%u hard criteria; list 1 to %d under a heading such as '## Hard criteria'",
                criteria->len, MAX_CRITERIA);
        return NULL;
    }
    TmRubric *rubric = tm_arena_new0(arena, TmRubric, 1);
    rubric->text = tm_arena_strdup(arena, markdown);
    rubric->criteria = tm_arena_new0(arena, const char *, criteria->len + 1);
    memcpy(rubric->criteria, criteria->pdata, criteria->len * sizeof(char *));
    return rubric;
}

TmRubric *tm_rubric_of_points(TmArena *arena, const char *const *points, gboolean high_risk) {
    g_autofree char *list = g_strjoinv("\n- ", (char **)points);
    TmRubric *rubric = tm_arena_new0(arena, TmRubric, 1);
    *rubric = (TmRubric){TM_RUBRIC_REVIEW, tm_arena_printf(arena, "- %s", list),
                         (const char **)points, high_risk};
    return rubric;
}

void tm_rubric_write(TmArena *arena, const TmRubric *rubric, TmJson *started) {
    if (rubric->high_risk) tm_json_add_string(arena, started, "risk", "high");
    if (rubric->kind == TM_RUBRIC_EXAM) {
        tm_json_add_string(arena, started, "rubric", rubric->text);
        return;
    }
    TmJson *points = tm_json_add(arena, started, "rubric", TM_JSON_ARRAY);
    for (const char **point = rubric->criteria; *point; point++)
        tm_json_add_string(arena, points, NULL, *point);
}

TmRubric *tm_rubric_read(TmArena *arena, const TmJson *started) {
    const TmJson *stored = tm_json_member(started, "rubric");
    TmRubric *rubric = NULL;
    if (tm_json_is(stored, TM_JSON_STRING)) {
        rubric = tm_rubric_parse(arena, tm_json_string(stored, NULL), NULL);
    } else if (tm_json_is(stored, TM_JSON_ARRAY) && tm_json_string(stored, "0")) {
        const char **points = tm_arena_new0(arena, const char *, stored->count + 1),
                   **next = points;
        TM_JSON_EACH (point, stored) *next++ = tm_json_as_string(arena, point, NULL);
        rubric = tm_rubric_of_points(arena, points, FALSE);
    }
    if (rubric) rubric->high_risk = tm_json_equals(started, "risk", "high");
    return rubric;
}
