#include "ingest/join.h"

#include "ingest/join_facts.h"
#include "mine/derive.h"

typedef struct {
    TmJoinFacts facts;
    const TmJoinOptions *options;
    TmJoined *joined;
} Join;

/* SWE-bench writes "org/model" as "org__model" in names of files. */
static gboolean same_model(const char *a, const char *b) {
    if (!a || !b) return FALSE;
    for (;; a++, b++) {
        while (*a && !g_ascii_isalnum(*a)) a++;
        while (*b && !g_ascii_isalnum(*b)) b++;
        if (g_ascii_tolower(*a) != g_ascii_tolower(*b)) return FALSE;
        if (!*a) return TRUE;
    }
}

static gboolean differ(const char *a, const char *b) {
    return a && b && a != b;
}

static gboolean may_judge(const TmJoinReport *report, const TmJoinVerdict *verdict,
                          const TmJoinRun *run) {
    const TmJoinLabels *ours = &verdict->labels, *theirs = &run->labels;
    if (ours->trial != TM_UNKNOWN && theirs->trial != TM_UNKNOWN && ours->trial != theirs->trial)
        return FALSE;
    if (report->pinned_batch) return TRUE;
    /* A table's labels are its author's word; those of a report are only made from its file name.
     */
    if (!report->run_name &&
        (differ(ours->suite, theirs->suite) || differ(ours->harness, theirs->harness) ||
         differ(ours->model, theirs->model)))
        return FALSE;
    return run->awaits && !g_slist_find(run->forms, report->form);
}

/* The one run of the batch that the verdict can be about; `*several` if there are more. */
static TmJoinRun *run_for(const TmJoinReport *report, const TmJoinVerdict *verdict,
                          const TmJoinBatch *batch, gboolean *several) {
    const GPtrArray *trials = g_hash_table_lookup(batch->runs_by_case, verdict->labels.case_id);
    TmJoinRun *best = NULL;
    int best_likeness = -1;
    *several = FALSE;
    for (guint i = 0; trials && i < trials->len; i++) {
        TmJoinRun *run = trials->pdata[i];
        int likeness = (run->labels.harness == verdict->labels.harness) +
                       same_model(run->labels.model, verdict->labels.model);
        if (likeness < best_likeness || !may_judge(report, verdict, run)) continue;
        *several = likeness == best_likeness;
        best = run, best_likeness = likeness;
    }
    return *several ? NULL : best;
}

static guint overlap(const TmJoinReport *report, const TmJoinBatch *batch) {
    guint count = 0;
    for (guint i = 0; i < report->verdicts->len; i++) {
        gboolean several = FALSE;
        count += run_for(report, report->verdicts->pdata[i], batch, &several) || several;
    }
    return count;
}

/* 0 if the report does not bear the name; else the longer the name, the higher. */
static gsize name_match(const TmJoinReport *report, const char *name) {
    if (!name) return 0;
    gsize length = strlen(name), file_length = tm_text(report->file_name).length;
    gboolean ends_file_name = file_length > length && g_str_has_suffix(report->file_name, name) &&
                              (report->file_name[file_length - length - 1] == '.' ||
                               (file_length > length + 1 &&
                                !strncmp(report->file_name + file_length - length - 2, "__", 2)));
    gboolean named = name == report->run_name || name == report->file_name ||
                     name == report->stem || name == report->batch ||
                     (report->run_name && name == report->labels->model);
    return named || ends_file_name ? length : 0;
}

static void warn_ambiguous(const Join *join, const TmJoinReport *report, const GPtrArray *batches,
                           const char *why) {
    enum { MOST_NAMED = 5 };
    g_autoptr(GString) names = g_string_new(NULL);
    gboolean is_new = report->is_new;
    for (guint i = 0; i < batches->len; i++) {
        const TmJoinBatch *batch = batches->pdata[i];
        is_new |= batch->is_new;
        if (i <= MOST_NAMED)
            g_string_append_printf(names, "%s%s", i ? ", " : "",
                                   i < MOST_NAMED ? batch->name : "...");
    }
    if (is_new && join->options->warn)
        join->options->warn(
            "warning: the verdicts of '%s' were not joined: %s (%s). They stand as "
            "runs of their own; ingest them again with --verdicts-for BATCH to settle it",
            report->batch, why, names->str);
}

