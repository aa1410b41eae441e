#include "mine/fingerprint.h"

#include "mine/fingerprint_root.h"
#include "mine/fingerprint_scan.h"

enum { TITLE_MAX_BYTES = 120 };

/* Of a call that was stopped, the status tells more than the last line of progress does. */
static gboolean status_tells_cause(gint64 exit_code) {
    enum { TIMED_OUT = 124, FIRST_SIGNAL = 129, LAST_SIGNAL = 159 };
    return exit_code != TM_UNKNOWN && (exit_code < 0 || exit_code == TIMED_OUT ||
                                       (exit_code >= FIRST_SIGNAL && exit_code <= LAST_SIGNAL));
}

static void name_by_status(const TmFingerprintRules *rules, gint64 exit_code, TmCause *cause) {
    char message[sizeof "exit status " + G_ASCII_DTOSTR_BUF_SIZE] = "No message";
    if (exit_code != TM_UNKNOWN)
        g_snprintf(message, sizeof message, "exit status %" G_GINT64_FORMAT, exit_code);
    tm_cause_name(rules, NULL, tm_text(message), cause);
}

static const char *short_copy(TmArena *arena, const TmLine *line) {
    TmLine shortened;
    shortened.length = 0;
    tm_line_append_ends(&shortened, tm_line_text(line), TITLE_MAX_BYTES);
    return tm_arena_copy(arena, shortened.data, shortened.length);
}

void tm_fingerprint(const TmFingerprintRules *rules, TmText text, gint64 exit_code, TmArena *arena,
                    TmFingerprint *fingerprint) {
    TmRoot root;
    tm_root_find(rules, text, &root);
    TmCause *cause = &root.cause;
    if (!cause->wording.length || (root.rank == TM_RANK_NONE && status_tells_cause(exit_code)))
        name_by_status(rules, exit_code, cause);
    const char *title = short_copy(arena, &cause->wording);
    *fingerprint = (TmFingerprint){
        .hash = tm_cause_hash(cause),
        .evidence = root.witness.data             ? TM_EVIDENCE_CERTAIN
                    : root.rank > TM_RANK_FRAMING ? TM_EVIDENCE_LIKELY
                                                  : TM_EVIDENCE_NONE,
        .title = title,
        .family = cause->family.length ? short_copy(arena, &cause->family) : title,
        .rule = cause->rule ? cause->rule->id : "general",
        .subject = cause->subject.length ? short_copy(arena, &cause->subject) : NULL,
        .class = cause->rule ? cause->rule->class : NULL,
    };
}

gboolean tm_text_reports_failure(const TmFingerprintRules *rules, TmText text) {
    TmLineScan scan;
    tm_line_scan_start(&scan, rules, &rules->certain, text);
    for (TmFoundLine found; tm_line_scan_next(&scan, &found);)
        if (tm_found_line_is_certain(&scan, &found)) return TRUE;
    return FALSE;
}
