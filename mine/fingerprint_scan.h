/* Walks over the lines of a text that some rule may match, and skips all others unread. */
#pragma once
#include "mine/fingerprint_rules.h"

enum { TM_SCAN_BATCH_LINES = 64 };

typedef struct {
    TmText line;
    TmRuleSet triggered;
} TmSuspectLine;

typedef struct {
    const TmFingerprintRules *rules;
    const TmRuleSet *wanted;
    TmText text, left_for_team;
    const char *scanned; /* lines before this are in the batch, or are done with */
    const char *unread;  /* the caller may move it on, to the end of a line */
    guint next, count;
    TmSuspectLine batch[TM_SCAN_BATCH_LINES];
} TmLineScan;

/* A line, and the first rule that finds something in it. */
typedef struct {
    const TmFingerprintRule *rule;
    TmText raw, clean;
    TmMatch match;
    TmLine buffer;
} TmFoundLine;

/* Of the built-in rules, only those in `wanted` make a line worth reading. */
void tm_line_scan_start(TmLineScan *scan, const TmFingerprintRules *rules, const TmRuleSet *wanted,
                        TmText text);
/* The lines that built-in rules find come first, in order; then those of the team's rules. */
gboolean tm_line_scan_next(TmLineScan *scan, TmFoundLine *found);

/* Reads the line after `line`, without looking for a rule. FALSE at the end of the text. */
gboolean tm_line_scan_read_after(const TmLineScan *scan, TmText line, TmFoundLine *next);
/* Reads the line before `line`, which is not the first, and looks for its rule. */
void tm_line_scan_read_before(const TmLineScan *scan, TmText line, TmFoundLine *previous);
/* The later line that the `then` of the rule that found `head` matches, if there is one. */
gboolean tm_line_scan_follow(const TmLineScan *scan, const TmFoundLine *head, TmFoundLine *later);

/* Whether this line shows that something failed, whatever the exit status was. */
gboolean tm_found_line_is_certain(const TmLineScan *scan, const TmFoundLine *found);