static void assign(Join *join, TmJoinReport *report, const TmJoinBatch *batch, const char *basis) {
    report->target = batch;
    report->decided = TRUE;
    guint unsure = 0;
    for (guint i = 0; i < report->verdicts->len; i++) {
        TmJoinVerdict *verdict = report->verdicts->pdata[i];
        gboolean several = FALSE;
        TmJoinRun *run = run_for(report, verdict, batch, &several);
        unsure += several;
        if (run) verdict->new_judges = run->run_id, verdict->new_basis = basis;
        if (run) tm_join_run_take(&join->facts, run, report->form);
    }
    if (unsure && (report->is_new || batch->is_new || report->pinned_batch) && join->options->warn)
        join->options->warn(
            "warning: %u verdicts of '%s' were not joined: the batch '%s' has several "
            "trials of their cases, and they do not say which they judge",
            unsure, report->batch, batch->name);
}

static const TmJoinBatch *batch_named(const Join *join, const char *name) {
    for (guint i = 0; name && i < join->facts.batches->len; i++)
        if (((TmJoinBatch *)join->facts.batches->pdata[i])->name == name)
            return join->facts.batches->pdata[i];
    return NULL;
}

static void join_as_told(Join *join, TmJoinReport *report) {
    const TmJoinBatch *batch =
        batch_named(join, report->pinned_batch ? report->pinned_batch : report->settled_batch);
    if (batch && (!report->pinned_batch || overlap(report, batch))) {
        assign(join, report, batch, report->pinned_batch ? "user" : "name");
        if (report->pinned_batch && differ(report->tentative_batch, batch->name) &&
            join->options->warn)
            join->options->warn("note: the verdicts of '%s' no longer judge '%s'. If both batches "
                                "ended alike, run this again with that name in --verdicts-for",
                                report->batch, report->tentative_batch);
    } else if (report->pinned_batch) {
        report->decided = TRUE;
        gboolean told_now = !g_strcmp0(report->pinned_batch, join->options->verdicts_for);
        join->joined->unplaced += told_now;
        if ((told_now || batch) && join->options->warn)
            join->options->warn("--verdicts-for: %s '%s'; the verdicts of '%s' were not joined%s",
                                batch ? "none of their cases is in the batch"
                                      : "no trajectories are in a batch named",
                                report->pinned_batch, report->batch, batch ? "" : " yet");
        for (guint i = 0; i < report->verdicts->len; i++) {
            TmJoinVerdict *verdict = report->verdicts->pdata[i];
            verdict->new_judges = verdict->judges, verdict->new_basis = verdict->basis;
        }
    }
}

static void join_by_name(Join *join, TmJoinReport *report) {
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    gsize best = 1;
    for (guint i = 0; i < join->facts.batches->len; i++) {
        TmJoinBatch *batch = join->facts.batches->pdata[i];
        gsize match = MAX(name_match(report, batch->stem), name_match(report, batch->name));
        if (match > best) g_ptr_array_set_size(named, 0), best = match;
        if (match == best) g_ptr_array_add(named, batch);
    }
    for (guint i = 0; i < named->len; i++)
        if (overlap(report, named->pdata[i])) g_ptr_array_add(waiting, named->pdata[i]);
    report->decided = named->len > 0;
    if (waiting->len == 1)
        assign(join, report, waiting->pdata[0], "name");
    else if (named->len && (waiting->len || report->run_name))
        warn_ambiguous(join, report, waiting->len ? waiting : named,
                       waiting->len ? "several batches have their name"
                                    : "the batch of their name waits for none of them");
}

/* The batches that share at least half of their cases with the report, or it with them. */
static GPtrArray *batches_by_case(const Join *join, const TmJoinReport *report) {
    GPtrArray *found = g_ptr_array_new();
    gboolean by_model = FALSE;
    for (guint i = 0; i < join->facts.batches->len && !report->decided; i++) {
        TmJoinBatch *batch = join->facts.batches->pdata[i];
        /* A table that names its batch is not about one that was given another name. */
        if (!report->run_name && !report->stem && !batch->has_made_name) continue;
        guint shared = overlap(report, batch);
        if (!shared ||
            2 * shared < MIN(report->verdicts->len, g_hash_table_size(batch->runs_by_case)))
            continue;
        gboolean same = same_model(report->labels->model, batch->labels->model);
        if (same && !by_model) g_ptr_array_set_size(found, 0), by_model = TRUE;
        if (same == by_model) g_ptr_array_add(found, batch);
    }
    return found;
}

