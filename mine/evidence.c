#include "mine/evidence.h"

#include "mine/action.h"
#include "store/events.h"

enum { LINE_CHARACTERS = 200, LEAST_WORD_BYTES = 3 };

static const char PYTEST_MARGIN[] = "E  ";

const char *tm_one_line(TmArena *arena, TmText text, gsize characters) {
    g_autoptr(GString) line = g_string_new(NULL);
    text = tm_text_trim(text);
    for (gsize i = 0; i < text.length && line->len <= 4 * characters + 4; i++)
        if (!g_ascii_isspace(text.data[i]))
            g_string_append_c(line, text.data[i]);
        else if (!g_ascii_isspace(text.data[i - 1]))
            g_string_append_c(line, ' ');
    TmText kept = tm_text_head(tm_text_in(line), characters);
    if (kept.length == line->len) return tm_arena_copy(arena, kept.data, kept.length);
    kept = tm_text_head(kept, characters - 1);
    return tm_arena_printf(arena, "%.*s…", (int)kept.length, kept.data);
}

/* The line that has most of the pattern's words; of equals the last, where errors tend to be. A
 * family's words are ours and not the tool's, so beside its subject they count for little. */
static TmText line_showing(const TmPattern *pattern, TmText text) {
    g_auto(GStrv) words = g_strsplit_set(pattern->title, " :*'\"`(),", -1);
    TmText best = tm_text(NULL);
    gsize best_score = 0;
    for (TmText line; tm_text_next_line(&text, &line);) {
        if (!tm_text_trim(line).length) continue;
        gsize score = 0;
        for (char **word = words; *word; word++)
            if (strlen(*word) >= LEAST_WORD_BYTES && tm_text_find(line, *word))
                score += strlen(*word);
        if (pattern->subject && tm_text_find(line, pattern->subject))
            score += strlen(pattern->family) * (tm_text_find(line, "rror") ? 2 : 1);
        if (score >= best_score) best = line, best_score = score;
    }
    return best;
}

static const TmJson *request_for(const GArray *events, guint at) {
    const TmEvent *event = &g_array_index(events, TmStoredEvent, at).event;
    if (event->type == TM_EVENT_TOOL_REQUESTED) return event->payload;
    if (event->type != TM_EVENT_TOOL_COMPLETED && event->type != TM_EVENT_POLICY_DENIED)
        return NULL;
    const TmJson *id = tm_json_member(event->payload, "call_id");
    while (at--) {
        const TmEvent *earlier = &g_array_index(events, TmStoredEvent, at).event;
        const TmJson *its_id = tm_json_member(earlier->payload, "call_id");
        if (earlier->type == TM_EVENT_TOOL_REQUESTED &&
            (!id || !its_id || tm_json_hash(id) == tm_json_hash(its_id)))
            return earlier->payload;
    }
    return NULL;
}

/* What a review says, a remark on each line. */
static TmText remarks_of(const TmJson *review, TmArena *arena) {
    g_autoptr(GString) lines = g_string_new(NULL);
    TM_JSON_EACH (finding, tm_json_member(review, "findings")) {
        if (finding->type == TM_JSON_STRING) g_string_append(lines, finding->as.string.data);
        static const char *const parts[] = {"file", "evidence", "required_fix"};
        for (gsize i = 0, said = 0; i < G_N_ELEMENTS(parts); i++)
            if (tm_json_string(finding, parts[i]))
                g_string_append_printf(
                    lines, "%s%s", said++ ? " | " : "",
                    tm_one_line(arena, tm_json_text(finding, parts[i]), LINE_CHARACTERS));
        g_string_append_c(lines, '\n');
    }
    TM_JSON_EACH (improvement, tm_json_member(review, "improvements"))
        g_string_append_printf(
            lines, "%s\n", tm_one_line(arena, tm_json_text(improvement, NULL), LINE_CHARACTERS));
    return tm_text(tm_arena_copy(arena, lines->str, lines->len));
}

