#include "store/transcript.h"

#include "base/regex.h"
#include "base/share.h"
#include "store/shared_diff.h"

/* In characters. The budget is about 60,000 tokens. */
enum {
    BUDGET = 240000,
    SAID = 24000, /* a message, or what a call writes */
    DUMPED = 6000,
    LEAST = 160, /* what a step keeps however many there are; a shorter repeat is written out */
    HEADING = 200,
    TELLING_LINE = 200,
};
enum { LEAST_RUN_OF_LINES = 4 };

typedef struct {
    guint turn;
    const char *heading;
    TmText body;
    gsize limit;
} Step;

typedef struct {
    TmArena *arena;
    GArray *steps;
    GHashTable *step_of_body, *step_of_call;
    guint turn;
    gboolean user_spoke_last, agent_acted, lost_text;
} Draft;

static Draft draft_new(TmArena *arena) {
    return (Draft){.arena = arena,
                   .steps = g_array_new(FALSE, FALSE, sizeof(Step)),
                   .step_of_body = g_hash_table_new(g_str_hash, g_str_equal),
                   .step_of_call = g_hash_table_new(g_str_hash, g_str_equal)};
}

static const char *without_repeated_lines(TmArena *arena, TmText rest) {
    g_autoptr(GString) out = g_string_new(NULL);
    for (TmText line; tm_text_next_line(&rest, &line);) {
        guint times = 1;
        for (TmText after = rest, next;
             tm_text_next_line(&after, &next) && next.length == line.length &&
             !memcmp(next.data, line.data, line.length);
             rest = after)
            times++;
        for (guint i = 0; i < (times < LEAST_RUN_OF_LINES ? times : 1); i++) {
            tm_text_append_harmless(out, line, TRUE);
            g_string_append_c(out, '\n');
        }
        if (times >= LEAST_RUN_OF_LINES)
            g_string_append_printf(out, "[… this line %u times …]\n", times);
    }
    return tm_arena_strdup(arena, g_strchomp(out->str));
}

static void add_step(Draft *draft, const char *heading, const char *text, gsize limit) {
    draft->lost_text |= tm_text_was_cut(tm_text(text));
    const char *body = without_repeated_lines(draft->arena, tm_text(text));
    guint first = GPOINTER_TO_UINT(g_hash_table_lookup(draft->step_of_body, body));
    if (first)
        body = tm_arena_printf(draft->arena, "[… the same as in step %u …]", first);
    else if (strlen(body) > LEAST)
        g_hash_table_insert(draft->step_of_body, (char *)body,
                            GUINT_TO_POINTER(draft->steps->len + 1));
    Step step = {draft->turn, heading, tm_text(body), limit};
    g_array_append_val(draft->steps, step);
}

static const char *field(const Draft *draft, const TmJson *payload, const char *key,
                         const char *otherwise) {
    const char *text = tm_json_as_string(draft->arena, payload, key);
    return text ? text : otherwise;
}

/* Strings stand as they are, without JSON's escapes, so that a judge can quote them. */
static const char *members_of(const Draft *draft, const TmJson *node) {
    if (!tm_json_first(node)) return field(draft, node, NULL, "");
    g_autoptr(GString) out = g_string_new(NULL);
    TM_JSON_EACH (member, node)
        g_string_append_printf(out, "%s%s%s\n", member->key ? member->key : "-",
                               member->key ? ": " : " ", members_of(draft, member));
    return tm_arena_strdup(draft->arena, g_strchomp(out->str));
}

static void add_user(Draft *draft, const char *heading, const char *text) {
    draft->turn += !draft->user_spoke_last;
    draft->user_spoke_last = TRUE;
    add_step(draft, heading, text, SAID);
}

static void add_message(Draft *draft, const TmJson *payload, const char *actor) {
    const char *role = field(draft, payload, "role", "assistant");
    const char *text = field(draft, payload, "text", "");
    if (!*text) return;
    if (!g_str_equal(role, "user")) {
        gboolean own = g_str_equal(role, "assistant");
        add_step(draft, own ? actor : tm_arena_printf(draft->arena, "message of the role %s", role),
                 text, own ? SAID : DUMPED);
        draft->agent_acted |= own;
        draft->user_spoke_last &= !own;
    } else if (tm_json_member(payload, "agent")) {
        add_step(draft, "agent briefs a sub-agent", text, SAID);
    } else {
        add_user(draft, "user", text);
    }
}

