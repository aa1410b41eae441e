#include "mine/fact.h"

#include "mine/naming.h"

enum {
    BRIEF_BYTES = 500,
    OPENING_BYTES = 80,
    CLOSING_BYTES = 160,
    WORDS_BYTES = 200,
    XARGS_STATUS = 123,       /* its command exited with anything from 1 to 125 */
    BROKEN_PIPE_STATUS = 141, /* `| head` had read enough */
};

static TmText text_of(const TmJson *payload, const char *key) {
    return tm_json_text(tm_json_member(payload, key), NULL);
}

static guint32 status_signs(const TmJson *payload, gint64 exit_code) {
    guint32 flagged = tm_json_true(tm_json_member(payload, "is_error"), NULL) ? TM_SIGN_FLAGGED : 0;
    if (exit_code == 0 || exit_code == TM_UNKNOWN || exit_code == BROKEN_PIPE_STATUS)
        return flagged;
    return flagged |
           (exit_code == 1 || exit_code == XARGS_STATUS ? TM_SIGN_STATUS_ONE : TM_SIGN_BAD_STATUS);
}

static gint64 exit_code_of(const TmJson *payload) {
    return tm_json_integer(tm_json_member(payload, "exit_code"), NULL);
}

/* "cat: ..." is the program speaking, even at status 0 in a pipeline. Where there is no status,
 * "Error: ..." is all that a tool has to say so with. */
static gboolean opens_as_complaint(const TmRules *rules, const TmJson *payload, TmText text) {
    TmText opening = tm_text_of(text.data, MIN(text.length, OPENING_BYTES));
    const char *colon = opening.length ? memchr(opening.data, ':', opening.length) : NULL;
    if (colon && colon + 1 < text.data + text.length && colon[1] == ' ' &&
        !memchr(text.data, ' ', colon - text.data)) {
        const char *slash = memrchr(text.data, '/', colon - text.data);
        const char *name = slash ? slash + 1 : text.data;
        if (g_ascii_islower(*name) &&
            tm_program_roles(rules->lexicon, tm_text_of(name, colon - name), tm_text(NULL)) &&
            text.length <= BRIEF_BYTES)
            return TRUE;
    }
    return exit_code_of(payload) == TM_UNKNOWN && !tm_json_member(payload, "is_error") &&
           tm_says(rules->lexicon, TM_REFUSAL, opening);
}

static gboolean result_shows_failure(const TmRules *rules, const TmJson *payload, TmText text) {
    if (status_signs(payload, exit_code_of(payload))) return TRUE;
    guint roles = tm_tool_roles(rules->lexicon, text_of(payload, "tool"));
    if (roles & (TM_ROLE_READ | TM_ROLE_SEARCH) && text.length > BRIEF_BYTES) return FALSE;
    /* These tools show files, and an error in a file is none of theirs. */
    gboolean shows_files = roles & (TM_ROLE_READ | TM_ROLE_SEARCH | TM_ROLE_EDIT | TM_ROLE_EDITOR);
    return opens_as_complaint(rules, payload, text) ||
           (!shows_files && tm_text_reports_failure(rules->fingerprints, text));
}

gboolean tm_event_shows_failure(const TmRules *rules, const TmEvent *event) {
    switch (event->type) {
    case TM_EVENT_POLICY_DENIED:
    case TM_EVENT_VERIFICATION_FAILED: return TRUE;
    case TM_EVENT_RUN_FINISHED: return tm_event_text(event).length > 0;
    case TM_EVENT_TOOL_COMPLETED:
        return result_shows_failure(rules, event->payload, tm_event_text(event));
    default: return FALSE;
    }
}

