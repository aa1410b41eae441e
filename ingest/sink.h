/* Where a reader's events go: to the store's workers, or to the runner as an agent works. */
#pragma once
#include "base/event.h"
#include "mine/timeline.h"

/* The job, folder or file that a batch is named after, unless something else names it. */
typedef struct {
    const char *name;
    guint64 key; /* tells apart two with one name: a hash of the path, or of the job's own id */
} TmOrigin;

/* What makes a run a verdict on another. See the table `verdict`. */
typedef struct {
    TmAuthority authority;
    const char *form;     /* the kind of file, if it is to be joined to a run by its case */
    const char *run_name; /* what its file calls the job, or NULL */
    guint64 report;       /* the same for verdicts that came together */
    const char *judges;   /* the run_id, if it is known */
    const char *basis;
} TmVerdictHead;

typedef struct {
    const char *run_id;
    const char *source;
    gboolean whole; /* these are all of its events so far, numbered from 0 */
    int rank;       /* of two whole accounts of one run, the higher replaces the lower */
    guint records;  /* how many it was read from, if its file only ever grows; else 0 */
    TmOrigin origin;
    const TmJson *defaults;       /* labels that yield to run_started's; may be NULL */
    const TmVerdictHead *verdict; /* NULL for a run that is no verdict */
    const TmJson *exported;       /* what `export` says of a run beside its events, or NULL */
} TmRunHead;

typedef enum {
    TM_PROBLEM_NOTE, /* a choice made for the user, who is told once, however many files need it */
    TM_PROBLEM_WARNING,
    TM_PROBLEM_LOSS, /* some input was not read */
} TmProblemLevel;

/* Whatever is passed is borrowed for the call. `line` is 0 where no line can be named. */
typedef struct TmSink TmSink;
struct TmSink {
    void (*event)(TmSink *sink, const TmEvent *event, gint64 line);
    /* Says whose the events since the last call are; NULL drops them. */
    void (*close)(TmSink *sink, const TmRunHead *head);
    /* `path` is NULL for the file that the reader was given. */
    void (*problem)(TmSink *sink, TmProblemLevel level, const char *path, gint64 line,
                    const char *cause);
};
