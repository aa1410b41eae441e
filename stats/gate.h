/* The release gate: a policy's rules, applied to two paired sides. docs/gate.md states them. */
#pragma once
#include "stats/efficiency.h"
#include "stats/figures.h"
#include "stats/incidents.h"
#include "stats/policy.h"
#include "stats/slices.h"
#include "stats/validity.h"

/* In rising order of weight: the whole takes the heaviest of its parts. */
typedef enum { TM_GATE_PASS, TM_GATE_UNDECIDED, TM_GATE_FAIL } TmGateVerdict;

/* "pass", "undecided", "fail" */
extern const char *const tm_gate_verdict_names[];

typedef struct {
    TmRule rule;
    double limit;
    double observed; /* NAN if the runs hold no data for the rule, which is then undecided */
    TmGateVerdict verdict;
    gboolean suspended; /* undecided because too many runs are invalid */
} TmRuling;

typedef struct {
    const char *name;
    const TmSlice *slice; /* NULL for a critical category that has no paired case */
    double p_value;       /* that it fell by more than the limit, after Holm's correction */
    TmGateVerdict verdict;
} TmCategoryRuling;

/* What a rule looked at is filled in only if the policy has that rule. */
typedef struct {
    TmGateVerdict verdict;
    TmRuling rulings[TM_RULES];
    guint ruling_count;
    const TmPairing *pairing;
    TmIncidents incidents[2];     /* by TmIncidentKind */
    TmCategoryRuling *categories; /* the heaviest verdict first, then the largest fall */
    guint category_count;
    TmRates rates_of_b;
    TmChange cost; /* its measure is tokens if the runs have no cost */
    TmChange duration;
    TmValidity validity[TM_SIDES];
} TmGate;

/* The result is kept in `arena`. */
const TmGate *tm_gate(TmArena *arena, const TmPairing *pairing, const TmPolicy *policy);