static TmText words_of(const TmEvent *event, TmArena *arena) {
    switch (event->type) {
    case TM_EVENT_SEMANTIC_REVIEWED: return remarks_of(event->payload, arena);
    case TM_EVENT_FILE_CHANGED: return tm_json_text(event->payload, "path");
    case TM_EVENT_PLAN_CREATED: return tm_text(tm_json_as_string(arena, event->payload, "steps"));
    default: return tm_event_text(event);
    }
}

static const char *short_line(TmArena *arena, const char *text) {
    return text && *text ? tm_one_line(arena, tm_text(text), LINE_CHARACTERS) : NULL;
}

static gboolean quote(TmStore *store, const TmPattern *pattern, TmExample *example, TmArena *arena,
                      GError **error) {
    g_autoptr(TmArena) texts = tm_arena_new();
    gint64 key = example->run->key;
    g_autoptr(GArray) events = tm_store_events(store, key, TM_WITH_VERDICTS, texts, error);
    if (!events || !(example->run_id = tm_store_run_id(store, key, arena, error))) return FALSE;
    for (guint i = 0; i < events->len; i++) {
        const TmEvent *event = &g_array_index(events, TmStoredEvent, i).event;
        if (event->sequence != example->sequence) continue;
        const TmJson *request = request_for(events, i);
        if (request) example->call = short_line(arena, tm_request_in_words(request, texts));
        example->is_command = tm_request_command(request, texts).length > 0;
        example->tool = short_line(arena, tm_json_string(request, "tool"));
        example->check = short_line(arena, tm_json_string(event->payload, "check"));
        if (!example->check)
            example->check = short_line(arena, tm_json_string(event->payload, "judge"));
        TmText line = line_showing(pattern, words_of(event, texts));
        if (tm_text_starts(line, PYTEST_MARGIN)) line = tm_text_of(line.data + 1, line.length - 1);
        if (line.length) example->quote = tm_one_line(arena, line, LINE_CHARACTERS);
    }
    if (!example->quote) example->quote = example->call ? example->call : pattern->title;
    return TRUE;
}

/* The meeting that adds most to those already chosen, or NULL if none is left. */
static const TmMeeting *best_meeting(const TmRunSet *set, const TmMined *mined,
                                     const GArray *chosen) {
    const TmMeeting *best = NULL;
    int best_score = -1;
    for (guint i = 0; i < mined->runs; i++) {
        const TmMeeting *meeting = tm_meeting_at(mined, i);
        const TmRun *run = tm_run_at(set, meeting->run);
        gboolean new_case = TRUE, new_run = TRUE;
        for (guint j = 0; j < chosen->len; j++) {
            const TmRun *other = g_array_index(chosen, TmExample, j).run;
            new_run &= other != run;
            new_case &= other->eval_case->number != run->eval_case->number;
        }
        TmOutcome telling =
            mined->pattern.kind == TM_PATTERN_OUTAGE ? TM_OUTCOME_INVALID : TM_OUTCOME_FAIL;
        int score = 2 * (run->outcome == telling) + new_case;
        if (new_run && (score > best_score ||
                        (score == best_score && run->date_ms > tm_run_at(set, best->run)->date_ms)))
            best = meeting, best_score = score;
    }
    return best;
}

GArray *tm_examples(TmStore *store, const TmRunSet *set, const TmMined *mined, guint most,
                    TmArena *arena, GError **error) {
    g_autoptr(GArray) examples = g_array_new(FALSE, FALSE, sizeof(TmExample));
    guint members = mined->members ? mined->members->len : 1;
    for (guint turn = 0, idle = 0; examples->len < most && idle < members; turn++) {
        const TmMined *member = mined->members ? mined->members->pdata[turn % members] : mined;
        const TmMeeting *meeting = best_meeting(set, member, examples);
        idle = meeting ? 0 : idle + 1;
        if (!meeting) continue;
        TmExample example = {.run = tm_run_at(set, meeting->run), .sequence = meeting->sequence};
        if (!quote(store, &member->pattern, &example, arena, error)) return NULL;
        g_array_append_val(examples, example);
    }
    return g_steal_pointer(&examples);
}
