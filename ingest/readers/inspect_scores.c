/* Which of a sample's scores is its verdict, and what that value means. */
#include "base/error.h"
#include "ingest/readers/inspect.h"

/* As Inspect's own value_to_float(), but what that calls 0 with a warning is NAN. */
static double number_of(const TmJson *value) {
    static const struct {
        const char *word;
        double number;
    } words[] = {{"C", 1},   {"P", 0.5}, {"I", 0},    {"N", 0},
                 {"yes", 1}, {"no", 0},  {"true", 1}, {"false", 0}};
    if (tm_json_is(value, TM_JSON_BOOLEAN)) return tm_json_true(value, NULL);
    const char *word = tm_json_string(value, NULL);
    for (gsize i = 0; word && i < G_N_ELEMENTS(words); i++)
        if (!g_ascii_strcasecmp(word, words[i].word)) return words[i].number;
    return tm_json_real(value, NULL);
}

static void add_score(TmArena *arena, TmJson *all, const char *name, const TmJson *value,
                      const TmJson *score) {
    TmJson *entry = tm_json_add(arena, all, name, TM_JSON_OBJECT);
    tm_json_add_node(arena, entry, "value", value);
    tm_json_add_node(arena, entry, "score", score);
}

/* {name: {value, score}}. Each key of a value that is an object is a scorer, SCORER.KEY. */
static const TmJson *scores_of(TmArena *arena, const TmJson *sample) {
    TmJson *all = tm_json_new(arena, TM_JSON_OBJECT);
    TM_JSON_EACH (score, tm_json_get(sample, "scores")) {
        const TmJson *value = tm_json_get(score, "value");
        if (!score->key) continue;
        if (!tm_json_is(value, TM_JSON_OBJECT))
            add_score(arena, all, score->key, value, score);
        else
            TM_JSON_EACH (part, value)
                add_score(arena, all, tm_arena_printf(arena, "%s.%s", score->key, part->key), part,
                          score);
    }
    const TmJson *only = tm_json_get(sample, "score"); /* in logs of version 1 */
    if (only && !all->count) add_score(arena, all, "score", tm_json_get(only, "value"), only);
    return all;
}

/* A name in full, else the scorer or the key of SCORER.KEY. */
static const TmJson *score_named(const TmJson *scores, const char *name) {
    const TmJson *exact = tm_json_member(scores, name);
    if (exact) return exact;
    TM_JSON_EACH (score, scores) {
        const char *dot = strchr(score->key, '.');
        if (dot && (g_str_equal(dot + 1, name) ||
                    tm_text_is(tm_text_of(score->key, dot - score->key), name)))
            return score;
    }
    return NULL;
}

static gboolean is_declared(const TmInspectLog *log, const char *name) {
    TM_JSON_EACH (scorer, tm_json_get(log->header, "eval.scorers"))
        if (tm_json_equals(scorer, "name", name)) return TRUE;
    return FALSE;
}

static gboolean choose_scorer(TmReader *reader, TmInspectLog *log, const TmJson *scores,
                              GError **error) {
    const char *wanted = reader->options->scorer;
    const TmJson *chosen = wanted ? score_named(scores, wanted) : tm_json_first(scores);
    if (!chosen)
        return is_declared(log, wanted) ||
               tm_fail(error, TM_ERROR_USAGE, "there is no scorer '%s'. The scorers are %s", wanted,
                       tm_reader_scorer_names(reader, scores));
    log->scorer = tm_arena_strdup(reader->file_arena, chosen->key);
    tm_reader_note_scorer(reader, scores, log->scorer);
    return TRUE;
}

static void keep_all_scores(TmReader *reader, const TmJson *scores) {
    TmJson *numbers = tm_json_new(reader->arena, TM_JSON_OBJECT);
    TM_JSON_EACH (score, scores)
        tm_json_add_real(reader->arena, numbers, score->key,
                         number_of(tm_json_get(score, "value")));
    if (scores->count > 1) tm_set(reader, reader->finished, "scores", numbers);
}

gboolean tm_inspect_emit_scores(TmReader *reader, TmInspectLog *log, const TmJson *sample,
                                GError **error) {
    const TmJson *scores = scores_of(reader->arena, sample);
    if (!scores->count) return TRUE;
    if (!log->scorer && !choose_scorer(reader, log, scores, error)) return FALSE;
    keep_all_scores(reader, scores);
    const TmJson *chosen = log->scorer ? tm_json_member(scores, log->scorer) : NULL;
    const TmJson *value = tm_json_get(chosen, "value");
    double number = number_of(value);
    if (isnan(number)) {
        if (value && !log->told_of_values)
            tm_reader_problem(reader, TM_PROBLEM_WARNING,
                              "the scorer '%s' gives values that are neither numbers nor C, P, I "
                              "or N; those runs are unjudged",
                              log->scorer);
        log->told_of_values |= value != NULL;
        return TRUE;
    }
    tm_emit_score(reader, number);
    tm_set_string(reader, reader->finished, "scorer", log->scorer);
    tm_emit_check(reader, reader->finished_ms, log->scorer,
                  tm_json_equals(reader->finished, "outcome", "pass"),
                  tm_json_text(tm_json_any(chosen, "score.explanation", "score.answer"), NULL));
    return TRUE;
}
