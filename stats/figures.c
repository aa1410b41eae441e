#include "stats/figures.h"

#include "stats/prices.h"

/* Trials of one batch may run side by side, so there their numbers give the order. */
static gboolean came_before(const TmRun *a, const TmRun *b) {
    if (a->trial != b->trial &&
        (a->cohort == b->cohort || g_strcmp0(a->cohort->batch, b->cohort->batch) == 0))
        return a->trial < b->trial;
    return tm_compare_dates(a, b) < 0;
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

void tm_rates_add(TmRateSums *sums, const TmTrials *trials) {
    sums->counts.cases++;
    sums->counts.runs += trials->trials.count;
    for (int i = 0; i < TM_OUTCOMES; i++) sums->counts.outcomes[i] += trials->outcomes[i];
    if (!tm_trials_judged(trials)) return;
    tm_moments_add(&sums->case_rates, tm_trials_rate(trials));
    sums->inverses += 1.0 / tm_trials_judged(trials);
    if (trials->outcomes[TM_OUTCOME_PASS])
        tm_moments_add(&sums->attempts, attempts_to_success(trials));
}

TmRates tm_rates_from(const TmRateSums *sums) {
    TmRates rates = sums->counts;
    double passed = rates.outcomes[TM_OUTCOME_PASS];
    double judged = passed + rates.outcomes[TM_OUTCOME_FAIL];
    rates.pooled_rate = judged ? passed / judged : NAN;
    rates.pooled = tm_wilson(passed, judged);
    rates.pass_at_1 =
        tm_mean_rate(&sums->case_rates, most_trials(sums->case_rates.count, sums->inverses));
    rates.solved_cases = (guint)sums->attempts.count;
    rates.attempts_to_success = tm_moments_mean(&sums->attempts);
    return rates;
}

TmRates tm_rates(TmRunList runs) {
    TmRateSums sums = {0};
    for (TmTrials trials; tm_next_case(&runs, &trials);) tm_rates_add(&sums, &trials);
    return tm_rates_from(&sums);
}

void tm_repeats_add(TmRepeatSums *sums, const TmTrials *trials, guint k) {
    guint judged = tm_trials_judged(trials), passed = trials->outcomes[TM_OUTCOME_PASS];
    if (judged < k) return;
    tm_moments_add(&sums->any, tm_pass_at_k(judged, passed, k));
    tm_moments_add(&sums->all, tm_pass_hat_k(judged, passed, k));
    sums->inverses += (double)k / judged;
}

TmRepeats tm_repeats_from(const TmRepeatSums *sums) {
    double most = most_trials(sums->any.count, sums->inverses);
    return (TmRepeats){tm_mean_rate(&sums->any, most), tm_mean_rate(&sums->all, most)};
}

TmRepeats tm_repeats(TmRunList runs, guint k) {
    TmRepeatSums sums = {0};
    for (TmTrials trials; tm_next_case(&runs, &trials);) tm_repeats_add(&sums, &trials, k);
    return tm_repeats_from(&sums);
}

static void add_detail(TmEffort *effort, const TmRun *run) {
    effort->cost_estimated |= tm_cost_is_estimated(run);
    effort->helped += tm_json_member(run->detail, "human_help") != NULL;
    double minutes = tm_json_real(tm_json_member(run->detail, "human_minutes"), NULL);
    if (!isnan(minutes)) tm_moments_add(&effort->help_minutes, minutes);
    const char *word = tm_json_string(tm_json_member(run->detail, "judge_outcome"), NULL);
    TmOutcome by_judge = TM_OUTCOME_UNJUDGED;
    if (!tm_run_judged(run) || !tm_outcome_parse(word, &by_judge) || by_judge > TM_OUTCOME_FAIL)
        return;
    effort->labelled++;
    effort->labelled_passes += by_judge == TM_OUTCOME_PASS;
    effort->false_passes += by_judge == TM_OUTCOME_PASS && run->outcome == TM_OUTCOME_FAIL;
}

void tm_effort_add(TmEffort *effort, TmRunList runs) {
    for (guint i = 0; i < runs.count; i++) {
        const TmRun *run = runs.runs[i];
        for (TmMeasure measure = 0; measure < TM_MEASURES; measure++) {
            double amount = tm_run_measure(run, measure);
            if (!isnan(amount)) tm_moments_add(&effort->measures[measure], amount);
        }
        if (!isnan(run->score) && tm_run_judged(run)) tm_moments_add(&effort->scores, run->score);
        if (run->detail) add_detail(effort, run);
    }
}
