/* The words of a command line, as a TmCall. */
#include "base/error.h"
#include "base/time.h"
#include "cli/command.h"
#include "cli/terminal.h"

const TmOption tm_common_options[] = {
    {"db", "FILE", "The store (default: $TRACEMINE_DB, else .tracemine/traces.db)", 0},
    {"config", "FILE", "Settings (default: the nearest tracemine.yaml)", 0},
    {"format", "table|json|csv|markdown", "How to print the result", 0},
    {"table", "NAME", "Print this table alone; CSV otherwise holds the first", 0},
    {"help", NULL, "Show this help", 'h'},
    {0}};

const TmOption tm_selection_options[] = {
    {"suite", "NAME", "Only runs of this suite", 0},
    {"harness", "NAME", "Only runs of this harness", 0},
    {"model", "NAME", "Only runs of this model", 0},
    {"batch", "NAME", "Only this night or job; `latest` is the last one", 0},
    {"case", "ID", "Only runs of this case", 0},
    {"category", "NAME", "Only cases of this category", 0},
    {"outcome", "pass|fail|invalid|unjudged", "Only runs that ended so", 0},
    {"since", "DATE", "Only runs from this date on (UTC unless it has an offset)", 0},
    {"until", "DATE", "Only runs up to this moment, or to the end of this day", 0},
    {"where", "SQL", "Only runs that meet this condition on the `runs` view", 0},
    {0}};

/* Where GOption leaves what was given for one option. */
typedef struct {
    const TmOption *option;
    gboolean set;
    GStrv values;
} Given;

static void given_free(void *given) {
    g_strfreev(((Given *)given)->values);
    g_free(given);
}

static gboolean is_named(const void *option, const void *name) {
    return g_str_equal(((const TmOption *)option)->name, name);
}

GPtrArray *tm_command_options(const TmCommand *command) {
    const TmOption *groups[] = {command->options,
                                command->flags & TM_SELECTS_RUNS ? tm_selection_options : NULL,
                                tm_common_options};
    GPtrArray *options = g_ptr_array_new();
    for (gsize i = 0; i < G_N_ELEMENTS(groups); i++)
        for (const TmOption *option = groups[i]; option && option->name; option++)
            if (!g_ptr_array_find_with_equal_func(options, option->name, is_named, NULL))
                g_ptr_array_add(options, (void *)option);
    return options;
}

static const Given *given_for(const TmCall *call, const char *option) {
    const Given *given = g_hash_table_lookup(call->options, option);
    if (!given) g_error("%s has no option --%s", call->command->name, option);
    return given;
}

gboolean tm_call_has(const TmCall *call, const char *option) {
    const Given *given = given_for(call, option);
    return given->set || given->values;
}

const char *const *tm_call_texts(const TmCall *call, const char *option) {
    static const char *const none[] = {NULL};
    const Given *given = given_for(call, option);
    return given->values ? (const char *const *)given->values : none;
}

const char *tm_call_text(const TmCall *call, const char *option) {
    const char *const *values = tm_call_texts(call, option);
    while (*values && values[1]) values++;
    return *values;
}

gboolean tm_call_integer(const TmCall *call, const char *option, gint64 least, gint64 most,
                         gint64 *value, GError **error) {
    const char *text = tm_call_text(call, option);
    if (!text || g_ascii_string_to_signed(text, 10, least, most, value, NULL)) return TRUE;
    return tm_fail(error, TM_ERROR_USAGE,
                   "--%s: '%s' is not a whole number from %" G_GINT64_FORMAT
                   " to %" G_GINT64_FORMAT,
                   option, text, least, most);
}

gboolean tm_call_real(const TmCall *call, const char *option, double least, double most,
                      double *value, GError **error) {
    const char *text = tm_call_text(call, option);
    if (!text) return TRUE;
    double real = tm_json_real(&(TmJson){.type = TM_JSON_STRING, .as.string = tm_text(text)}, NULL);
    if (!(real >= least && real <= most))
        return tm_fail(error, TM_ERROR_USAGE, "--%s: '%s' is not a number from %g to %g", option,
                       text, least, most);
    *value = real;
    return TRUE;
}

