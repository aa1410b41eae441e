#include "stats/figures.h"

#include "stats/percentile.h"
#include "stats/prices.h"

/* Trials of one batch may run side by side, so there their numbers give the order. */
static gboolean came_before(const TmRun *a, const TmRun *b) {
    if (a->trial != b->trial &&
        (a->cohort == b->cohort || g_strcmp0(a->cohort->batch, b->cohort->batch) == 0))
        return a->trial < b->trial;
    return a->date_ms != b->date_ms ? a->date_ms < b->date_ms : a->key < b->key;
}

static guint attempts_to_success(const TmTrials *trials) {
    if (!trials->outcomes[TM_OUTCOME_FAIL]) return 1;
    const TmRun *const *runs = trials->trials.runs, *first_pass = NULL;
    for (guint i = 0; i < trials->trials.count; i++)
        if (runs[i]->outcome == TM_OUTCOME_PASS &&
            (!first_pass || came_before(runs[i], first_pass)))
            first_pass = runs[i];
    guint attempts = 1;
    for (guint i = 0; first_pass && i < trials->trials.count; i++)
        attempts += runs[i]->outcome == TM_OUTCOME_FAIL && came_before(runs[i], first_pass);
    return attempts;
}

/* Cases count equally, so their trials are worth as much as that many cases with the harmonic mean
 * of their numbers of trials. */
static double most_trials(double cases, double sum_of_inverses) {
    return cases ? cases * cases / sum_of_inverses : 0;
}

TmRates tm_rates(TmRunList runs) {
    TmRates rates = {.runs = runs.count};
    TmMoments case_rates = {0}, attempts = {0};
    double inverses = 0;
    for (TmTrials trials; tm_next_case(&runs, &trials); rates.cases++) {
        for (int i = 0; i < TM_OUTCOMES; i++) rates.outcomes[i] += trials.outcomes[i];
        if (!tm_trials_judged(&trials)) continue;
        tm_moments_add(&case_rates, tm_trials_rate(&trials));
        inverses += 1.0 / tm_trials_judged(&trials);
        if (trials.outcomes[TM_OUTCOME_PASS])
            tm_moments_add(&attempts, attempts_to_success(&trials));
    }
    double passed = rates.outcomes[TM_OUTCOME_PASS];
    double judged = passed + rates.outcomes[TM_OUTCOME_FAIL];
    rates.pooled_rate = judged ? passed / judged : NAN;
    rates.pooled = tm_wilson(passed, judged);
    rates.pass_at_1 = tm_mean_rate(&case_rates, most_trials(case_rates.count, inverses));
    rates.solved_cases = (guint)attempts.count;
    rates.attempts_to_success = tm_moments_mean(&attempts);
    return rates;
}

TmRepeats tm_repeats(TmRunList runs, guint k) {
    TmMoments any = {0}, all = {0};
    double inverses = 0;
    for (TmTrials trials; tm_next_case(&runs, &trials);) {
        guint judged = tm_trials_judged(&trials), passed = trials.outcomes[TM_OUTCOME_PASS];
        if (judged < k) continue;
        tm_moments_add(&any, tm_pass_at_k(judged, passed, k));
        tm_moments_add(&all, tm_pass_hat_k(judged, passed, k));
        inverses += (double)k / judged;
    }
    double most = most_trials(any.count, inverses);
    return (TmRepeats){tm_mean_rate(&any, most), tm_mean_rate(&all, most)};
}

static void add_detail(TmEffort *effort, const TmRun *run) {
    effort->cost_estimated |= tm_cost_is_estimated(run);
    effort->helped += tm_json_member(run->detail, "human_help") != NULL;
    double minutes = tm_json_real(tm_json_member(run->detail, "human_minutes"), NULL);
    if (!isnan(minutes)) effort->help_minutes = fmax(effort->help_minutes, 0) + minutes;
    const char *word = tm_json_string(tm_json_member(run->detail, "judge_outcome"), NULL);
    TmOutcome by_judge = TM_OUTCOME_UNJUDGED;
    if (!tm_run_judged(run) || !tm_outcome_parse(word, &by_judge) || by_judge > TM_OUTCOME_FAIL)
        return;
    effort->labelled++;
    effort->labelled_passes += by_judge == TM_OUTCOME_PASS;
    effort->false_passes += by_judge == TM_OUTCOME_PASS && run->outcome == TM_OUTCOME_FAIL;
}

TmEffort tm_effort(TmRunList runs) {
    TmEffort effort = {.help_minutes = NAN};
    TmMoments measures[TM_MEASURES] = {0}, scores = {0};
    g_autofree double *durations = g_new(double, runs.count + 1);
    gsize timed = 0;
    for (guint i = 0; i < runs.count; i++) {
        const TmRun *run = runs.runs[i];
        for (TmMeasure measure = 0; measure < TM_MEASURES; measure++) {
            double amount = tm_run_measure(run, measure);
            if (!isnan(amount)) tm_moments_add(&measures[measure], amount);
        }
        if (run->duration_ms >= 0) durations[timed++] = (double)run->duration_ms;
        if (!isnan(run->score) && tm_run_judged(run)) tm_moments_add(&scores, run->score);
        if (run->detail) add_detail(&effort, run);
    }
    for (int i = 0; i < TM_MEASURES; i++) effort.mean[i] = tm_moments_mean(&measures[i]);
    effort.mean_score = tm_moments_mean(&scores);
    effort.median_duration_ms = tm_median(durations, timed);
    effort.p95_duration_ms = tm_percentile(durations, timed, 0.95);
    return effort;
}
