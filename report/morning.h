/* The morning report: what the other commands find, gathered, and the three answers drawn from it.
 * It only reads the store. */
#pragma once
#include "mine/drafts.h"
#include "report/gate_tables.h"

typedef struct {
    TmStore *store;
    const TmRunSet *set;            /* at least one run, all of the store, in the order of keys */
    const TmComparison *comparison; /* or NULL */
    const char *choice;             /* why those sides, or why none; may be NULL */
    const TmGate *gate;             /* or NULL */
    const TmRunSet *sides;          /* A's runs and then B's, if both are of the store; else NULL */
} TmMorningInput;

/* The order of that set, for two TmRun. */
int tm_compare_run_keys(const void *left, const void *right);

/* Each is the whole answer of the command that the name stands for. */
typedef enum {
    TM_SECTION_SOUNDNESS,
    TM_SECTION_STATS,
    TM_SECTION_COMPARE,
    TM_SECTION_GATE,
    TM_SECTION_MINE,
    TM_SECTIONS,
} TmSection;

typedef enum { TM_TONE_GOOD, TM_TONE_OPEN, TM_TONE_BAD } TmTone;

typedef struct {
    const char *question, *verdict; /* the verdict is a word or two */
    TmTone tone;
    GPtrArray *sentences; /* of text; the first is the answer */
} TmAnswer;

enum { TM_FIXES = 3 };

typedef struct {
    TmMorningInput input;
    const char *title, *coverage;
    TmResult *sections[TM_SECTIONS];
    TmAnswer answers[TM_SECTION_MINE]; /* by section; those without a question are not given */
    TmRanking *ranking;
    GArray *drafts;                 /* of TmDraft */
    const TmDraft *fixes[TM_FIXES]; /* the best drafts that still concern B */
    guint fix_count;
    const char **sides; /* "A", "B" or NULL for each run of the set */
    TmArena *arena;
} TmMorning;

/* What `input` points to must outlive the result. */
TmMorning *tm_morning_new(const TmMorningInput *input, GError **error);
void tm_morning_free(TmMorning *morning);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmMorning, tm_morning_free)

/* How many of its runs are not A's: all of them, if nothing is compared. */
guint tm_morning_runs_of_b(const TmMorning *morning, const TmMined *mined);

/* Adds the first screen, and for scripts the tables `answers`, `fixes`, `groups`, `soundness`, and
 * where they apply `summary` and `rules`. */
void tm_add_first_screen(TmResult *result, const TmMorning *morning);
