#include "base/yaml.h"
#include "report/folder_parts.h"
#include "store/transcript.h"

const char *const tm_exam_scores[] = {"compliance", "execution_quality", "overall", NULL};

void tm_add_or_null(TmArena *arena, TmJson *to, const char *key, const TmJson *value) {
    tm_json_add_node(arena, to, key, value ? value : &(TmJson){.type = TM_JSON_NULL});
}

void tm_add_text_or_null(TmArena *arena, TmJson *to, const char *key, const char *text) {
    tm_json_add(arena, to, key, text ? TM_JSON_STRING : TM_JSON_NULL)->as.string = tm_text(text);
}

void tm_add_exam_scores(TmArena *arena, TmJson *to, const TmRun *run) {
    for (const char *const *name = tm_exam_scores; *name; name++)
        tm_add_or_null(arena, to, *name,
                       tm_json_member(tm_json_member(run->detail, "scores"), *name));
}

void tm_write_page(GString *out, const char *title, const TmResult *result) {
    g_string_append_printf(out, "# %s\n\n", title);
    tm_render_markdown(out, result, &(TmOutput){.format = TM_OUTPUT_MARKDOWN});
}

void tm_write_line(GString *out, const char *text) {
    g_autoptr(TmResult) line = tm_result_new();
    tm_result_say(line, TM_PART_SENTENCE, "%s", text);
    tm_render_markdown(out, line, &(TmOutput){.format = TM_OUTPUT_MARKDOWN});
}

void tm_write_events(GString *out, const TmRun *run G_GNUC_UNUSED, const TmDossier *dossier) {
    for (guint i = 0; i < dossier->events->len; i++) {
        const TmEvent *event = tm_dossier_event(dossier, i);
        TmJson *line = tm_json_new(dossier->arena, TM_JSON_OBJECT);
        tm_json_add_string(dossier->arena, line, "run_id", dossier->run_id);
        tm_json_add_integer(dossier->arena, line, "sequence", event->sequence);
        tm_json_add_string(dossier->arena, line, "event_type", tm_event_type_name(event));
        tm_json_add_integer(dossier->arena, line, "timestamp_ms", event->timestamp_ms);
        tm_json_add_node(dossier->arena, line, "payload", event->payload);
        tm_json_write(out, line);
        g_string_append_c(out, '\n');
    }
}

void tm_write_judged_text(GString *out, const TmRun *run G_GNUC_UNUSED, const TmDossier *dossier) {
    gboolean of_changes =
        dossier->reviews->count
            ? tm_json_get(dossier->reviews, "0.confidence") != NULL
            : tm_json_is(tm_json_member(dossier->started, "rubric"), TM_JSON_ARRAY);
    const char *text = of_changes ? tm_transcript_of_changes(dossier).text : NULL;
    if (!text) text = tm_transcript_of_talk(dossier).text;
    g_string_append(out, text ? text : "The store has no transcript of this run.\n");
}

void tm_write_score(GString *out, const TmRun *run, const TmDossier *dossier) {
    TmArena *arena = dossier->arena;
    TmJson *score = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_string(arena, score, "result", tm_outcome_names[run->outcome]);
    tm_add_exam_scores(arena, score, run);
    const char *summary = tm_json_string(dossier->reviews, "0.summary");
    if (!summary && !dossier->reviews->count) summary = tm_json_string(dossier->finished, "error");
    tm_add_text_or_null(arena, score, "summary", summary);
    tm_json_add_string(arena, score, "run_id", dossier->run_id);
    tm_json_add_string(arena, score, "case_id", run->eval_case->case_id);
    if (dossier->reviews->count)
        tm_json_add_node(arena, score, "judges", tm_opinions_of(dossier->reviews, arena));
    tm_yaml_write(out, score);
}

/* `keys` name the members of the objects of `list`. A list of strings has one key, its heading. */
static void add_list(TmResult *page, const char *title, const TmJson *list,
                     const char *const *keys) {
    TmTable *table = tm_result_add_table(page, title, title, NULL);
    for (const char *const *key = keys; *key; key++)
        tm_table_add_column(table, (TmColumn){.name = *key, .flags = TM_IF_GIVEN});
    TM_JSON_EACH (element, list) {
        tm_table_add_row(table);
        for (const char *const *key = keys; *key; key++)
            tm_table_put_text(table, *key,
                              tm_json_as_string(page->arena, element,
                                                element->type == TM_JSON_OBJECT ? *key : NULL));
    }
}

static void add_opinion(TmResult *page, const TmJson *review) {
    const char *judge = tm_json_string(review, "judge"),
               *decision = tm_json_string(review, "decision");
    double confidence = tm_json_real(review, "confidence");
    tm_result_say(page, TM_PART_HEADLINE, "%s: %s%s", judge ? judge : "The judge",
                  decision ? decision : "no decision",
                  isnan(confidence) ? ""
                                    : tm_arena_printf(page->arena, ", confidence %g", confidence));
    if (tm_json_string(review, "reason"))
        tm_result_say(page, TM_PART_SENTENCE, "Reason: %s", tm_json_string(review, "reason"));
    add_list(page, "Hard criteria", tm_json_member(review, "criteria"),
             (const char *[]){"text", "result", "reason", "evidence", NULL});
    add_list(page, "Findings", tm_json_member(review, "findings"),
             (const char *[]){"severity", "category", "file", "evidence", "quote_found",
                              "required_fix", NULL});
    add_list(page, "Evidence", tm_json_member(review, "evidence"), (const char *[]){"quote", NULL});
    add_list(page, "Residual risks", tm_json_member(review, "residual_risks"),
             (const char *[]){"risk", NULL});
}

void tm_write_review(GString *out, const TmRun *run, const TmDossier *dossier) {
    g_autoptr(TmResult) page = tm_result_new();
    const char *case_id = run->eval_case->case_id,
               *error = tm_json_string(dossier->finished, "error");
    tm_result_say(page, TM_PART_SENTENCE, "Run %s%s%s: %s%s.", dossier->run_id,
                  case_id ? " of " : "", case_id ? case_id : "", tm_outcome_names[run->outcome],
                  tm_json_true(run->detail, "by_person")      ? ", by a person's label"
                  : tm_json_true(run->detail, "needs_review") ? ", until a person labels it"
                                                              : "");
    if (!dossier->reviews->count)
        tm_result_say(page, TM_PART_SENTENCE, "No model has graded it.%s%s",
                      error ? " Reason: " : "", error ? error : "");
    TM_JSON_EACH (review, dossier->reviews) add_opinion(page, review);
    tm_write_page(out, "Review", page);
    const char *heading = "\n#### Improvements\n\n";
    TM_JSON_EACH (review, dossier->reviews)
        TM_JSON_EACH (idea, tm_json_member(review, "improvements")) {
            const char *words = tm_json_string(idea, NULL);
            if (!words) continue;
            const char *tag = tm_improvement_tags[tm_improvement_tag(&words)];
            g_string_append_printf(out, "%s- %s%s", heading, tag, *tag ? " " : "");
            tm_write_line(out, words);
            heading = "";
        }
}
