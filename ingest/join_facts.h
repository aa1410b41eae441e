/* What the store knows that bears on joining verdicts. For ingest/join.c alone. */
#pragma once
#include "store/store.h"

/* Strings are interned, so that equal ones have one address. */
typedef struct {
    const char *suite, *case_id, *harness, *model;
    gint64 trial;
} TmJoinLabels;

typedef struct {
    const char *name;
    const char *stem; /* without the -2 that it may have been given; or what --batch replaced */
    const TmJoinLabels *labels; /* of its first run */
    GHashTable *runs_by_case;   /* to a GPtrArray of TmJoinRun */
    gboolean is_new;            /* it has had runs since the last join */
    gboolean has_made_name;     /* after its job, folder or file */
} TmJoinBatch;

typedef struct {
    const char *run_id;
    TmJoinLabels labels;
    gboolean awaits; /* its own events give no verdict */
    GSList *forms;   /* of the verdicts that it has for good */
} TmJoinRun;

typedef struct {
    gint64 key;
    const char *run_id;
    TmJoinLabels labels;
    const char *judges, *basis; /* as stored */
    const char *adopted_batch;
    const char *new_judges, *new_basis;
} TmJoinVerdict;

typedef struct {
    const char *together; /* what its verdicts have in common */
    const char *form, *run_name, *file_name, *batch, *stem;
    const TmJoinLabels *labels;  /* of its first verdict */
    GPtrArray *verdicts;         /* those that are not joined for good */
    GHashTable *ids_by_case;     /* the run_id of each of its verdicts */
    const char *content;         /* the same for run reports that say the same; else NULL */
    gboolean may_be_copy;        /* its name is not one that a tool gives to a job's report */
    const char *pinned_batch;    /* by --verdicts-for */
    const char *settled_batch;   /* where some of it is joined for good */
    const char *tentative_batch; /* where it is joined by its cases alone */
    gboolean is_new;
    const TmJoinBatch *target; /* what join.c decides */
    gboolean decided;
} TmJoinReport;

typedef struct {
    GPtrArray *reports, *batches; /* each in the order of arrival */
    TmArena *arena;
    GStringChunk *strings;
} TmJoinFacts;

/* `seen_through` is the key of the last run at the time of the last join. */
gboolean tm_join_facts_load(TmJoinFacts *facts, TmStore *store, gint64 seen_through,
                            GError **error);
void tm_join_facts_clear(TmJoinFacts *facts);

/* Notes that the run has a verdict of this form. */
void tm_join_run_take(TmJoinFacts *facts, TmJoinRun *run, const char *form);