static void add_call(Draft *draft, const TmJson *payload, const char *actor) {
    add_step(draft,
             tm_arena_printf(draft->arena, "%s calls %s", actor,
                             field(draft, payload, "tool", "a tool")),
             members_of(draft, tm_json_member(payload, "input")), SAID);
    const char *id = field(draft, payload, "call_id", NULL);
    if (id)
        g_hash_table_insert(draft->step_of_call, (char *)id, GUINT_TO_POINTER(draft->steps->len));
    draft->agent_acted = TRUE;
    draft->user_spoke_last = FALSE;
}

static void add_result(Draft *draft, const TmEvent *event) {
    const TmJson *payload = event->payload;
    guint call = GPOINTER_TO_UINT(
        g_hash_table_lookup(draft->step_of_call, field(draft, payload, "call_id", "")));
    gint64 exit_code = tm_json_integer(payload, "exit_code");
    g_autoptr(GString) heading =
        g_string_new(event->type == TM_EVENT_POLICY_DENIED ? "refusal" : "result");
    if (call) g_string_append_printf(heading, " of step %u", call);
    if (exit_code != TM_UNKNOWN)
        g_string_append_printf(heading, ", exit %" G_GINT64_FORMAT, exit_code);
    if (tm_json_true(payload, "is_error")) g_string_append(heading, ", an error");
    add_step(draft, tm_arena_strdup(draft->arena, heading->str),
             members_of(draft, tm_json_member(payload, tm_event_text_field(event->type))), DUMPED);
}

static void add_check(Draft *draft, const TmEvent *event) {
    add_step(draft,
             tm_arena_printf(draft->arena, "check %s, %s",
                             event->type == TM_EVENT_VERIFICATION_PASSED ? "passed" : "failed",
                             field(draft, event->payload, "check", "unnamed")),
             field(draft, event->payload, "output", ""), DUMPED);
}

static void add_event(Draft *draft, const TmEvent *event) {
    const TmJson *payload = event->payload;
    const char *actor = tm_json_member(payload, "agent") ? "sub-agent" : "agent";
    switch (event->type) {
    case TM_EVENT_MESSAGE: add_message(draft, payload, actor); break;
    case TM_EVENT_TOOL_REQUESTED: add_call(draft, payload, actor); break;
    case TM_EVENT_TOOL_COMPLETED:
    case TM_EVENT_POLICY_DENIED: add_result(draft, event); break;
    case TM_EVENT_PLAN_CREATED:
        add_step(draft, "agent plans", members_of(draft, tm_json_member(payload, "steps")), DUMPED);
        break;
    case TM_EVENT_FILE_CHANGED:
        add_step(draft, tm_json_true(payload, "from_diff") ? "found changed at the end" : "changed",
                 field(draft, payload, "path", ""), DUMPED);
        break;
    case TM_EVENT_HUMAN_INTERVENED:
        add_step(draft, "a person steps in", field(draft, payload, "reason", ""), DUMPED);
        break;
    case TM_EVENT_OTHER: draft->lost_text |= g_str_equal(event->other_type, "output_cut"); break;
    default:
        if (tm_event_is_check(event)) add_check(draft, event);
    }
}

void tm_append_indented(GString *out, TmText text) {
    for (TmText line; tm_text_next_line(&text, &line); g_string_append_c(out, '\n'))
        if (line.length) tm_text_append_harmless(g_string_append(out, "    "), line, TRUE);
}

/* A quarter of a long text's room is for the lines of its middle that tell how things went. */
static void append_shortened(GString *out, TmText body, gsize limit) {
    static TmRegex *telling;
    if (g_once_init_enter(&telling))
        g_once_init_leave(&telling,
                          tm_regex_builtin("(?i)error|fail|passed|exception|warning|denied"));
    gsize room = tm_cut_middle(body, limit).middle.length ? limit / 4 : 0;
    TmCut cut = tm_cut_middle(body, limit - room);
    g_autoptr(GString) kept = g_string_new(NULL);
    tm_append_cut(kept, (TmCut){cut.head, cut.middle, tm_text("")});
    for (TmText line; room >= TELLING_LINE && tm_text_next_line(&cut.middle, &line);) {
        if (!tm_regex_matches(telling, line)) continue;
        line = tm_text_head(line, TELLING_LINE);
        g_string_append_printf(kept, "[from the cut] %.*s\n", (int)line.length, line.data);
        room -= MIN(room, tm_text_characters(line) + TM_CUT_MARK_MAX_CHARACTERS);
    }
    g_string_append_len(kept, cut.tail.data, (gssize)cut.tail.length);
    tm_append_indented(out, tm_text_in(kept));
}

