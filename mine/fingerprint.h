/* Same cause, same fingerprint: finds the root error of an output and masks what is incidental. */
#pragma once
#include "base/config.h"

/* The built-in rules and the team's. Threads share them, and may call everything below at once. */
typedef struct TmFingerprintRules TmFingerprintRules;

/* `settings` is tracemine.yaml, and must outlive the rules. */
TmFingerprintRules *tm_fingerprint_rules_new(const TmConfig *settings, GError **error);
void tm_fingerprint_rules_free(TmFingerprintRules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmFingerprintRules, tm_fingerprint_rules_free)

/* Differs whenever the rules do. */
guint64 tm_fingerprint_rules_version(const TmFingerprintRules *rules);

/* How much a text, taken alone, says that something failed. */
typedef enum {
    TM_EVIDENCE_NONE,    /* nothing like an error; the fingerprint is that of its last words */
    TM_EVIDENCE_LIKELY,  /* reads as an error if the call is known to have failed */
    TM_EVIDENCE_CERTAIN, /* a tool's own report, such as a traceback: failed, whatever its status */
} TmEvidence;

typedef struct {
    guint64 hash;
    TmEvidence evidence;
    const char *title;   /* one short line, the same for every text with this hash */
    const char *family;  /* the title without its subject, such as "Missing Python module" */
    const char *rule;    /* the id of the rule that matched, or "general" */
    const char *subject; /* the missing module or command, the status, and the like; or NULL */
    const char *class;   /* the failure class that the rule names for this cause, or NULL */
} TmFingerprint;

/* Any text has a fingerprint. `exit_code` (or TM_UNKNOWN) counts only where the text says nothing.
 * The strings are kept in `arena` or belong to the rules. */
void tm_fingerprint(const TmFingerprintRules *rules, TmText text, gint64 exit_code, TmArena *arena,
                    TmFingerprint *fingerprint);

/* Whether the evidence would be TM_EVIDENCE_CERTAIN. It is asked of every output that came with
 * status 0 or none, so it is much cheaper than tm_fingerprint(). */
gboolean tm_text_reports_failure(const TmFingerprintRules *rules, TmText text);

/* Appends at most `characters` of a failure's text that is longer than that: its start, its end and
 * the lines of its cause, so that the excerpt has the fingerprint of the whole. Each cut is marked
 * by tm_append_cut_mark(). */
void tm_failure_excerpt(const TmFingerprintRules *rules, TmText text, gsize characters,
                        GString *out);
