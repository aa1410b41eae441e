/* What a command is, and what it is handed. Parsing, --help, the manual page and shell completion
 * all come from these tables. */
#pragma once
#include "base/config.h"
#include "report/render.h"
#include "store/select.h"

typedef enum {
    TM_EXIT_DONE,
    TM_EXIT_GATE_FAILED,
    TM_EXIT_ERROR, /* or input that was not all read */
    TM_EXIT_GATE_UNDECIDED,
} TmExitStatus;

typedef struct {
    const char *name;
    const char *value; /* its placeholder: FILE, DIR, N, or choices as "a|b"; NULL for a switch */
    const char *help;
    char letter; /* or 0 */
} TmOption;

typedef enum {
    TM_READS_STORE = 1 << 0,   /* it must exist, and is read as of one moment */
    TM_WRITES_STORE = 1 << 1,  /* it must exist */
    TM_CREATES_STORE = 1 << 2, /* and writes it */
    TM_SELECTS_RUNS = 1 << 3,  /* takes the shared selection, less options that it defines itself */
    TM_PRINTS_ITSELF = 1 << 4, /* streams through tm_print(); a result is printed if it has one */
} TmCommandFlags;

typedef struct TmCall TmCall;

typedef struct {
    const char *name;
    const char *arguments; /* as the usage line shows them, such as "A B" */
    guint min_arguments, max_arguments;
    guint flags;
    const char *summary;     /* one line */
    const char *description; /* lines of at most 78 characters */
    const char *examples;    /* one command a line */
    const TmOption *options; /* ends with {0}; may be NULL */
    gboolean (*run)(TmCall *call, GError **error);
} TmCommand;

/* All commands in the order of --help, then NULL. */
const TmCommand *const *tm_commands(void);
/* Both end with {0}. */
extern const TmOption tm_common_options[], tm_selection_options[];

struct TmCall {
    const TmCommand *command;
    char **arguments; /* ends with NULL */
    guint argument_count;
    const char *store_path;
    TmStore *store; /* open if the flags ask for it */
    TmConfig *settings;
    TmSelection selection;
    TmOutput output;
    TmResult *result;    /* printed when the command returns TRUE; its arena is the command's too */
    TmExitStatus status; /* the command may change it from TM_EXIT_DONE */
    GHashTable *options; /* private */
};

/* All options that `command` takes: its own, the selection, the common ones. Of TmOption. */
GPtrArray *tm_command_options(const TmCommand *command);

/* Fills `call`, whose `command` is set, from `words`; the first of them is not looked at. */
gboolean tm_call_parse(TmCall *call, char **words, GError **error);
void tm_call_clear(TmCall *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmCall, tm_call_clear)

gboolean tm_call_has(const TmCall *call, const char *option);
/* The last value given, or NULL. */
const char *tm_call_text(const TmCall *call, const char *option);
/* Every value given, then NULL; never NULL itself. */
const char *const *tm_call_texts(const TmCall *call, const char *option);
/* These leave `value` alone if the option was not given. */
gboolean tm_call_integer(const TmCall *call, const char *option, gint64 least, gint64 most,
                         gint64 *value, GError **error);
gboolean tm_call_real(const TmCall *call, const char *option, double least, double most,
                      double *value, GError **error);
/* The place, from 0, of what was given among the option's choices. */
gboolean tm_call_choice(const TmCall *call, const char *option, int *choice, GError **error);
gboolean tm_call_time(const TmCall *call, const char *option, gint64 *time_ms, GError **error);
/* Adds each KEY=VALUE of the NULL-terminated `pairs`, or of an option, to `object`. */
gboolean tm_read_pairs(TmArena *arena, const char *const *pairs, TmJson *object, GError **error);
gboolean tm_call_pairs(const TmCall *call, const char *option, TmJson *object, GError **error);
/* --limit, where 0 means all and is returned as G_MAXINT. */
gboolean tm_call_limit(const TmCall *call, gint64 *limit, GError **error);

/* For a command that only at times writes, or only at times needs the store. */
gboolean tm_call_open_store(TmCall *call, TmStoreMode mode, GError **error);

/* The selected runs. If there are none, the result says why and what to do next. */
TmRunSet *tm_call_select(TmCall *call, GError **error);
/* The same in parts, so that memory does not grow with their number. */
TmParts *tm_call_select_parts(TmCall *call, GError **error);
/* The same as their keys, of gint64, with earlier attempts. */
GArray *tm_call_select_keys(TmCall *call, GError **error);

/* Fails if writing to `path` (which may be NULL) would overwrite the store. */
gboolean tm_call_check_output(const TmCall *call, const char *path, GError **error);
