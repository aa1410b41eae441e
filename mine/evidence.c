#include "mine/evidence.h"

#include "mine/action.h"
#include "stats/cases.h"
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

typedef struct {
    const TmRun *run;
    gint64 sequence;
    gboolean telling; /* it ended in the way that the pattern is blamed for */
} Candidate;

struct TmShortlist {
    const TmMined *mined;
    guint most;
    GPtrArray *candidates; /* for each member, a GArray of Candidate */
};

static const TmMined *member_at(const TmMined *mined, guint index) {
    return mined->members ? mined->members->pdata[index] : mined;
}

TmShortlist *tm_shortlist_new(const TmMined *mined, guint most) {
    GPtrArray *candidates = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    while (candidates->len < (mined->members ? mined->members->len : 1))
        g_ptr_array_add(candidates, g_array_new(FALSE, FALSE, sizeof(Candidate)));
    return g_memdup2(&(TmShortlist){mined, most, candidates}, sizeof(TmShortlist));
}

void tm_shortlist_free(TmShortlist *shortlist) {
    if (shortlist) g_ptr_array_unref(shortlist->candidates);
    g_free(shortlist);
}

static void add_candidates(GArray *candidates, const TmRunSet *set, const TmMined *mined) {
    TmOutcome telling =
        mined->pattern.kind == TM_PATTERN_OUTAGE ? TM_OUTCOME_INVALID : TM_OUTCOME_FAIL;
    for (guint i = 0; i < mined->meetings->len; i++) {
        const TmRun *run = tm_run_at(set, tm_meeting_at(mined, i)->run);
        Candidate candidate = {run, tm_meeting_at(mined, i)->sequence, run->outcome == telling};
        g_array_append_val(candidates, candidate);
    }
}

static int newest_first(const void *left, const void *right) {
    const TmRun *a = ((const Candidate *)left)->run, *b = ((const Candidate *)right)->run;
    if (a->date_ms != b->date_ms) return a->date_ms > b->date_ms ? -1 : 1;
    return tm_compare_labels(a, b);
}

/* Of the telling ones and of the others, only the newest can be chosen, or the newest of one of the
 * newest cases. */
static void keep_eligible(GArray *candidates, guint most, GArray *kept, TmArena *arena) {
    g_array_sort(candidates, newest_first);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint runs[2] = {0}, cases[2] = {0};
    for (guint i = 0; i < candidates->len; i++) {
        Candidate each = g_array_index(candidates, Candidate, i);
        gsize its_case = 2 * (gsize)each.run->eval_case->number + each.telling;
        gboolean new_case =
            cases[each.telling] < most && g_hash_table_add(seen, GSIZE_TO_POINTER(its_case));
        cases[each.telling] += new_case;
        if (runs[each.telling]++ >= most && !new_case) continue;
        each.run = tm_copy_run(arena, each.run);
        g_array_append_val(kept, each);
    }
}

void tm_shortlist_offer(TmShortlist *shortlist, const TmRunSet *part, TmArena *arena) {
    for (guint i = 0; i < shortlist->candidates->len; i++) {
        g_autoptr(GArray) offered = g_array_new(FALSE, FALSE, sizeof(Candidate));
        add_candidates(offered, part, member_at(shortlist->mined, i));
        keep_eligible(offered, shortlist->most, shortlist->candidates->pdata[i], arena);
    }
}

/* The one that adds most to those already chosen, or NULL if none is left. */
static const Candidate *best_candidate(const GArray *candidates, const GArray *chosen) {
    const Candidate *best = NULL;
    int best_score = -1;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *each = &g_array_index(candidates, Candidate, i);
        gboolean new_case = TRUE, new_run = TRUE;
        for (guint j = 0; j < chosen->len; j++) {
            const TmRun *other = g_array_index(chosen, TmExample, j).run;
            new_run &= other->key != each->run->key;
            new_case &= other->eval_case->number != each->run->eval_case->number;
        }
        int score = 2 * each->telling + new_case;
        if (new_run &&
            (!best || score > best_score || (score == best_score && newest_first(each, best) < 0)))
            best = each, best_score = score;
    }
    return best;
}

GArray *tm_shortlist_examples(const TmShortlist *shortlist, TmStore *store, TmArena *arena,
                              GError **error) {
    g_autoptr(GArray) examples = g_array_new(FALSE, FALSE, sizeof(TmExample));
    guint members = shortlist->candidates->len;
    for (guint turn = 0, idle = 0; examples->len < shortlist->most && idle < members; turn++) {
        guint member = turn % members;
        const Candidate *best = best_candidate(shortlist->candidates->pdata[member], examples);
        idle = best ? 0 : idle + 1;
        if (!best) continue;
        TmExample example = {.run = best->run, .sequence = best->sequence};
        if (!quote(store, &member_at(shortlist->mined, member)->pattern, &example, arena, error))
            return NULL;
        g_array_append_val(examples, example);
    }
    return g_steal_pointer(&examples);
}

GArray *tm_examples(TmStore *store, const TmRunSet *set, const TmMined *mined, guint most,
                    TmArena *arena, GError **error) {
    g_autoptr(TmShortlist) shortlist = tm_shortlist_new(mined, most);
    for (guint i = 0; i < shortlist->candidates->len; i++)
        add_candidates(shortlist->candidates->pdata[i], set, member_at(mined, i));
    return tm_shortlist_examples(shortlist, store, arena, error);
}
