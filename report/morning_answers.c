#include "report/morning_answers.h"

#include "report/compare_tables.h"
#include "report/soundness_tables.h"

static TmAnswer *begin(TmMorning *morning, TmSection section, const char *question,
                       const char *verdict, TmTone tone) {
    morning->answers[section] = (TmAnswer){question, verdict, tone, g_ptr_array_new()};
    return &morning->answers[section];
}

static void add(TmAnswer *answer, const char *sentence) {
    g_ptr_array_add(answer->sentences, (char *)sentence);
}

static gboolean ran_together(const TmPairing *pairing) {
    const TmRun *a = pairing->runs[TM_A].runs[0], *b = pairing->runs[TM_B].runs[0];
    return a->key != TM_UNKNOWN && g_strcmp0(a->cohort->batch, b->cohort->batch) == 0;
}

/* The gate goes by the worse side, which a share of both would water down. An earlier night that
 * serves as A is not the one being judged, and a job of other cases says nothing of this one. */
static TmValidity worse_side(const TmMorning *morning, char *name) {
    if (!morning->input.comparison) return (TmValidity){0};
    const TmPairing *pairing = morning->input.comparison->pairing;
    if (pairing->kinds[TM_PAIR_ONLY_A] + pairing->kinds[TM_PAIR_ONLY_B] == pairing->count)
        return (TmValidity){0};
    TmValidity a = tm_validity(pairing, TM_A), b = tm_validity(pairing, TM_B);
    *name = ran_together(pairing) && a.rate > b.rate ? 'A' : 'B';
    return *name == 'A' ? a : b;
}

/* Of B alone: beside a sound A a broken night would look half as bad, and the reverse. */
static const char *broken_environment_words(const TmMorning *morning) {
    const GPtrArray *families = morning->ranking->catalog->families;
    const char *worst = NULL;
    guint most = 0, runs = 0;
    for (guint i = 0; i < families->len; i++) {
        const TmMined *family = families->pdata[i];
        guint met =
            tm_is_open_environment_fault(family) ? tm_morning_runs_of_b(morning, family) : 0;
        if (met > most) most = met, worst = family->pattern.title;
    }
    for (guint i = 0; i < morning->input.set->runs->len; i++)
        runs += g_strcmp0(morning->sides[i], "A") != 0;
    if (!worst || 3 * most < runs) return NULL;
    return tm_arena_printf(morning->arena, "Broken environment: %u of %s%s met \"%s\".", most,
                           morning->input.comparison ? "B's " : "",
                           tm_format_count(morning->arena, runs, "run"), worst);
}

void tm_answer_soundness(TmMorning *morning, const TmSoundness *soundness) {
    TmArena *arena = morning->arena;
    const TmNightHealth *total = &soundness->total;
    guint missing = total->missing_trials + total->missing_cases;
    double lost = (double)(total->invalid + total->unjudged + total->copies + missing) /
                  (total->runs + missing);
    double limit = tm_policy_default().limits[TM_RULE_VALIDITY];
    char side = 0;
    TmValidity worse = worse_side(morning, &side);
    gboolean none_in_batch = lost == 0 && !soundness->changed_cases && !soundness->mixed_count;
    gboolean by_side = worse.rate > fmax(lost, limit) || (none_in_batch && worse.missing_cases);
    if (by_side) lost = worse.rate;
    gboolean unsound = lost > limit || soundness->mixed_count;
    gboolean flawless = lost == 0 && !soundness->changed_cases;
    TmAnswer *answer = begin(morning, TM_SECTION_SOUNDNESS, "Was the night sound?",
                             flawless ? "Sound" : "Sound enough", TM_TONE_GOOD);
    const char *broken = broken_environment_words(morning);
    if (broken) {
        answer->verdict = "Broken environment";
        answer->tone = TM_TONE_OPEN;
        add(answer, broken);
        if (flawless && !unsound) return;
    }
    if (unsound) answer->verdict = "Not sound", answer->tone = TM_TONE_BAD;
    const char *opening = answer->sentences->len ? "Also" : answer->verdict;
    if (soundness->mixed_count && lost <= limit)
        add(answer,
            tm_arena_printf(arena, "%s: one harness name stands for several versions.", opening));
    else if (lost > 0)
        add(answer,
            tm_arena_printf(arena, "%s: %s of %s trials tell nothing (limit %.0f%%).", opening,
                            tm_format(arena, TM_STYLE_RATE, lost),
                            by_side ? tm_arena_printf(arena, "%c's", side) : "the", 100 * limit));
    if (by_side && worse.missing_cases > total->missing_cases)
        add(answer, tm_arena_printf(arena, "B is missing %s that A ran.",
                                    tm_format_count(arena, worse.missing_cases, "case")));
    if (!by_side || !none_in_batch) add(answer, tm_soundness_words(arena, soundness));
}

