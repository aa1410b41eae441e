#include "base/error.h"
#include "cli/model_options.h"
#include "cli/terminal.h"
#include "mine/derive.h"
#include "report/night.h"
#include "runner/night.h"
#include "runner/review.h"

#include <unistd.h>

enum { MAX_TRIALS = 100000, MAX_JOBS = 1024, MAX_SHARDS = 100000, LOG_EVERY_S = 60 };

static gboolean parse_shard(const TmCall *call, TmPlanRequest *request, GError **error) {
    const char *text = tm_call_text(call, "shard");
    if (!text) return TRUE;
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_signed(parts[1], 10, 1, MAX_SHARDS, &request->shards, NULL) ||
        !g_ascii_string_to_signed(parts[0], 10, 1, request->shards, &request->shard, NULL))
        return tm_fail(error, TM_ERROR_USAGE,
                       "--shard: '%s' is not I/N with I from 1 to N, and N up to %d", text,
                       MAX_SHARDS);
    return request->batch ||
           tm_fail(error, TM_ERROR_USAGE, "--shard needs --batch, the same for all shards");
}

static gboolean parse_request(const TmCall *call, TmPlanRequest *request, GError **error) {
    *request = (TmPlanRequest){.cases = tm_call_texts(call, "case"),
                               .categories = tm_call_texts(call, "category"),
                               .tags = tm_call_texts(call, "tag"),
                               .waves = tm_call_texts(call, "wave"),
                               .batch = tm_call_text(call, "batch"),
                               .resume = tm_call_has(call, "resume")};
    const char *batch = request->batch;
    if (batch && (!*batch || !g_utf8_validate(batch, -1, NULL) ||
                  (!request->resume && g_str_equal(batch, "latest"))))
        return tm_fail(error, TM_ERROR_USAGE, "--batch: '%s' cannot name a new night", batch);
    return tm_call_integer(call, "trials", 1, MAX_TRIALS, &request->trials, error) &&
           parse_shard(call, request, error);
}

static gboolean parse_duration(const TmCall *call, const char *option, gint64 *duration_ms,
                               GError **error) {
    static const char units[] = "smh";
    const char *text = tm_call_text(call, option);
    if (!text) return TRUE;
    double seconds = 0;
    for (char *rest = (char *)text; *rest && seconds >= 0;) {
        const char *start = rest;
        double amount = g_ascii_strtod(start, &rest);
        const char *unit = *rest           ? strchr(units, g_ascii_tolower(*rest++))
                           : start == text ? units
                                           : NULL;
        seconds = unit && amount > 0 ? seconds + amount * pow(60, (double)(unit - units)) : -1;
    }
    if (!(seconds > 0 && seconds * 1000 < G_MAXUINT32))
        return tm_fail(error, TM_ERROR_USAGE, "--%s: '%s' is not a time such as 90s, 45m or 6h30m",
                       option, text);
    *duration_ms = (gint64)ceil(seconds * 1000);
    return TRUE;
}

static gboolean parse_night(const TmCall *call, TmNightOptions *options, GError **error) {
    enum { BUBBLEWRAP };
    gint64 jobs = 1;
    int sandbox = BUBBLEWRAP, keep = TM_KEEP_EXCERPTS;
    if (!tm_call_integer(call, "jobs", 1, MAX_JOBS, &jobs, error) ||
        !tm_call_real(call, "max-cost", 1e-6, 1e9, &options->max_cost_usd, error) ||
        !parse_duration(call, "max-time", &options->max_time_ms, error) ||
        !tm_call_choice(call, "sandbox", &sandbox, error) ||
        !tm_call_choice(call, "keep", &keep, error))
        return FALSE;
    options->jobs = jobs;
    options->confined = sandbox == BUBBLEWRAP;
    options->keep = keep;
    options->keep_workspaces = tm_call_has(call, "keep-workspaces");
    return TRUE;
}

/* Neither is a fault: a harness may serve several machines and several suites. */
static void warn_of_likely_slips(const TmHarness *harness, const TmSuite *suite) {
    const char *path = harness->config->path;
    for (const char **name = harness->env; *name; name++)
        if (!g_getenv(*name) && !strchr(*name, '=')) tm_warn("%s: env: %s is not set", path, *name);
    for (guint i = 0; !suite->faults->len && i < harness->overlay_count; i++)
        if (!tm_overlay_applies_to_any(&harness->overlays[i], suite->items))
            tm_warn("%s: files: the `when` of item %u fits no case of %s", path, i + 1,
                    suite->name);
}

/* Adds those that could be read to `harnesses`, and fails with every fault of theirs and of the
 * suite. */
