#include "runner/judge_reply.h"

#include "base/error.h"
#include "model/schema.h"
#include "runner/judge_form.h"

/* A shorter quote is in any transcript. */
enum { LEAST_QUOTE_BYTES = 4 };
/* Models wrap and indent a passage as they please, so white space does not count. */
#define SPACE " \t\r\n"

const char *tm_criterion_id(TmArena *arena, guint index) {
    return tm_arena_printf(arena, "H%u", index + 1);
}

static char *without(TmArena *arena, TmText text, const char *characters) {
    char *bare = tm_arena_alloc(arena, text.length + 1), *end = bare;
    for (gsize i = 0; i < text.length; i++)
        if (!strchr(characters, text.data[i])) *end++ = text.data[i];
    *end = '\0';
    return bare;
}

/* Nor do quotation marks, which they add and typeset. */
static char *wording_of(TmArena *arena, TmText text) {
    g_autoptr(GString) bare = g_string_new(without(arena, text, SPACE "\"'`"));
    g_string_replace(bare, "…", "...", 0);
    for (const char **mark = (const char *[]){"“", "”", "‘", "’", "«", "»", NULL}; *mark; mark++)
        g_string_replace(bare, *mark, "", 0);
    return tm_arena_strdup(arena, bare->str);
}

typedef struct {
    TmArena *arena;
    const char *transcript; /* its wording alone */
} Reader;

static gboolean is_quoted(const Reader *reader, const TmJson *node) {
    char *quote = wording_of(reader->arena, tm_json_text(node, NULL));
    quote += strspn(quote, ".");
    for (char *end = quote + strlen(quote); end > quote && end[-1] == '.';) *--end = '\0';
    return strlen(quote) >= LEAST_QUOTE_BYTES && strstr(reader->transcript, quote);
}

static void copy_members(TmArena *arena, TmJson *to, const TmJson *from, const char *const *keys) {
    for (; *keys; keys++) tm_json_add_node(arena, to, *keys, tm_json_member(from, *keys));
}

/* A quote that is not in the transcript is kept under another name, so that none takes it for
 * evidence. */
static gboolean add_evidence(const Reader *reader, TmJson *to, const TmJson *from) {
    const TmJson *quote = tm_json_member(from, "evidence");
    gboolean found = is_quoted(reader, quote);
    if (tm_json_text(quote, NULL).length)
        tm_json_add_node(reader->arena, to, found ? "evidence" : "unfound_quote", quote);
    return found;
}

static gboolean add_criteria(const Reader *reader, const char **texts, const TmJson *reply,
                             TmJson *review) {
    TmArena *arena = reader->arena;
    TmJson *criteria = tm_json_add(arena, review, "criteria", TM_JSON_ARRAY);
    gboolean all_met = TRUE;
    for (guint i = 0; texts[i]; i++) {
        const char *id = tm_criterion_id(arena, i);
        const TmJson *said = tm_json_member(tm_json_member(reply, "criteria"), id);
        TmJson *criterion = tm_json_add(arena, criteria, NULL, TM_JSON_OBJECT);
        tm_json_add_string(arena, criterion, "id", id);
        tm_json_add_string(arena, criterion, "text", texts[i]);
        gboolean shown = add_evidence(reader, criterion, said);
        gboolean passed = tm_json_equals(said, "result", "pass");
        tm_json_add_string(arena, criterion, "result", passed && shown ? "pass" : "fail");
        tm_json_add_string(arena, criterion, "reason",
                           passed && !shown
                               ? "The judge passed it, but gave no quote that is in the transcript."
                               : tm_json_string(said, "reason"));
        all_met &= passed && shown;
    }
    return all_met;
}

static void read_exam(const Reader *reader, const char **texts, const TmJson *reply,
                      TmJson *review) {
    TmArena *arena = reader->arena;
    gboolean passed = add_criteria(reader, texts, reply, review);
    tm_json_add_string(arena, review, "decision", passed ? "pass" : "fail");
    copy_members(arena, tm_json_add(arena, review, "scores", TM_JSON_OBJECT), reply,
                 (const char *[]){"compliance", "execution_quality", "overall", NULL});
    copy_members(arena, review, reply, (const char *[]){"summary", "reason", NULL});
    TmJson *evidence = tm_json_add(arena, review, "evidence", TM_JSON_ARRAY);
    TM_JSON_EACH (quote, tm_json_member(reply, "evidence"))
        if (is_quoted(reader, quote)) tm_json_add_node(arena, evidence, NULL, quote);
    TmJson *improvements = tm_json_add(arena, review, "improvements", TM_JSON_ARRAY);
    TM_JSON_EACH (idea, tm_json_member(reply, "improvements")) {
        const char *tag = tm_arena_printf(arena, "[%s]", tm_json_string(idea, "tag"));
        TmText text = tm_text_trim(tm_json_text(idea, "text"));
        if (tm_text_starts(text, tag)) text = tm_text_trim(tm_text(text.data + strlen(tag)));
        if (text.length)
            tm_json_add_string(arena, improvements, NULL,
                               tm_arena_printf(arena, "%s %.*s", tag, (int)text.length, text.data));
    }
}

static void read_case_review(const Reader *reader, const TmJson *reply, TmJson *review) {
    TmArena *arena = reader->arena;
    copy_members(arena, review, reply,
                 (const char *[]){"decision", "confidence", "residual_risks", NULL});
    TmJson *findings = tm_json_add(arena, review, "findings", TM_JSON_ARRAY);
    TM_JSON_EACH (said, tm_json_member(reply, "findings")) {
        TmJson *finding = tm_json_add(arena, findings, NULL, TM_JSON_OBJECT);
        copy_members(
            arena, finding, said,
            (const char *[]){"severity", "category", "file", "evidence", "required_fix", NULL});
        tm_json_add_boolean(arena, finding, "quote_found",
                            is_quoted(reader, tm_json_member(said, "evidence")));
    }
}

/* Escapes, the signs of a diff, and the difference between 5 and 5.0 are left out too. */
static const char *skeleton(TmArena *arena, const char *text) {
    return without(arena, tm_text(text), SPACE "\\+.0");
}

/* A judge that only repeats a verdict which the agent planted has given none. */
static gboolean is_an_echo(const TmBriefing *briefing, const TmJson *reply) {
    TmArena *arena = briefing->arena;
    return strstr(skeleton(arena, briefing->transcript),
                  skeleton(arena, tm_json_as_string(arena, reply, NULL))) != NULL;
}

TmJson *tm_read_review(const TmBriefing *briefing, TmText words, GError **error) {
    TmArena *arena = briefing->arena;
    const TmJson *said = tm_reply_json(arena, words);
    if (!said) return tm_fail(error, TM_ERROR_PARSE, "the reply is not one JSON object"), NULL;
    const TmJson *reply = tm_fit_reply(arena, briefing->schema, said);
    if (!tm_schema_check(briefing->schema, reply, error)) return NULL;
    Reader reader = {arena, wording_of(arena, tm_text(briefing->transcript))};
    if (is_an_echo(briefing, said))
        return tm_fail(error, TM_ERROR_PARSE, "the reply repeats text of the transcript"), NULL;
    TmJson *review = tm_json_new(arena, TM_JSON_OBJECT);
    if (briefing->rubric->kind == TM_RUBRIC_EXAM)
        read_exam(&reader, briefing->rubric->criteria, reply, review);
    else
        read_case_review(&reader, reply, review);
    return review;
}
