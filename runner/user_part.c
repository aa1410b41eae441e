#include "runner/user_part.h"

#include "base/regex.h"
#include "runner/markdown.h"

enum { REPLIES, SCRIPT, REQUEST };

static const char *const titles[] = {
    [REPLIES] =
        "(?:fixed|canned)(?: user)? (?:repl(?:y|ies)|answers|responses)|^(?:user )?replies$",
    [SCRIPT] = "(?<!shell |bash |build |the )script|examiner|persona|role.?play|user(?:'|’)?s? "
               "(?:part|role|behaviou?r)|simulated user|request.*script",
    [REQUEST] = "request|opening|prompt|first message|^(?:the )?task$",
    NULL};

/* Words that direct the one who plays the user, and so are not meant for the agent. What follows a
 * rule may be such words too. */
static gboolean directs_the_user(const char *text) {
    static TmRegex *signs;
    if (g_once_init_enter(&signs))
        g_once_init_leave(
            &signs,
            tm_regex_builtin(
                "(?i)\\n-{3,}\\n\\s*\\S|\\bthe (?:agent|assistant|candidate)\\b|examiner|push(?:es)? back|"
                "\\b(?:if|when|once|unless|until) (?:asked|(?:it|they) asks?)\\b|"
                "\\b(?:open|start|begin) (?:with|by saying):|\\byou (?:play|are the user)\\b"));
    return tm_regex_matches(signs, tm_text(text));
}

/* A message is often set off as a block quote, or between quotation marks. */
static const char *unquoted(TmArena *arena, const char *text) {
    g_autoptr(GString) bare = g_string_new(NULL);
    for (TmText rest = tm_text(text), line; *text == '>' && tm_text_next_line(&rest, &line);) {
        gsize mark = tm_text_starts(line, "> ") ? 2 : tm_text_starts(line, ">");
        g_string_append_printf(bare, "%.*s\n", (int)(line.length - mark), line.data + mark);
    }
    const char *message = bare->len ? g_strchomp(bare->str) : text;
    const char *closing = *message == '"' ? strchr(message + 1, '"') : NULL;
    if (closing && !closing[1]) return tm_arena_copy(arena, message + 1, closing - message - 1);
    return tm_arena_strdup(arena, message);
}

typedef struct {
    GString *request, *unknown, *replies;
    gboolean has_script;
    gboolean is_scattered; /* some other section may be what the user keeps back */
} Parts;

static void sort_section(const TmMarkdownSection *section, Parts *parts) {
    if (!*section->body) return;
    if (section->kind == REPLIES && !directs_the_user(section->body)) {
        g_string_append_printf(parts->replies, "%s\n\n", section->body);
    } else if (section->kind == REPLIES || section->kind == SCRIPT) {
        parts->has_script = TRUE;
    } else if (section->kind != REQUEST && parts->has_script) {
        parts->is_scattered = TRUE;
    } else {
        GString *to = section->kind == REQUEST ? parts->request : parts->unknown;
        parts->is_scattered |= parts->request->len || parts->unknown->len || section->inherits;
        if (to->len) g_string_append_printf(to, "%s\n\n", section->heading);
        g_string_append_printf(to, "%s\n\n", section->body);
    }
}

TmUserPart tm_user_part_parse(TmArena *arena, const char *markdown, const char **replies) {
    g_autoptr(GArray) sections =
        tm_markdown_sections(arena, markdown, titles, TM_LABEL_STARTS_A_SECTION);
    g_autoptr(GString) request = g_string_new(NULL), unknown = g_string_new(NULL);
    g_autoptr(GString) listed = g_string_new(NULL);
    Parts parts = {.request = request, .unknown = unknown, .replies = listed};
    for (guint i = 0; i < sections->len; i++)
        sort_section(&g_array_index(sections, TmMarkdownSection, i), &parts);
    if (!replies && listed->len) {
        replies = tm_markdown_items(arena, listed->str);
        for (const char **reply = replies; *reply; reply++) *reply = unquoted(arena, *reply);
    }
    TmUserPart part = {.text = tm_arena_strdup(arena, markdown), .replies = replies};
    const char *opening = g_strchomp(request->len ? request->str : unknown->str);
    gboolean directs = directs_the_user(opening);
    gboolean stands_apart = replies ? !(directs && parts.is_scattered)
                                    : parts.has_script && !parts.is_scattered && !directs;
    if (*opening && stands_apart) part.opening = unquoted(arena, opening);
    return part;
}