static gboolean load_harnesses(const TmCall *call, TmSuite *suite, GPtrArray *harnesses,
                               GError **error) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *const *path = tm_call_texts(call, "harness"); *path; path++) {
        TmHarness *harness = tm_harness_load(*path, suite->faults);
        if (!harness) continue;
        g_ptr_array_add(harnesses, harness);
        if (harness->name && !g_hash_table_add(names, (char *)harness->name))
            g_ptr_array_add(suite->faults, g_strdup_printf("%s: name: another harness is called %s",
                                                           *path, harness->name));
        warn_of_likely_slips(harness, suite);
    }
    for (guint i = 0; i < suite->faults->len; i++) tm_warn("%s", (char *)suite->faults->pdata[i]);
    return !suite->faults->len ||
           tm_fail(error, TM_ERROR_PARSE, "%s; nothing was run",
                   tm_format_count(call->result->arena, suite->faults->len, "fault"));
}

static gboolean report_check(TmCall *call, const TmSuite *suite, const TmPlanRequest *request,
                             guint harness_count, GError **error) {
    static const TmColumn columns[] = {
        {.name = "case_id"}, {.name = "case_version"}, {.name = "category"}, {.name = "file"}, {0}};
    g_autoptr(GPtrArray) items = tm_plan_select(suite, request, error);
    if (!items) return FALSE;
    TmArena *arena = call->result->arena;
    tm_result_say(call->result, TM_PART_HEADLINE, "No faults in %s: %s, %u selected, and %s.",
                  suite->name, tm_format_count(arena, suite->items->len, "case"), items->len,
                  tm_format_count(arena, harness_count, "harness"));
    TmTable *table = tm_result_add_table(call->result, "cases", NULL, columns);
    table->flags = TM_FOR_SCRIPTS;
    for (guint i = 0; i < items->len; i++) {
        const TmItem *item = items->pdata[i];
        tm_table_add_row(table);
        tm_table_put_text(table, "case_id", item->id);
        tm_table_put_text(table, "case_version", tm_hash_text(arena, item->version));
        tm_table_put_text(table, "category", item->category);
        tm_table_put_text(table, "file", item->config->path);
    }
    return TRUE;
}

/* A terminal gets a bar, and a log a line a minute. */
static void show_progress(const TmNightProgress *progress) {
    static gint64 logged_us;
    const gint64 *outcomes = progress->outcomes, now_us = g_get_monotonic_time();
    g_autofree char *words =
        g_strdup_printf("%d passed, %d failed, %d invalid", (int)outcomes[TM_OUTCOME_PASS],
                        (int)outcomes[TM_OUTCOME_FAIL], (int)outcomes[TM_OUTCOME_INVALID]);
    tm_progress(words, progress->done, progress->total);
    if (!logged_us) logged_us = now_us;
    if (isatty(STDERR_FILENO) || now_us - logged_us < LOG_EVERY_S * G_USEC_PER_SEC) return;
    logged_us = now_us;
    tm_warn("%d of %d trials: %s", (int)progress->done, (int)progress->total, words);
}

static void say_what_it_cost(TmResult *result, const TmNightOptions *options, TmSpending spent) {
    if (spent.models_usd)
        tm_result_say(result, TM_PART_HINT,
                      "Judging and examining cost %s besides, by your prices.",
                      tm_format(result->arena, TM_STYLE_DOLLARS, spent.models_usd));
    if (options->max_cost_usd && spent.unpriced)
        tm_warn(
            "--max-cost could not count all of %s: tracemine.yaml has no price for a model, or the agent reports neither cost nor tokens",
            tm_format_count(result->arena, spent.unpriced, "run"));
}

static void say_how_it_ended(TmCall *call, const TmNightOptions *options,
                             const TmNightResult *night) {
    static const char *const causes[] = {[TM_NIGHT_OUT_OF_MONEY] = "Stopped at --max-cost",
                                         [TM_NIGHT_OUT_OF_TIME] = "Stopped at --max-time",
                                         [TM_NIGHT_INTERRUPTED] = "Interrupted"};
    TmResult *result = call->result;
    const TmNightProgress *progress = &night->progress;
    gint64 left = progress->total - progress->done + progress->outcomes[TM_OUTCOME_INVALID];
    if (night->ending != TM_NIGHT_COMPLETE)
        tm_result_say(result, TM_PART_SENTENCE, "%s, with %s left.", causes[night->ending],
                      tm_format_count(result->arena, left, "trial"));
    if (night->ending == TM_NIGHT_INTERRUPTED) call->status = TM_EXIT_ERROR;
    say_what_it_cost(result, options, progress->spent);
    if (options->plan->done)
        tm_result_say(result, TM_PART_HINT, "Resumed: %s had been run before.",
                      tm_format_count(result->arena, options->plan->done, "trial"));
    if (options->request->shards)
        tm_result_say(result, TM_PART_HINT, "This is shard %d of %d; `tracemine merge` joins them.",
                      (int)options->request->shard, (int)options->request->shards);
    g_autofree char *kept = tm_night_kept_folder(call->store);
    if (options->keep_workspaces && g_file_test(kept, G_FILE_TEST_IS_DIR))
        tm_result_say(result, TM_PART_HINT, "Workspaces, not redacted, are in %s.", kept);
    if (!progress->total && !options->plan->done) {
        tm_result_say(result, TM_PART_HINT,
                      "Its share is empty: there are more shards than trials.");
        return;
    }
    tm_result_say(result, TM_PART_HINT, "%s",
                  left ? "The same command with --resume runs what is missing or invalid."
                       : "Next: `tracemine show RUN`, `tracemine mine --batch latest`.");
}