gboolean tm_call_choice(const TmCall *call, const char *option, int *choice, GError **error) {
    const char *text = tm_call_text(call, option),
               *offered = given_for(call, option)->option->value;
    g_auto(GStrv) choices = g_strsplit(offered, "|", 0);
    for (int i = 0; text && choices[i]; i++)
        if (!g_ascii_strcasecmp(text, choices[i])) return *choice = i, TRUE;
    return !text ||
           tm_fail(error, TM_ERROR_USAGE, "--%s: '%s' is not one of %s", option, text, offered);
}

gboolean tm_call_time(const TmCall *call, const char *option, gint64 *time_ms, GError **error) {
    const char *text = tm_call_text(call, option);
    return !text || tm_time_parse(text, time_ms, error) ||
           tm_fail_within(error, "--%s %s: ", option, text);
}

gboolean tm_read_pairs(TmArena *arena, const char *const *pairs, TmJson *object, GError **error) {
    for (const char *const *pair = pairs; *pair; pair++) {
        const char *equals = strchr(*pair, '=');
        if (!equals || equals == *pair || !g_utf8_validate(*pair, -1, NULL))
            return tm_fail(error, TM_ERROR_USAGE, "'%s' is not of the form KEY=VALUE", *pair);
        const char *key = tm_arena_copy(arena, *pair, equals - *pair);
        if (tm_json_has(object, key))
            return tm_fail(error, TM_ERROR_USAGE, "'%s' is given twice", key);
        tm_json_add_string(arena, object, key, equals + 1);
    }
    return TRUE;
}

gboolean tm_call_pairs(const TmCall *call, const char *option, TmJson *object, GError **error) {
    return tm_read_pairs(call->result->arena, tm_call_texts(call, option), object, error) ||
           tm_fail_within(error, "--%s: ", option);
}

gboolean tm_call_limit(const TmCall *call, gint64 *limit, GError **error) {
    if (!tm_call_integer(call, "limit", 0, G_MAXINT, limit, error)) return FALSE;
    if (*limit == 0) *limit = G_MAXINT;
    return TRUE;
}

static const TmOption *option_of_letter(const GPtrArray *options, char letter) {
    for (guint i = 0; i < options->len; i++)
        if (((const TmOption *)options->pdata[i])->letter == letter) return options->pdata[i];
    return NULL;
}

/* GOption reads -j4 as two options. */
static gboolean check_letter(const TmCommand *command, const char *word, GError **error) {
    g_autoptr(GPtrArray) options = tm_command_options(command);
    const TmOption *option = option_of_letter(options, word[1]);
    if (option && !word[2]) return TRUE;
    if (option && option->value && g_ascii_isdigit(word[2]))
        return tm_fail(error, TM_ERROR_USAGE, "%s: put a space between -%c and its value", word,
                       word[1]);
    return tm_fail(error, TM_ERROR_USAGE, "%s has no option %s; see `tracemine %s --help`",
                   command->name, word, command->name);
}

/* Says more than GOption's `fault` where it can. */
static gboolean explain_fault(const TmCall *call, char **words, const GError *fault,
                              GError **error) {
    g_autofree const char **names =
        (const char **)g_hash_table_get_keys_as_array(call->options, NULL);
    for (; *words && !g_str_equal(*words, "--"); words++) {
        if (**words == '-' && g_ascii_isalpha((*words)[1]) &&
            !check_letter(call->command, *words, error))
            return FALSE;
        if (!g_str_has_prefix(*words, "--")) continue;
        g_autofree char *typed = g_strndup(*words + 2, strcspn(*words + 2, "="));
        if (g_strv_contains(names, typed)) continue;
        const char *meant = tm_text_suggest(typed, names);
        if (meant)
            return tm_fail(error, TM_ERROR_USAGE, "%s has no option --%s; did you mean --%s?",
                           call->command->name, typed, meant);
        return tm_fail(error, TM_ERROR_USAGE, "%s has no option --%s; see `tracemine %s --help`",
                       call->command->name, typed, call->command->name);
    }
    return tm_fail(error, TM_ERROR_USAGE, "%s", fault->message);
}

