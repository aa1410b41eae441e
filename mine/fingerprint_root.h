/* Finds the root error among all that an output says. */
#pragma once
#include "mine/fingerprint_name.h"

typedef struct {
    TmRank rank; /* TM_RANK_NONE: no line reads as an error, and the cause is the last words */
    TmCause cause;
    /* Lines of the text; no data where there is none. */
    TmText line;    /* the one that a rule found */
    TmText message; /* the one that holds the message: the same, or a later one */
    TmText witness; /* the first that makes failure certain */
} TmRoot;

void tm_root_find(const TmFingerprintRules *rules, TmText text, TmRoot *root);