static gboolean run_night(TmCall *call, TmNightOptions *options, GError **error) {
    g_autoptr(TmModels) models = tm_call_models(call, error);
    g_autoptr(GPtrArray) items =
        models ? tm_plan_select(options->suite, options->request, error) : NULL;
    if (!items || !tm_night_check_models(models, items, error) ||
        !tm_call_open_store(call, TM_STORE_CREATE, error))
        return FALSE;
    /* The plan rests on summaries, which a night that was killed may have left out of date. */
    g_autoptr(TmRules) rules = tm_rules_new(options->settings, error);
    if (!rules || !tm_derive_all_stale(call->store, rules, NULL, error)) return FALSE;
    g_autoptr(TmPlan) plan = tm_plan_new(options->suite, options->harnesses, options->request,
                                         models->prices, call->store, error);
    if (!plan) return FALSE;
    options->models = models;
    options->store = call->store;
    options->plan = plan;
    TmNightResult result;
    if (!tm_night_run(options, &result, error)) return FALSE;
    tm_progress_end();
    if (!tm_report_night(call->result, call->store, options->suite->name, plan->batch,
                         tm_harness_names(call->result->arena, options->harnesses), error))
        return FALSE;
    say_how_it_ended(call, options, &result);
    return TRUE;
}

static gboolean run(TmCall *call, GError **error) {
    g_autoptr(GPtrArray) harnesses =
        g_ptr_array_new_with_free_func((GDestroyNotify)tm_harness_free);
    TmPlanRequest request;
    TmNightOptions options = {.settings = call->settings,
                              .harnesses = harnesses,
                              .request = &request,
                              .report = show_progress};
    if (!parse_request(call, &request, error) || !parse_night(call, &options, error)) return FALSE;
    g_autoptr(TmSuite) suite = tm_suite_load(call->arguments[0], error);
    if (!suite || !load_harnesses(call, suite, harnesses, error)) return FALSE;
    if (tm_call_has(call, "check"))
        return report_check(call, suite, &request, harnesses->len, error);
    if (!harnesses->len)
        return tm_fail(error, TM_ERROR_USAGE, "name what to test with --harness FILE");
    options.suite = suite;
    return run_night(call, &options, error);
}

static const TmOption run_options[] = {
    {"harness", "FILE", "What to test; give it twice to interleave two", 0},
    {"trials", "N", "Run each case N times (default: 1)", 0},
    {"jobs", "N", "Run N trials at once (default: 1)", 'j'},
    {"case", "ID", "Only this case; may be repeated", 0},
    {"category", "NAME", "Only cases of this category", 0},
    {"tag", "NAME", "Only cases with this tag, such as a smoke set", 0},
    {"wave", "NAME", "Only exam questions of this wave", 0},
    {"check", NULL, "Only check the suite and the harnesses", 0},
    {"batch", "NAME", "The night's name (default: its start time)", 0},
    {"resume", NULL, "Run what --batch, or the last night, lacks or has as invalid", 0},
    {"shard", "I/N", "Run share I, from 1, of N; needs --batch", 0},
    {"max-cost", "DOLLARS", "Start no trial once the night has cost this much", 0},
    {"max-time", "TIME", "Stop the night after this long, such as 45m or 6h", 0},
    {"sandbox", "bubblewrap|none", "With none, agents can do all that you can", 0},
    {"keep-workspaces", NULL, "Keep those of failed runs, beside the store", 0},
    {"keep", "excerpts|full", "How much of long texts to store", 0},
    TM_JUDGE_OPTIONS,
    TM_EXAM_OPTIONS,
    {0}};

const TmCommand tm_command_run = {
    .name = "run",
    .arguments = "SUITE",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Run a suite's cases in isolated trials, and judge them",
    .description =
        "Each trial gets a fresh workspace and home in a sandbox. The runner finds what\n"
        "changed, runs the case's checks, and stores every event, redacted. Failed runs\n"
        "are results, not errors: the exit status is 0 unless the night could not run\n"
        "or was interrupted.",
    .examples = "tracemine run evals --check\n"
                "tracemine run evals --harness evals/harness/harness.yaml --tag smoke\n"
                "tracemine run evals --harness old.yaml --harness new.yaml --trials 5 -j 4\n"
                "tracemine run evals --harness new.yaml --resume\n"
                "tracemine run exam --harness h.yaml --judge-url URL --judge-model NAME",
    .options = run_options,
    .run = run,
};