/* A better total can hide these. */
static void add_fallen_slices(TmAnswer *answer, TmArena *arena, const TmTable *slices) {
    g_autoptr(GPtrArray) fallen = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (guint row = 0; row < slices->rows->len; row++)
        if (tm_json_equals(tm_table_get(slices, row, "verdict"), NULL,
                           tm_conclusion_names[TM_WORSE]))
            g_ptr_array_add(
                fallen,
                tm_arena_printf(arena, "%s (%s)",
                                tm_json_string(tm_table_get(slices, row, "value"), NULL),
                                tm_format(arena, TM_STYLE_POINTS,
                                          tm_json_real(tm_table_get(slices, row, "delta"), NULL))));
    if (fallen->len)
        add(answer, tm_arena_printf(arena, "B is worse beyond chance in %s.",
                                    tm_format_names(arena, (const char *const *)fallen->pdata)));
}

/* Of the patterns that differ, the largest rise: a change can bring a fault of its own. */
static void add_risen_pattern(TmAnswer *answer, TmArena *arena, const TmTable *patterns) {
    for (guint row = 0; patterns && row < patterns->rows->len; row++) {
        double in_a = tm_json_real(tm_table_get(patterns, row, "a_rate"), NULL);
        double in_b = tm_json_real(tm_table_get(patterns, row, "b_rate"), NULL);
        if (!(in_b > in_a)) continue;
        add(answer, tm_arena_printf(arena, "B meets \"%s\" more: in %s of runs, A in %s.",
                                    tm_json_string(tm_table_get(patterns, row, "title"), NULL),
                                    tm_format(arena, TM_STYLE_RATE, in_b),
                                    tm_format(arena, TM_STYLE_RATE, in_a)));
        return;
    }
}

static void answer_comparison(TmMorning *morning) {
    static const struct {
        const char *verdict;
        TmTone tone;
    } verdicts[] = {[TM_CANNOT_TELL] = {"Cannot tell yet", TM_TONE_OPEN},
                    [TM_BETTER] = {"B is better", TM_TONE_GOOD},
                    [TM_WORSE] = {"B is worse", TM_TONE_BAD}};
    const TmPairing *pairing = morning->input.comparison->pairing;
    TmConclusion conclusion = pairing->difference.conclusion;
    TmAnswer *answer = begin(morning, TM_SECTION_COMPARE, "Is B better than A?",
                             verdicts[conclusion].verdict, verdicts[conclusion].tone);
    /* `compare` opens with its answer and how sure that is. Of the rest, only warnings matter here.
     */
    const TmResult *section = morning->sections[TM_SECTION_COMPARE];
    for (guint i = 0; i < section->parts->len; i++) {
        const TmPart *part = &g_array_index(section->parts, TmPart, i);
        if (part->kind <= TM_PART_SENTENCE && (i < 2 || g_str_has_prefix(part->text, "Warning")))
            add(answer, part->text);
    }
    add_fallen_slices(answer, morning->arena, tm_result_table(section, "slices"));
    add_risen_pattern(answer, morning->arena, tm_result_table(section, "patterns"));
}

void tm_answer_rates(TmMorning *morning) {
    if (morning->input.comparison) {
        answer_comparison(morning);
        return;
    }
    const TmResult *section = morning->sections[TM_SECTION_STATS];
    const TmTable *groups = tm_result_table(section, "groups");
    const TmJson *rate = groups->rows->len == 1 ? tm_table_get(groups, 0, "pass_at_1") : NULL;
    const char *verdict = rate ? tm_format(morning->arena, TM_STYLE_RATE, tm_json_real(rate, NULL))
                          : groups->rows->len > 1
                              ? tm_format_count(morning->arena, groups->rows->len, "group")
                              : "No verdicts";
    TmAnswer *answer = begin(morning, TM_SECTION_STATS, "How many pass?", verdict, TM_TONE_OPEN);
    add(answer, g_array_index(section->parts, TmPart, 0).text);
}

void tm_answer_gate(TmMorning *morning) {
    static const char *const verdicts[] = {
        [TM_GATE_PASS] = "Passes", [TM_GATE_UNDECIDED] = "Undecided", [TM_GATE_FAIL] = "Fails"};
    static const TmTone tones[] = {[TM_GATE_PASS] = TM_TONE_GOOD,
                                   [TM_GATE_UNDECIDED] = TM_TONE_OPEN,
                                   [TM_GATE_FAIL] = TM_TONE_BAD};
    const TmGate *gate = morning->input.gate;
    add(begin(morning, TM_SECTION_GATE, "What does the gate say?", verdicts[gate->verdict],
              tones[gate->verdict]),
        tm_gate_headline(morning->arena, gate));
}
