#include "report/coverage.h"

#include "stats/confounds.h"
#include "stats/figures.h"
#include "stats/groups.h"
#include "stats/soundness.h"

enum { MOST_NAMED = 3 };

const char *tm_format_names(TmArena *arena, const char *const *names) {
    guint count = g_strv_length((char **)names);
    guint named = count > MOST_NAMED + 1 ? MOST_NAMED : count;
    g_autoptr(GString) words = g_string_new(NULL);
    for (guint i = 0; i < named; i++)
        g_string_append_printf(words, "%s%s", !i ? "" : i + 1 == count ? " and " : ", ", names[i]);
    if (named < count) g_string_append_printf(words, " and %u more", count - named);
    return tm_arena_strdup(arena, words->str);
}

static void append_item(GString *list, const char *item) {
    g_string_append_printf(list, "%s%s", list->len ? ", " : "", item);
}

const char *tm_describe_runs(TmArena *arena, TmRunList runs) {
    static const char *const keys[] = {"suite", "harness", "model", "batch"};
    TmRunList samples = tm_cohort_samples(arena, runs);
    g_autoptr(GString) words = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char **values = tm_distinct_values(arena, samples, keys[i]);
        guint count = g_strv_length((char **)values);
        if (count)
            append_item(words, count > 1 ? tm_format_count(arena, count, keys[i])
                                         : tm_arena_printf(arena, "%s %s", keys[i], *values));
    }
    return words->len ? tm_arena_strdup(arena, words->str) : "no labels";
}

const char *tm_case_name(const TmCase *eval_case) {
    return eval_case->case_id ? eval_case->case_id : "(no case id)";
}

const char *tm_format_p_value(TmArena *arena, double p_value) {
    const char *number = tm_format(arena, TM_STYLE_P_VALUE, p_value);
    return *number == '<' ? tm_arena_printf(arena, "p < %s", number + 1)
                          : tm_arena_printf(arena, "p = %s", number);
}

const char *tm_change_name(const TmChange *change) {
    static const char *const names[TM_MEASURES] = {"cost", "tokens", "steps", "duration"};
    return change->estimated ? "estimated cost" : names[change->measure];
}

void tm_say_sides(TmResult *result, const TmComparison *comparison) {
    TmArena *arena = result->arena;
    for (int side = 0; side < TM_SIDES; side++) {
        TmRunList runs = comparison->pairing->runs[side];
        if (!comparison->names[side]) continue;
        TmRates rates = tm_rates(runs);
        g_autoptr(GString) counts = g_string_new(tm_format_count(arena, runs.count, "run"));
        for (TmOutcome outcome = TM_OUTCOME_INVALID; outcome < TM_OUTCOMES; outcome++)
            if (rates.outcomes[outcome])
                g_string_append_printf(counts, ", %u %s", rates.outcomes[outcome],
                                       tm_outcome_names[outcome]);
        tm_result_say(result, TM_PART_HINT, "%c: %s; %s", "AB"[side], tm_describe_runs(arena, runs),
                      counts -> str);
    }
}

static void say_left_out(TmResult *result, const TmPairing *pairing) {
    static const char *const reasons[TM_PAIR_KINDS] = {
        [TM_PAIR_ONLY_A] = "run by A only",
        [TM_PAIR_ONLY_B] = "run by B only",
        [TM_PAIR_CHANGED] = "changed between the sides",
        [TM_PAIR_NO_VERDICT] = "with no verdict on one side"};
    g_autoptr(GString) words = g_string_new(NULL);
    for (TmPairKind kind = TM_PAIR_ONLY_A; kind < TM_PAIR_KINDS; kind++)
        if (pairing->kinds[kind])
            append_item(
                words, tm_arena_printf(result->arena, "%s %s",
                                       tm_format_count(result->arena, pairing->kinds[kind], "case"),
                                       reasons[kind]));
    if (words->len) tm_result_say(result, TM_PART_SENTENCE, "Left out: %s.", words->str);
}

const char *tm_blurred_side_words(TmArena *arena, const TmPairing *pairing) {
    const char **names[TM_SIDES];
    for (int side = 0; side < TM_SIDES; side++)
        names[side] =
            tm_distinct_values(arena, tm_cohort_samples(arena, pairing->runs[side]), "harness");
    for (int side = TM_B; side >= TM_A && !g_strv_equal(names[TM_A], names[TM_B]); side--)
        if (names[side][0] && names[side][1])
            return tm_arena_printf(arena, "%c mixes the harnesses %s", "AB"[side],
                                   tm_format_names(arena, names[side]));
    return NULL;
}

static void say_if_mixed(TmResult *result, const TmPairing *pairing, int side) {
    TmArena *arena = result->arena;
    TmRunList samples = tm_cohort_samples(arena, pairing->runs[side]);
    TmMixedHarness mixed;
    if (g_strv_length((char **)tm_distinct_values(arena, samples, "harness")) == 1 &&
        tm_harness_is_mixed(arena, samples, &mixed))
        tm_result_say(result, TM_PART_SENTENCE,
                      "Warning: %c mixes versions of its harness (%s %s).", "AB"[side], mixed.key,
                      tm_format_names(arena, mixed.versions));
}

void tm_say_caveats(TmResult *result, const TmComparison *comparison) {
    TmArena *arena = result->arena;
    const TmPairing *pairing = comparison->pairing;
    if (!comparison->names[TM_A]) return;
    say_left_out(result, pairing);
    guint shared = tm_shared_runs(pairing);
    if (shared)
        tm_result_say(result, TM_PART_SENTENCE,
                      "Warning: the sides share %s, which makes them look alike.",
                      tm_format_count(arena, shared, "run"));
    const char *blurred = tm_blurred_side_words(arena, pairing);
    if (blurred) tm_result_say(result, TM_PART_SENTENCE, "Warning: %s.", blurred);
    for (int side = 0; side < TM_SIDES; side++) say_if_mixed(result, pairing, side);
    for (const TmConfound *each = tm_confounds(arena, pairing, comparison->keys); each->aspect;
         each++)
        if (!each->meant)
            tm_result_say(result, TM_PART_SENTENCE,
                          "Warning: the sides differ in %s (A: %s; B: %s), which may be the cause "
                          "of any change.",
                          each->aspect, tm_format_names(arena, each->values[TM_A]),
                          tm_format_names(arena, each->values[TM_B]));
}