static void join_by_case(Join *join) {
    const GPtrArray *reports = join->facts.reports;
    g_autoptr(GPtrArray) wishes = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < reports->len; i++)
        g_ptr_array_add(wishes, batches_by_case(join, reports->pdata[i]));
    for (guint i = 0; i < reports->len; i++) {
        TmJoinReport *report = reports->pdata[i];
        GPtrArray *batches = wishes->pdata[i];
        if (!batches->len) continue;
        const TmJoinBatch *batch = batches->pdata[0];
        gboolean rival = FALSE;
        for (guint j = 0; j < reports->len; j++) {
            const TmJoinReport *other = reports->pdata[j];
            rival |= j != i && other->form == report->form &&
                     g_ptr_array_find(wishes->pdata[j], batch, NULL) &&
                     same_model(other->labels->model, batch->labels->model) >=
                         same_model(report->labels->model, batch->labels->model);
        }
        if (batches->len == 1 && !rival)
            assign(join, report, batch, "case");
        else
            warn_ambiguous(join, report, batches,
                           batches->len > 1
                               ? "several batches have their cases"
                               : "other verdicts fit the one batch that has their cases too");
    }
}

/* A job's summary and its reports on each case are one run, also while the trajectory is missing.
 */
static void join_twins(const GPtrArray *reports, guint later) {
    TmJoinReport *report = reports->pdata[later];
    for (guint i = 0; i < later && report->run_name; i++) {
        const TmJoinReport *twin = reports->pdata[i];
        if (twin->run_name != report->run_name || twin->form == report->form ||
            twin->batch != report->batch ||
            (twin->labels->model && report->labels->model &&
             !same_model(twin->labels->model, report->labels->model)))
            continue;
        g_autoptr(GHashTable) standing = g_hash_table_new(NULL, NULL);
        for (guint j = 0; j < twin->verdicts->len; j++) {
            const TmJoinVerdict *verdict = twin->verdicts->pdata[j];
            if (!verdict->new_judges)
                g_hash_table_insert(standing, (char *)verdict->labels.case_id,
                                    (char *)verdict->run_id);
        }
        for (guint j = 0; j < report->verdicts->len; j++) {
            TmJoinVerdict *verdict = report->verdicts->pdata[j];
            if (!verdict->new_judges &&
                (verdict->new_judges = g_hash_table_lookup(standing, verdict->labels.case_id)))
                verdict->new_basis = "twin";
        }
    }
}

/* Of the reports that say the same, one that is surely a job's, else the first. */
static const TmJoinReport *original_of(const GPtrArray *reports, const TmJoinReport *report) {
    const TmJoinReport *first = NULL;
    for (guint i = 0; i < reports->len; i++) {
        const TmJoinReport *other = reports->pdata[i];
        if (other->content != report->content) continue;
        if (!other->may_be_copy || other->target) return other;
        if (!first) first = other;
    }
    return first;
}

/* Two jobs can end alike. But a report that neither its own name nor a batch's shows to be a job's
 * is a copy: its verdicts go behind the original's, until such a batch arrives. */
static void join_copy(const Join *join, TmJoinReport *report) {
    if (!report->may_be_copy || report->target || report->pinned_batch) return;
    const TmJoinReport *original = original_of(join->facts.reports, report);
    if (original == report) return;
    report->decided = TRUE;
    for (guint i = 0; i < report->verdicts->len; i++) {
        TmJoinVerdict *verdict = report->verdicts->pdata[i];
        verdict->new_judges = g_hash_table_lookup(original->ids_by_case, verdict->labels.case_id);
        verdict->new_basis = verdict->new_judges ? "twin" : NULL;
    }
    if ((report->is_new || original->is_new) && join->options->warn)
        join->options->warn("note: '%s' is taken for a copy of '%s', and adds no runs. If it is "
                            "another job's, name it MODEL.JOB.json or give --verdicts-for BATCH",
                            report->file_name, original->file_name);
}

/* A table that corrects an earlier one of its name leaves that with the runs it judged. */
static void pin_earlier_versions(const GPtrArray *reports, guint later) {
    const TmJoinReport *report = reports->pdata[later];
    for (guint i = 0; i < later && report->pinned_batch && report->stem && !report->run_name; i++) {
        TmJoinReport *earlier = reports->pdata[i];
        if (earlier->form == report->form && earlier->stem == report->stem &&
            earlier->tentative_batch == report->pinned_batch)
            earlier->pinned_batch = report->pinned_batch;
    }
}

