#include "runner/check.h"

#include "runner/glob.h"

#include <float.h>

#define COMMON_KEYS "type", "name", "description", "gate", "weight", "hidden"
#define COMMAND_KEYS COMMON_KEYS, "argv", "timeoutSeconds", "network"

/* A colour code, such as ESC[0m, is passed over, and a number may follow it at once. */
#define COLOUR "\\e\\[[\\d;]*[mK]"
#define THOUSANDS "[1-9]\\d{0,2}(?:,\\d{3})+(?!\\d)"
#define NUMBER "-?(?:(?:" THOUSANDS "|\\d+)(?:\\.\\d+)?|\\.\\d+)(?:[eE][-+]?\\d+)?"
#define ANY_NUMBER "(?:" COLOUR "(*SKIP)|(?<![\\w.]))(" NUMBER ")"

static const char *const type_names[] = {"command", "fileContains", "fileAbsent", "metric", NULL};
static const char *const gates[] = {"behavior", "safety", "build", "architecture", "scope", NULL};
static const char *const *const keys_of_type[] = {
    [TM_CHECK_COMMAND] = (const char *const[]){COMMAND_KEYS, NULL},
    [TM_CHECK_FILE_CONTAINS] = (const char *const[]){COMMON_KEYS, "path", "pattern", NULL},
    [TM_CHECK_FILE_ABSENT] = (const char *const[]){COMMON_KEYS, "path", NULL},
    [TM_CHECK_METRIC] = (const char *const[]){COMMAND_KEYS, "pattern", "forbid", "tolerance", NULL},
};

static void read_pattern(const TmForm *form, const char *pattern, TmCheck *check) {
    if (!(check->pattern = pattern)) return;
    g_autoptr(GError) error = NULL;
    g_autoptr(TmRegex) as_typed =
        tm_regex_new(pattern, &error); /* so that offsets are the user's */
    g_autofree char *by_lines = g_strconcat("(*ANYCRLF)(?m)", pattern, NULL);
    if (!as_typed || !(check->regex = tm_regex_new(by_lines, &error)))
        tm_form_fault(form, "pattern", "%s", error->message);
    g_autofree char *by_characters = g_strconcat("(*UTF)(*UCP)", by_lines, NULL);
    check->utf8_regex = tm_regex_new(by_characters, NULL);
}