static gboolean parse_words(TmCall *call, char **words, GError **error) {
    g_autoptr(GPtrArray) options = tm_command_options(call->command);
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, options->len + 2);
    for (guint i = 0; i < options->len; i++) {
        Given *given = g_new0(Given, 1);
        const TmOption *option = given->option = options->pdata[i];
        g_hash_table_insert(call->options, (char *)option->name, given);
        /* As file names, GOption passes the bytes on whatever the locale is. */
        entries[i] = (GOptionEntry){
            .long_name = option->name,
            .short_name = option->letter,
            .arg = option->value ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
            .arg_data = option->value ? (void *)&given->values : (void *)&given->set};
    }
    entries[options->len] = (GOptionEntry){.long_name = G_OPTION_REMAINING,
                                           .arg = G_OPTION_ARG_FILENAME_ARRAY,
                                           .arg_data = &call->arguments};
    g_autoptr(GOptionContext) parser = g_option_context_new(NULL);
    g_option_context_set_help_enabled(parser, FALSE);
    g_option_context_add_main_entries(parser, entries, NULL);
    g_auto(GStrv) copy = g_strdupv(words);
    g_autoptr(GError) fault = NULL;
    if (!g_option_context_parse_strv(parser, &copy, &fault))
        return explain_fault(call, words, fault, error);
    if (!call->arguments) call->arguments = g_new0(char *, 1);
    call->argument_count = g_strv_length(call->arguments);
    return TRUE;
}

static gboolean parse_output(TmCall *call, GError **error) {
    tm_terminal_describe(&call->output);
    call->output.only_table = tm_call_text(call, "table");
    int format = TM_OUTPUT_TABLE;
    if (!tm_call_choice(call, "format", &format, error)) return FALSE;
    call->output.format = format;
    return TRUE;
}

static gboolean parse_selection(TmCall *call, GError **error) {
    for (const TmOption *option = tm_selection_options; option->name; option++) {
        if (given_for(call, option->name)->option != option) continue;
        for (const char *const *value = tm_call_texts(call, option->name); *value; value++)
            if (!tm_selection_add(&call->selection, call->result->arena, option->name, *value,
                                  error))
                return tm_fail_within(error, "--%s %s: ", option->name, *value);
    }
    return TRUE;
}

gboolean tm_call_parse(TmCall *call, char **words, GError **error) {
    const TmCommand *command = call->command;
    call->options = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, given_free);
    call->result = tm_result_new();
    if (!parse_words(call, words, error) || !parse_output(call, error)) return FALSE;
    if (tm_call_has(call, "help")) return TRUE;
    if (call->argument_count < command->min_arguments ||
        call->argument_count > command->max_arguments)
        return tm_fail(error, TM_ERROR_USAGE,
                       "usage: tracemine %s [OPTION...] %s\nSee `tracemine %s --help`.",
                       command->name, command->arguments ? command->arguments : "", command->name);
    call->store_path = tm_call_text(call, "db");
    if (!call->store_path) call->store_path = g_getenv("TRACEMINE_DB");
    if (!call->store_path || !*call->store_path) call->store_path = ".tracemine/traces.db";
    return !(command->flags & TM_SELECTS_RUNS) || parse_selection(call, error);
}

void tm_call_clear(TmCall *call) {
    tm_store_free(call->store);
    tm_config_free(call->settings);
    tm_result_free(call->result);
    g_strfreev(call->arguments);
    g_clear_pointer(&call->options, g_hash_table_unref);
}
