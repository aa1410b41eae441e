#include "mine/fingerprint.h"

struct TmFingerprintRules {
    int unused;
};
TmFingerprintRules *tm_fingerprint_rules_new(G_GNUC_UNUSED const TmConfig *settings,
                                             G_GNUC_UNUSED GError **error) {
    return g_new0(TmFingerprintRules, 1);
}
void tm_fingerprint_rules_free(TmFingerprintRules *rules) {
    g_free(rules);
}
guint64 tm_fingerprint_rules_version(G_GNUC_UNUSED const TmFingerprintRules *rules) {
    return 0;
}

void tm_fingerprint(G_GNUC_UNUSED const TmFingerprintRules *rules, TmText text,
                    G_GNUC_UNUSED gint64 exit_code, TmArena *arena, TmFingerprint *fingerprint) {
    TmText line, chosen = tm_text("");
    while (tm_text_next_line(&text, &line))
        if (line.length &&
            (!chosen.length || tm_text_find(line, "Error") || tm_text_find(line, "***")))
            chosen = line;
    g_autoptr(GString) title = g_string_new(NULL);
    g_autofree char *copy = g_strndup(chosen.data, chosen.length);
    g_auto(GStrv) words = g_strsplit(copy, " ", 0);
    for (char **word = words; *word && title->len < 100; word++)
        g_string_append_printf(
            title, "%s ",
            strchr(*word, '/') || g_ascii_isdigit(**word) || strstr(*word, "req_") ? "*" : *word);
    const char *kept = tm_arena_strdup(arena, title->str);
    *fingerprint = (TmFingerprint){tm_hash(tm_text(kept), 0),
                                   chosen.length ? TM_EVIDENCE_LIKELY : TM_EVIDENCE_NONE,
                                   kept,
                                   kept,
                                   "general",
                                   NULL,
                                   NULL};
}

gboolean tm_text_reports_failure(G_GNUC_UNUSED const TmFingerprintRules *rules, TmText text) {
    return tm_text_starts(text, "Error") || tm_text_find(text, "Traceback (most recent call last)");
}

void tm_failure_excerpt(G_GNUC_UNUSED const TmFingerprintRules *rules, TmText text,
                        gsize characters, GString *out) {
    TmText tail = tm_text_tail(text, characters - TM_CUT_MARK_MAX_CHARACTERS);
    tm_append_cut_mark(out, text.length - tail.length);
    g_string_append_len(out, tail.data, (gssize)tail.length);
}