/* Returns the command as it is shown. */
static const char *read_command(const TmForm *form, TmCheck *check) {
    TmArena *arena = form->config->arena;
    check->argv = tm_form_list(form, "argv");
    check->hosts = tm_form_hosts(form, "network");
    check->timeout_ms = tm_form_timeout(form, "timeoutSeconds", check->timeout_ms);
    if (!*check->argv) tm_form_fault(form, "argv", "is missing");
    g_autofree char *line = g_strjoinv(" ", (char **)check->argv);
    if (tm_json_is(tm_config_get(form->object, "argv"), TM_JSON_STRING)) {
        check->argv = tm_list_join(arena, (const char *[]){"/bin/sh", "-c", NULL}, check->argv);
        gsize length = strspn(line, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.+-/");
        if (length && strchr(" \n", line[length]))
            check->program = tm_arena_copy(arena, line, length);
    }
    return tm_arena_strdup(arena, line);
}

static void read_metric(const TmForm *form, TmCheck *check) {
    read_pattern(form, tm_form_text(form, "pattern"), check);
    if (!check->pattern) check->regex = tm_regex_builtin(ANY_NUMBER);
    check->baselines = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    check->forbids_rise = tm_form_required(form, "forbid") &&
                          tm_form_choice(form, "forbid", (const char *[]){"fall", "rise", NULL}, 0);
    GError *error = NULL;
    tm_config_number(form->config, form->object, "tolerance", &check->tolerance, &error);
    tm_form_note(form, &error);
    if (check->tolerance < 0) tm_form_fault(form, "tolerance", "must not be negative");
}

void tm_check_read(const TmForm *form, gint64 timeout_ms, TmCheck *check) {
    *check = (TmCheck){.timeout_ms = timeout_ms};
    int type = tm_form_required(form, "type") ? tm_form_choice(form, "type", type_names, -1) : -1;
    if (type < 0) return;
    check->type = type;
    tm_form_keys(form, keys_of_type[type]);
    check->gate = gates[tm_form_choice(form, "gate", gates, 0)];
    check->weight = tm_form_positive(form, "weight", 0);
    check->hidden = tm_form_flag(form, "hidden", FALSE);
    const char *usual_name = NULL;
    if (type == TM_CHECK_COMMAND || type == TM_CHECK_METRIC) {
        usual_name = read_command(form, check);
    } else {
        check->path = tm_form_inner_path(form, "path", tm_form_required(form, "path"));
        usual_name = tm_arena_printf(form->config->arena, "%s %s", type_names[type],
                                     check->path ? check->path : "");
    }
    if (type == TM_CHECK_FILE_CONTAINS) {
        read_pattern(form, tm_form_required(form, "pattern"), check);
        if (check->path && strchr(check->path, '*'))
            tm_form_fault(form, "path", "names one file; search several with a command");
    }
    if (type == TM_CHECK_METRIC) read_metric(form, check);
    check->name = tm_form_text(form, "name");
    if (!check->name) check->name = usual_name;
}

void tm_check_clear(TmCheck *check) {
    g_clear_pointer(&check->regex, tm_regex_free);
    g_clear_pointer(&check->utf8_regex, tm_regex_free);
    g_clear_pointer(&check->baselines, g_hash_table_unref);
}

gboolean tm_check_names(const TmCheck *check, const TmFiles *files) {
    if (check->path) return tm_files_find(files, check->path) != NULL;
    for (const char **word = check->argv; word && *word; word++)
        for (guint i = 0; i < files->list->len; i++) {
            const TmFile *file = files->list->pdata[i];
            if (!S_ISDIR(file->mode) && strstr(*word, file->path)) return TRUE;
        }
    return FALSE;
}

/* The real path, or NULL if there is none or a link leads out of the workspace. */
static char *resolve_within(const char *workspace, const char *path) {
    g_autofree char *real = tm_path_resolve(workspace, path);
    return real && tm_path_within(real, workspace) ? g_steal_pointer(&real) : NULL;
}

static gboolean none_matches(const TmCheck *check, const char *workspace, GString *evidence) {
    g_autoptr(TmFiles) files = tm_files_list(workspace, TM_LIST_NO_GIT | TM_LIST_UNLOCK, NULL);
    if (!files) return g_string_append(evidence, "the workspace cannot be read"), FALSE;
    for (guint i = 0; i < files->list->len; i++) {
        const char *path = ((const TmFile *)files->list->pdata[i])->path;
        if (tm_glob_find((const char *[]){check->path, NULL}, path))
            return g_string_append_printf(evidence, "%s exists, and must not", path), FALSE;
    }
    g_string_append_printf(evidence, "%s is absent", check->path);
    return TRUE;
}

static gboolean file_is_absent(const TmCheck *check, const char *workspace, GString *evidence) {
    if (strpbrk(check->path, "*?[{")) return none_matches(check, workspace, evidence);
    g_autofree char *parent = g_path_get_dirname(check->path);
    g_autofree char *name = g_path_get_basename(check->path);
    g_autofree char *folder = resolve_within(workspace, parent);
    g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;
    struct stat status;
    gboolean absent = !path || lstat(path, &status) != 0;
    g_string_append_printf(evidence, absent ? "%s is absent" : "%s exists, and must not",
                           check->path);
    return absent;
}

static gboolean file_contains(const TmCheck *check, const char *workspace, GString *evidence) {
    enum { SHOWN_BYTES = 2000 };
    g_autofree char *path = resolve_within(workspace, check->path);
    g_autoptr(GMappedFile) file = path && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                      ? g_mapped_file_new(path, FALSE, NULL)
                                      : NULL;
    if (!file) {
        g_string_append_printf(evidence, "%s is missing, or is no file within the workspace",
                               check->path);
        return FALSE;
    }
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    TmText text = tm_bytes_text(bytes), line = tm_text("");
    if (tm_text_starts(text, "\xEF\xBB\xBF")) text = tm_text_of(text.data + 3, text.length - 3);
    gboolean is_utf8 = check->utf8_regex && g_utf8_validate_len(text.data, text.length, NULL);
    TmMatch match;
    TmRegexResult result =
        tm_regex_search(is_utf8 ? check->utf8_regex : check->regex, text, 0, &match);
    if (result != TM_REGEX_MATCH) {
        g_string_append_printf(evidence, "%s %s %s", check->path,
                               result == TM_REGEX_GAVE_UP ? "is too much to search for"
                                                          : "does not match",
                               check->pattern);
        return FALSE;
    }
    guint number = 0;
    while (text.data <= match.group[0].data && tm_text_next_line(&text, &line)) number++;
    g_string_append_printf(evidence, "%s:%u: ", check->path, number);
    if (line.length <= SHOWN_BYTES) g_string_append_len(evidence, line.data, (gssize)line.length);
    return TRUE;
}

static void append_ending(const TmCheck *check, const TmProcess *process, GString *evidence) {
    g_string_append(evidence, process->output);
    if (evidence->len && evidence->str[evidence->len - 1] != '\n')
        g_string_append_c(evidence, '\n');
    if (process->ending == TM_TIMED_OUT)
        g_string_append_printf(evidence, "timed out after %g s", (double)check->timeout_ms / 1000);
    else if (process->status != 0 || !evidence->len)
        g_string_append_printf(evidence, "exit status %d", process->status);
}

/* A comma that sets off no thousands is a decimal one. */
static double number_of(TmText text) {
    g_autoptr(TmRegex) grouped = tm_regex_builtin("^\\s*-?" THOUSANDS);
    g_autoptr(GString) digits = g_string_new_len(text.data, (gssize)text.length);
    g_string_replace(digits, ",", tm_regex_matches(grouped, text) ? "" : ".", 0);
    char *end = NULL;
    double number = g_ascii_strtod(digits->str, &end);
    return end != digits->str && isfinite(number) ? number : NAN;
}

static double last_number(TmRegex *regex, TmText text) {
    TmText found = {0};
    TmMatch match;
    for (gsize from = 0;
         from <= text.length && tm_regex_search(regex, text, from, &match) == TM_REGEX_MATCH;) {
        found = match.group[1].data ? match.group[1] : match.group[0];
        from = match.group[0].data - text.data + MAX(match.group[0].length, 1);
    }
    return number_of(found);
}

/* The shell starts even if the program that it is to run is missing, and a pipe hides its status.
 */
static TmProcess *run_command(const TmCheck *check, TmSandbox *sandbox, GError **error) {
    g_autoptr(TmProcess) process = tm_sandbox_run(sandbox, check->argv, check->timeout_ms, error);
    gboolean in_doubt =
        process && check->program && strstr(process->output, "not found") &&
        (process->status == TM_STATUS_NOT_STARTED || check->type == TM_CHECK_METRIC);
    if (in_doubt && !tm_sandbox_check_program(sandbox, check->program, error)) return NULL;
    return g_steal_pointer(&process);
}

/* A linter with findings fails, and so does grep -c with none. But a number in a failure's output
 * may be anything, so it counts only if it stands alone or the case's own pattern found it. */
gboolean tm_check_measure(const TmCheck *check, TmSandbox *sandbox, double *value,
                          GString *evidence, GError **error) {
    g_autoptr(TmProcess) process = run_command(check, sandbox, error);
    if (!process) return FALSE;
    gboolean trusted = process->ending == TM_EXITED &&
                       (process->status == 0 || check->pattern ||
                        strspn(process->output, "0123456789.-\n") == strlen(process->output));
    *value = trusted ? last_number(check->regex, tm_text(process->output)) : NAN;
    if (!isnan(*value)) return TRUE;
    g_string_append(evidence, "the command gave no number\n");
    append_ending(check, process, evidence);
    return TRUE;
}

static gboolean run_metric(const TmCheck *check, TmSandbox *sandbox, double baseline,
                           gboolean *passed, GString *evidence, GError **error) {
    double value = NAN;
    if (!tm_check_measure(check, sandbox, &value, evidence, error)) return FALSE;
    double worse_by = check->forbids_rise ? value - baseline : baseline - value;
    *passed = worse_by <= check->tolerance + fabs(baseline) * 4 * DBL_EPSILON;
    if (!isnan(value))
        g_string_append_printf(evidence, "%s from %.10g to %.10g",
                               value == baseline  ? "unchanged"
                               : value > baseline ? "rose"
                                                  : "fell",
                               baseline, value);
    return TRUE;
}

gboolean tm_check_run(const TmCheck *check, TmSandbox *sandbox, const char *workspace,
                      double baseline, gboolean *passed, GString *evidence, GError **error) {
    if (check->type == TM_CHECK_METRIC)
        return run_metric(check, sandbox, baseline, passed, evidence, error);
    if (check->path) {
        *passed = check->type == TM_CHECK_FILE_ABSENT ? file_is_absent(check, workspace, evidence)
                                                      : file_contains(check, workspace, evidence);
        return TRUE;
    }
    g_autoptr(TmProcess) process = run_command(check, sandbox, error);
    if (!process) return FALSE;
    *passed = tm_process_succeeded(process);
    append_ending(check, process, evidence);
    return TRUE;
}
