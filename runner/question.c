#include "runner/question.h"

#include "base/error.h"
#include "runner/examiner.h"
#include "runner/files.h"
#include "runner/review.h"

enum { DEFAULT_TURNS = 10, MOST_TURNS = 200, MOST_TEXT_KB = 256 };

/* One question while it is read. */
typedef struct {
    TmSuite *suite;
    const char *folder; /* within the suite */
    TmQuestion *question;
    TmArena *arena;
} Reading;

/* The real path of one of its files, or NULL. */
static const char *find(const Reading *reading, const char *name) {
    g_autofree char *path = g_build_filename(reading->folder, name, NULL);
    g_autofree char *real = tm_path_resolve(reading->suite->folder, path);
    return tm_arena_strdup(reading->arena, real);
}

static void note_fault(const Reading *reading, const char *name, const char *cause) {
    g_autofree char *shown = g_build_filename(reading->suite->path, reading->folder, name, NULL);
    g_ptr_array_add(reading->suite->faults, g_strdup_printf("%s: %s", shown, cause));
}

/* With its placeholders filled, or NULL after a fault. */
static const char *read_markdown(const Reading *reading, const char *name) {
    g_autofree char *path = g_build_filename(reading->suite->path, reading->folder, name, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = tm_config_read_text(path, &error);
    if (!text) return g_ptr_array_add(reading->suite->faults, g_strdup(error->message)), NULL;
    if (text->len > MOST_TEXT_KB << 10)
        return note_fault(reading, name,
                          tm_arena_printf(reading->arena, "is over %d KB", MOST_TEXT_KB)),
               NULL;
    g_string_replace(text, "\r\n", "\n", 0);
    g_strdelimit(text->str, "\r", '\n');
    if (!*g_strstrip(text->str)) return note_fault(reading, name, "is empty"), NULL;
    tm_suite_claim(reading->suite, &reading->question->item, find(reading, name));
    const char *unfilled = NULL;
    const char *filled =
        tm_stage_fill(&reading->question->stage, reading->arena, text->str, &unfilled);
    if (unfilled)
        note_fault(reading, name,
                   tm_arena_printf(reading->arena,
                                   "${%s} has no value under `variables` in env.yaml; $${%s} is "
                                   "the text itself",
                                   unfilled, unfilled));
    return filled;
}

static void read_stage(const Reading *reading) {
    const char *name = find(reading, "env.yaml") ? "env.yaml" : "env.yml";
    if (!find(reading, name)) return;
    g_autofree char *path = g_build_filename(reading->folder, name, NULL);
    TmForm form = tm_suite_open(reading->suite, path);
    if (!form.config) return;
    TmQuestion *question = reading->question;
    question->stage = tm_stage_read(&form);
    question->item.shares_a_loopback = question->stage.services != NULL;
    tm_suite_claim(reading->suite, &question->item, find(reading, name));
}

static void read_user_part(const Reading *reading, const TmForm *meta) {
    TmQuestion *question = reading->question;
    const char **replies =
        tm_config_get(meta->object, "replies") ? tm_form_list(meta, "replies") : NULL;
    for (const char **reply = replies; reply && *reply; reply++)
        *reply = tm_stage_fill(&question->stage, reading->arena, *reply, NULL);
    const char *text = read_markdown(reading, "task.md");
    if (!text) return;
    question->user = tm_user_part_parse(reading->arena, text, replies);
    question->item.task = question->user.opening;
    replies = question->user.replies;
    if (replies && !question->user.opening)
        note_fault(reading, "task.md",
                   "fixed replies need the request in a section of its own, '## Request'");
    question->max_turns = tm_form_count(meta, "maxTurns");
    if (question->max_turns > MOST_TURNS)
        tm_form_fault(meta, "maxTurns", "is at most %d", MOST_TURNS);
    if (!question->max_turns) question->max_turns = replies ? MOST_TURNS : DEFAULT_TURNS;
}

static void read_rubric(const Reading *reading, const TmForm *meta) {
    const char *text = read_markdown(reading, "rubric.md");
    g_autoptr(GError) error = NULL;
    TmRubric *rubric = text ? tm_rubric_parse(reading->arena, text, &error) : NULL;
    if (error) note_fault(reading, "rubric.md", error->message);
    gboolean high_risk =
        !tm_form_choice(meta, "risk", (const char *[]){"high", "medium", "low", NULL}, 1);
    if (rubric) rubric->high_risk = high_risk;
    reading->question->rubric = rubric;
}

static void read_question(TmSuite *suite, const char *folder) {
    static const char *const keys[] = {TM_ITEM_KEYS, "wave", "maxTurns", "replies", "risk", NULL};
    g_autofree char *path = g_build_filename(folder, "meta.yaml", NULL);
    TmForm meta = tm_suite_open(suite, path);
    if (!meta.config || !tm_form_keys(&meta, keys)) return;
    TmItem *item = tm_suite_add_item(suite, &tm_question_kind, &meta);
    Reading reading = {suite, folder, (TmQuestion *)item, meta.config->arena};
    item->keep = TM_KEEP_FULL;
    item->is_dialogue = TRUE;
    const char *wave = tm_form_text(&meta, "wave");
    if (wave)
        tm_json_add_string(reading.arena,
                           tm_json_add(reading.arena, item->labels, "labels", TM_JSON_OBJECT),
                           "wave", wave);
    g_hash_table_add(suite->private, g_strdup(find(&reading, ".")));
    tm_suite_set_fixture(suite, item, (TmFixture){.path = find(&reading, "fixtures")});
    read_stage(&reading);
    read_user_part(&reading, &meta);
    read_rubric(&reading, &meta);
}

static gboolean holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Nothing is looked for within a question, or within what a case has claimed. */
static void load(TmSuite *suite) {
    g_autofree char *cases = tm_path_resolve(suite->folder, "cases");
    g_autoptr(TmFiles) all = tm_files_new();
    if (!cases || !tm_files_add(all, cases, "cases", TM_LIST_NO_GIT | TM_LIST_FOLLOW, NULL)) return;
    const char *closed = NULL;
    for (guint i = 0; i < all->list->len; i++) {
        const TmFile *file = all->list->pdata[i];
        if (!file->source || (closed && tm_path_within(file->path, closed))) continue;
        gboolean is_question = holds(file->source, "meta.yaml") ||
                               (holds(file->source, "task.md") && holds(file->source, "rubric.md"));
        gboolean skipped =
            g_hash_table_contains(suite->hashes, file->source) || strstr(file->path, "/.");
        if (is_question || skipped) closed = file->path;
        if (is_question && !skipped) read_question(suite, file->path);
    }
}

static gboolean prepare(TmTrial *trial, GError **error) {
    return tm_stage_set(&((const TmQuestion *)trial->item)->stage, trial, error);
}

static gboolean play(TmTrial *trial, GError **error) {
    const TmQuestion *question = (const TmQuestion *)trial->item;
    gboolean played = tm_examine(trial, &question->user, question->max_turns, error);
    tm_stage_clear(&question->stage, trial);
    return played;
}

static gboolean judge(TmTrial *trial, GError **error) {
    g_autoptr(GError) fault = NULL;
    if (tm_trial_find_changes(trial, (const char *[]){NULL}, &fault))
        return tm_trial_grade(trial, ((const TmQuestion *)trial->item)->rubric, error);
    if (!g_error_matches(fault, TM_ERROR, TM_ERROR_LIMIT))
        return g_propagate_error(error, g_steal_pointer(&fault)), FALSE;
    /* A workspace that cannot be read is the agent's doing, and no way out of a verdict. */
    TmJson *check = tm_json_new(trial->arena, TM_JSON_OBJECT);
    tm_json_add_string(trial->arena, check, "check", "scope");
    tm_trial_add_check(trial, check, FALSE, fault->message);
    trial->outcome = TM_OUTCOME_FAIL;
    return TRUE;
}

const TmItemKind tm_question_kind = {sizeof(TmQuestion), load, prepare, play, judge, NULL};