/* Two test runs that differ only in "in 0.52s" have the same result. */
static guint64 hash_of_result(TmText text) {
    if (!text.length) return tm_hash(tm_text(""), 0);
    const char *end = text.data + text.length, *from = end - MIN(text.length, CLOSING_BYTES);
    for (const char *point = end; (point = memrchr(from, '.', point - from));) {
        const char *start = point, *after = point + 1;
        while (after < end && g_ascii_isdigit(*after)) after++;
        if (after == point + 1) continue;
        after += after < end && *after == ' ';
        if (after == end || (*after != 's' && *after != 'm')) continue;
        while (start > text.data && g_ascii_isdigit(start[-1])) start--;
        return tm_hash(tm_text_of(after, end - after),
                       tm_hash(tm_text_of(text.data, start - text.data), 0));
    }
    return tm_hash(text, 0);
}

static void read_result(const TmRules *rules, const TmEvent *event, gboolean shows_failure,
                        TmArena *arena, TmFact *fact) {
    TmText text = tm_event_text(event);
    fact->content = hash_of_result(text);
    if (!shows_failure) return;
    gint64 exit_code = exit_code_of(event->payload);
    TmEvidence evidence = TM_EVIDENCE_NONE;
    fact->pattern = tm_name_error(rules, text, exit_code, arena, &evidence);
    fact->signs = status_signs(event->payload, exit_code);
    if (evidence >= TM_EVIDENCE_LIKELY) fact->signs |= TM_SIGN_ERROR_TEXT;
    if (evidence == TM_EVIDENCE_CERTAIN) fact->signs |= TM_SIGN_ERROR_REPORT;
    if (evidence >= TM_EVIDENCE_LIKELY && opens_as_complaint(rules, event->payload, text))
        fact->signs |= TM_SIGN_COMPLAINT;
    if (text.length <= BRIEF_BYTES) fact->signs |= TM_SIGN_BRIEF;
    if (!tm_text_trim(text).length) fact->signs |= TM_SIGN_SILENT;
}

static const char *ends_of(TmText text, TmArena *arena) {
    if (text.length <= 2 * (gsize)WORDS_BYTES)
        return text.length ? tm_arena_copy(arena, text.data, text.length) : NULL;
    char *ends = tm_arena_alloc(arena, 2 * WORDS_BYTES + 2);
    memcpy(ends, text.data, WORDS_BYTES);
    ends[WORDS_BYTES] = '\n';
    memcpy(ends + WORDS_BYTES + 1, text.data + text.length - WORDS_BYTES, WORDS_BYTES);
    ends[2 * WORDS_BYTES + 1] = '\0';
    return ends;
}

/* A call is the same however the agent describes it, and two agents never make the same call. */
static guint64 hash_of_request(const TmJson *payload) {
    const TmJson *input = tm_json_member(payload, "input");
    guint64 hash = 0;
    if (tm_json_member(input, "command") && tm_json_member(input, "description"))
        hash = tm_json_hash(tm_json_member(input, "command"));
    else
        hash = tm_json_hash(input);
    if (tm_json_member(payload, "agent")) hash += tm_json_hash(tm_json_member(payload, "agent"));
    return tm_hash(text_of(payload, "tool"), hash);
}

static void read_request(const TmRules *rules, const TmJson *payload, TmArena *arena,
                         TmFact *fact) {
    fact->content = hash_of_request(payload);
    fact->action = tm_action_of(rules->lexicon, payload, arena);
    if (!(fact->action->roles & TM_ROLE_FINISH)) return;
    TM_JSON_EACH (member, tm_json_member(payload, "input"))
        if (!fact->words) fact->words = ends_of(tm_json_text(member, NULL), arena);
}

/* Ticking a step off is no new plan, so only the words of the steps count. */
static guint64 hash_of_plan(const TmJson *payload) {
    static const char *const word_fields[] = {"content", "step", "description", "text", "title"};
    guint64 hash = 1;
    TM_JSON_EACH (step, tm_json_member(payload, "steps")) {
        const TmJson *words = step;
        for (gsize i = 0; words == step && i < G_N_ELEMENTS(word_fields); i++)
            if (tm_json_member(step, word_fields[i])) words = tm_json_member(step, word_fields[i]);
        hash = hash * 31 + tm_json_hash(words);
    }
    return hash;
}

