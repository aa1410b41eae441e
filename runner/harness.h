/* A harness file: the agent under test, and all that it is given. */
#pragma once
#include "runner/files.h"
#include "runner/suite.h"

typedef struct TmAdapter TmAdapter;

/* One entry of `files`. */
typedef struct {
    const char *from; /* real */
    const char *to;   /* within the workspace, or the home */
    gboolean in_home;
    const char **categories, **difficulties, **tags, **cases; /* an empty one asks nothing */
} TmOverlay;

/* Lists end in NULL. */
typedef struct {
    TmConfig *config;   /* its arena holds the rest */
    const char *folder; /* real */
    const char *name, *model;
    const TmAdapter *adapter; /* NULL for a `command` agent */
    const char **command;     /* files that it names have their real paths */
    const char **env, **hosts;
    const char **mounts;  /* as listed */
    const char **visible; /* those, its folder, and the agent's program */
    const char **path;    /* folders that the program needs on PATH */
    TmOverlay *overlays;
    guint overlay_count;
    TmJson *guides; /* the names of all files that they can lay, as context_loaded has them */
    const TmJson *labels;
    const char *version;       /* a hash of the file, `files`, `sources` and the command's files */
    const char *commit;        /* of the repository that holds the file, or NULL */
    const char *agent_version; /* NULL until the night has asked the program */
} TmHarness;

/* Notes every fault in `faults`. NULL if the file cannot be read at all. */
TmHarness *tm_harness_load(const char *path, GPtrArray *faults);
void tm_harness_free(TmHarness *harness);

/* A JSON list of the names of these TmHarness. */
TmJson *tm_harness_names(TmArena *arena, const GPtrArray *harnesses);

gboolean tm_overlay_applies(const TmOverlay *overlay, const TmItem *item);
gboolean tm_overlay_applies_to_any(const TmOverlay *overlay, const GPtrArray *items);
