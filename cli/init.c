#include "base/error.h"
#include "cli/command.h"
#include "runner/starter.h"

static void add_files(TmTable *table, const GPtrArray *paths, const char *status) {
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *shown = g_filename_display_name(paths->pdata[i]);
        tm_table_add_row(table);
        tm_table_put_text(table, "file", shown);
        tm_table_put_text(table, "status", status);
    }
}

static gboolean check_name(const char *name, GError **error) {
    const char *allowed = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-";
    return !name || (g_ascii_isalnum(*name) && !name[strspn(name, allowed)]) ||
           tm_fail(error, TM_ERROR_USAGE,
                   "--question: a name starts with a letter or digit, and may also hold . _ and -");
}

static gboolean run(TmCall *call, GError **error) {
    static const TmColumn columns[] = {{.name = "file"}, {.name = "status"}, {0}};
    const char *question = tm_call_text(call, "question"), *folder = "evals";
    if (question && g_file_test("cases", G_FILE_TEST_IS_DIR)) folder = ".";
    if (call->argument_count) folder = call->arguments[0];
    if (!check_name(question, error)) return FALSE;
    g_autofree char *target = g_build_filename(folder, question ? "cases" : NULL, question, NULL);
    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func(g_free);
    if (!tm_starter_write(question ? "runner/templates/question/" : "runner/templates/suite/",
                          target, question, written, kept, error))
        return FALSE;
    TmResult *result = call->result;
    g_autofree char *shown = g_filename_display_name(folder);
    tm_result_say(result, TM_PART_HEADLINE, "Wrote %s in %s.",
                  tm_format_count(result->arena, written->len, "file"), shown);
    TmTable *table = tm_result_add_table(result, "files", NULL, columns);
    add_files(table, written, "written");
    add_files(table, kept, "was there, and is unchanged");
    g_autofree char *harness = g_build_filename(shown, "harness/harness.yaml", NULL);
    if (question)
        tm_result_say(result, TM_PART_HINT, "Next: edit them, then `tracemine run %s --check`.",
                      shown);
    else
        tm_result_say(result, TM_PART_HINT, "Next: `tracemine run %s --harness %s`.", shown,
                      harness);
    return TRUE;
}

const TmCommand tm_command_init = {
    .name = "init",
    .arguments = "[DIR]",
    .max_arguments = 1,
    .summary = "Write a starter suite, harness and gate policy",
    .description = "Writes one working case, a scripted harness that solves it, and a gate policy\n"
                   "into DIR (default: evals). No file is ever overwritten. With --question, DIR\n"
                   "is the working folder if that holds cases/.",
    .examples = "tracemine init\n"
                "tracemine run evals --harness evals/harness/harness.yaml\n"
                "tracemine init evals --question asks-first",
    .options =
        (const TmOption[]){
            {"question", "NAME", "Write only an exam question, as DIR/cases/NAME", 0}, {0}},
    .run = run,
};