static void append_steps(GString *out, const GArray *steps) {
    g_autofree gsize *lengths = g_new(gsize, steps->len + 1);
    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        lengths[i] = MIN(tm_text_characters(step->body), step->limit);
    }
    gsize cap = tm_fair_cap(lengths, steps->len, BUDGET);
    for (guint i = 0, turn = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        if (step->turn > turn)
            g_string_append_printf(out, "%sTurn %u\n", i ? "\n" : "", turn = step->turn);
        g_string_append_printf(out, "[%u] ", i + 1);
        tm_text_append_harmless(out, tm_text_head(tm_text(step->heading), HEADING), FALSE);
        g_string_append(out, ":\n");
        append_shortened(out, step->body, CLAMP(cap, LEAST, step->limit));
    }
}

/* Frees the draft. */
static TmTranscript finish(Draft *draft, const TmDossier *dossier, gboolean is_of_use) {
    g_autoptr(GString) out = g_string_new(NULL), diff = g_string_new(NULL);
    const char *limit = tm_json_string(dossier->finished, "limit");
    if (limit) add_step(draft, "the agent was stopped at its limit of", limit, DUMPED);
    append_steps(out, draft->steps);
    TmText whole = tm_json_text(dossier->finished, "diff");
    tm_append_shared_diff(diff, whole);
    if (whole.data) g_string_append(out, whole.length ? "\nDiff\n" : "\nNo file was changed.\n");
    tm_append_indented(out, tm_text_in(diff));
    g_array_unref(draft->steps);
    g_hash_table_unref(draft->step_of_body);
    g_hash_table_unref(draft->step_of_call);
    return (TmTranscript){is_of_use ? tm_arena_strdup(draft->arena, out->str) : NULL,
                          draft->lost_text || tm_text_was_cut(whole)};
}

static gboolean opens_with(const TmDossier *dossier, const char *task) {
    for (guint i = 0; i < dossier->events->len; i++) {
        const TmEvent *event = tm_dossier_event(dossier, i);
        if (event->type == TM_EVENT_TOOL_REQUESTED) break;
        if (event->type != TM_EVENT_MESSAGE || tm_json_equals(event->payload, "role", "system"))
            continue;
        return tm_json_equals(event->payload, "role", "user") &&
               tm_text_find(tm_event_text(event), task);
    }
    return FALSE;
}

TmTranscript tm_transcript_of_talk(const TmDossier *dossier) {
    Draft draft = draft_new(dossier->arena);
    const char *task = tm_json_string(dossier->started, "task");
    /* An imported task may be a simulated user's briefing, which the agent never heard. */
    gboolean was_said = tm_json_member(dossier->started, "rubric") != NULL;
    if (task && !opens_with(dossier, task))
        add_user(&draft, was_said ? "user" : "the case's task", task);
    for (guint i = 0; i < dossier->events->len; i++)
        add_event(&draft, tm_dossier_event(dossier, i));
    /* With a diff, even an empty one, the agent's silence is a fact and no gap in the record. */
    return finish(&draft, dossier, draft.agent_acted || tm_json_member(dossier->finished, "diff"));
}

TmTranscript tm_transcript_of_changes(const TmDossier *dossier) {
    Draft draft = draft_new(dossier->arena);
    add_step(&draft, "task", field(&draft, dossier->started, "task", ""), SAID);
    gboolean lost_task = draft.lost_text;
    for (guint i = 0; i < dossier->events->len; i++)
        if (tm_event_is_check(tm_dossier_event(dossier, i)))
            add_check(&draft, tm_dossier_event(dossier, i));
    draft.lost_text = lost_task; /* a check's result stands, however much of its output is left */
    return finish(&draft, dossier, tm_json_member(dossier->finished, "diff") != NULL);
}