static void decide(Join *join) {
    const GPtrArray *reports = join->facts.reports;
    for (guint i = 0; i < reports->len; i++) pin_earlier_versions(reports, i);
    for (guint i = 0; i < reports->len; i++) join_as_told(join, reports->pdata[i]);
    for (guint i = 0; i < reports->len; i++) {
        TmJoinReport *report = reports->pdata[i];
        if (!report->decided) join_by_name(join, report);
    }
    for (guint i = 0; i < reports->len; i++) join_copy(join, reports->pdata[i]);
    for (guint i = 0; i < reports->len; i++) {
        TmJoinReport *report = reports->pdata[i];
        const TmJoinBatch *batch =
            report->decided ? NULL : batch_named(join, report->tentative_batch);
        if (batch && overlap(report, batch)) assign(join, report, batch, "case");
    }
    join_by_case(join);
    for (guint i = 0; i < reports->len; i++) join_twins(reports, i);
}

static gboolean apply(TmStore *store, const TmJoinReport *report, const TmJoinVerdict *verdict,
                      GError **error) {
    const TmJoinBatch *adopter = verdict->new_judges ? NULL : report->target;
    if ((adopter ? adopter->name : NULL) != verdict->adopted_batch) {
        g_autoptr(TmQuery) adopt = tm_query(store, "join/adopt");
        tm_bind_integer(adopt, ":run", verdict->key);
        tm_bind_string(adopt, ":batch", adopter ? adopter->name : NULL);
        if (adopter) {
            tm_bind_string(adopt, ":suite", adopter->labels->suite);
            tm_bind_string(adopt, ":harness", adopter->labels->harness);
            tm_bind_string(adopt, ":model", adopter->labels->model);
            tm_bind_string(adopt, ":together", report->together);
        }
        if (!tm_query_finish(adopt, error) || !tm_mark_stale(store, verdict->key, error))
            return FALSE;
    }
    if (verdict->judges == verdict->new_judges &&
        g_strcmp0(verdict->basis, verdict->new_basis) == 0)
        return TRUE;
    g_autoptr(TmQuery) move = tm_query(store, "join/move");
    tm_bind_integer(move, ":run", verdict->key);
    tm_bind_string(move, ":judges", verdict->new_judges);
    tm_bind_string(move, ":basis", verdict->new_basis);
    /* Before and after, so that both the run it leaves and the one it joins are derived again. */
    return tm_mark_stale(store, verdict->key, error) && tm_query_finish(move, error) &&
           tm_mark_stale(store, verdict->key, error);
}

static gboolean join_reports(TmStore *store, const TmJoinOptions *options, gint64 seen_through,
                             TmJoined *joined, GError **error) {
    Join join = {.options = options, .joined = joined};
    gboolean sound = tm_join_facts_load(&join.facts, store, seen_through, error);
    if (sound) decide(&join);
    for (guint i = 0; sound && i < join.facts.reports->len; i++) {
        const TmJoinReport *report = join.facts.reports->pdata[i];
        for (guint j = 0; sound && j < report->verdicts->len; j++) {
            const TmJoinVerdict *verdict = report->verdicts->pdata[j];
            joined->joined +=
                report->target && verdict->new_judges && verdict->new_judges != verdict->judges;
            joined->standing += report->is_new && report->run_name && !verdict->new_judges;
            sound = apply(store, report, verdict, error);
        }
    }
    tm_join_facts_clear(&join.facts);
    return sound;
}

gboolean tm_join_verdicts(TmStore *store, const TmRules *rules, const TmJoinOptions *options,
                          TmJoined *joined, GError **error) {
    if (!tm_store_script(store, "join/note_changes", error) ||
        !tm_derive_all_stale(store, rules, options->progress, error))
        return FALSE;
    g_autoptr(TmQuery) due = tm_query(store, "join/due");
    gint64 seen_through = TM_UNKNOWN;
    if (!tm_query_integer(due, &seen_through, error)) return FALSE;
    return seen_through == TM_UNKNOWN ||
           (tm_store_begin(store, error) &&
            join_reports(store, options, seen_through, joined, error) &&
            tm_store_script(store, "join/done", error) && tm_store_commit(store, error) &&
            tm_derive_all_stale(store, rules, options->progress, error));
}
