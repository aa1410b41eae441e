/* A suite and its items. An item is whatever can be tried: a case, an exam question. All kinds
 * share the workspace, the sandbox, the agent, retries and the store, and differ in TmItemKind. */
#pragma once
#include "ingest/clean.h"
#include "runner/fixture.h"

typedef struct TmItem TmItem;
typedef struct TmSuite TmSuite;
typedef struct TmTrial TmTrial;

/* An error from `prepare` or `play` is the infrastructure's, and the trial is tried again; one from
 * `judge` makes the run invalid at once. Several threads may work on one item. */
typedef struct {
    gsize size; /* of the kind's own struct, whose first member is the TmItem */
    /* Finds the suite's items of this kind, and notes their faults. */
    void (*load)(TmSuite *suite);
    /* May be NULL. In each attempt, once the sandbox stands and before the agent starts. */
    gboolean (*prepare)(TmTrial *trial, GError **error);
    /* Talks to the agent through tm_trial_say(). */
    gboolean (*play)(TmTrial *trial, GError **error);
    /* Records its evidence and sets the trial's outcome. The agent and its services have ended. It
     * is also called when the agent ran into a limit, and the run then fails whatever it says. */
    gboolean (*judge)(TmTrial *trial, GError **error);
    /* May be NULL. Frees what the item holds outside its config's arena. */
    void (*clear)(TmItem *item);
} TmItemKind;

/* Lists end in NULL and may be NULL. */
struct TmItem {
    const TmItemKind *kind;
    const TmConfig *config; /* its file; the arena holds the item */
    const char *id, *category, *difficulty, *task;
    const char **tags;
    guint64 version; /* a hash of all that bears on the result */
    TmJson *labels;  /* more fields for run_started */
    TmKeep keep;

    TmFixture fixture;
    const char **setup; /* shell commands */
    gint64 setup_timeout_ms;
    const char **mounts, *image;
    const char **env;           /* names of variables for set-up and checks */
    gboolean is_dialogue;       /* the runner plays the user, so the agent cannot speak for one */
    gboolean shares_a_loopback; /* it has services */
    gint64 timeout_ms;          /* for the agent, over all its turns */
    gint64 max_iterations;      /* likewise; 0 for no limit */
};

struct TmSuite {
    const char *name;
    const char *path;   /* as it was typed, for messages */
    const char *folder; /* real */
    GPtrArray *items;   /* of TmItem, by id */
    GPtrArray *faults;  /* of messages */
    GHashTable *private;
    GPtrArray *configs; /* private, as are the rest */
    GHashTable *hashes;
    TmArena *arena;
};

/* Loads every kind of item. With any `faults`, the items are not fit to run. */
TmSuite *tm_suite_load(const char *path, GError **error);
void tm_suite_free(TmSuite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSuite, tm_suite_free)

/* What follows is for a kind's `load`. Paths are within the suite unless they are called real. */

/* The form of a YAML or JSON file. If it cannot be read, that is noted and `config` is NULL. */
TmForm tm_suite_open(TmSuite *suite, const char *path);

/* Adds a zeroed item of `kind`, and reads from `form` the fields in TM_ITEM_KEYS. Its `version`
 * starts as a hash of the form, less what only describes it. */
TmItem *tm_suite_add_item(TmSuite *suite, const TmItemKind *kind, const TmForm *form);
#define TM_ITEM_KEYS                                                                               \
    "id", "title", "description", "version", "category", "difficulty", "tags", "setup",            \
        "setupTimeoutSeconds", "mounts", "image", "env", "timeoutSeconds", "maxIterations"

/* Keeps the real `path` from agents, and makes its content part of the item's version. NULL does
 * nothing. */
void tm_suite_claim(TmSuite *suite, TmItem *item, const char *path);
/* Gives the item its fixture, and claims that. */
void tm_suite_set_fixture(TmSuite *suite, TmItem *item, TmFixture fixture);