static const TmAction *changes_in(const TmRules *rules, const TmEvent *event, TmArena *arena) {
    const TmJson *payload = event->payload;
    TmEdits edits = {.lexicon = rules->lexicon, .arena = arena};
    if (event->type == TM_EVENT_RUN_FINISHED) {
        if (!tm_json_member(payload, "diff")) return NULL;
        tm_edits_add_patch(&edits, text_of(payload, "diff"));
    } else {
        TmEdit *edit = tm_edits_add(&edits, TM_EDIT_CHANGE, text_of(payload, "path"), tm_text(NULL),
                                    tm_text(NULL));
        edit->weakens = edit->test && tm_json_integer(payload, "added") == 0 &&
                        tm_json_integer(payload, "removed") > 1;
    }
    TmAction *action = tm_arena_new0(arena, TmAction, 1);
    action->edits = edits.first;
    /* What was read off the workspace afterwards does not say when it changed. */
    if (event->type == TM_EVENT_FILE_CHANGED && !tm_json_member(payload, "from_diff"))
        action->roles = TM_ROLE_EDIT;
    return action;
}

static const TmJson *without_long_texts(const TmJson *payload, TmArena *arena) {
    TmJson *kept = tm_json_new(arena, TM_JSON_OBJECT);
    TM_JSON_EACH (member, payload) {
        TmText key = tm_json_key(member);
        if (!tm_text_is(key, "task") && !tm_text_is(key, "diff") && !tm_text_is(key, "output"))
            tm_json_add_node(arena, kept, tm_arena_copy(arena, key.data, key.length),
                             tm_json_copy(arena, member));
    }
    return kept;
}

void tm_fact_of(const TmRules *rules, const TmEvent *event, gboolean shows_failure, TmArena *arena,
                TmFact *fact) {
    const TmJson *payload = event->payload, *call_id = tm_json_member(payload, "call_id");
    *fact = (TmFact){.sequence = event->sequence,
                     .timestamp_ms = event->timestamp_ms,
                     .type = event->type,
                     .call = call_id ? tm_json_hash(call_id) : 0};
    switch (event->type) {
    case TM_EVENT_TOOL_REQUESTED: read_request(rules, payload, arena, fact); return;
    case TM_EVENT_TOOL_COMPLETED: read_result(rules, event, shows_failure, arena, fact); return;
    case TM_EVENT_POLICY_DENIED: fact->pattern = tm_name_denial(rules, event, arena); return;
    case TM_EVENT_PLAN_CREATED: fact->content = hash_of_plan(payload); return;
    case TM_EVENT_FILE_CHANGED: fact->action = changes_in(rules, event, arena); return;
    case TM_EVENT_MESSAGE:
        fact->content = tm_hash(tm_event_text(event), 0);
        if (tm_text_is(text_of(payload, "role"), "assistant") && !tm_json_member(payload, "agent"))
            fact->words = ends_of(tm_event_text(event), arena);
        return;
    case TM_EVENT_VERIFICATION_FAILED: fact->pattern = tm_name_check(rules, event, arena); break;
    case TM_EVENT_RUN_FINISHED:
        if (shows_failure)
            fact->pattern = tm_name_outage(rules, tm_event_text(event),
                                           tm_json_true(payload, "judge_error"), arena);
        fact->action = changes_in(rules, event, arena);
        break;
    case TM_EVENT_RUN_STARTED:
    case TM_EVENT_VERIFICATION_PASSED:
    case TM_EVENT_SEMANTIC_REVIEWED:
    case TM_EVENT_HUMAN_INTERVENED: break;
    default: return;
    }
    fact->payload = without_long_texts(payload, arena);
}

void tm_fact_keep(TmFact *fact, TmArena *arena) {
    if (fact->pattern) fact->pattern = tm_pattern_copy(arena, fact->pattern);
    if (fact->payload) fact->payload = tm_json_copy(arena, fact->payload);
    if (fact->words) fact->words = tm_arena_strdup(arena, fact->words);
    if (!fact->action) return;
    TmAction *action = tm_arena_alloc(arena, sizeof *action);
    *action = *fact->action;
    action->edits = tm_edits_copy(arena, action->edits);
    fact->action = action;
}
