#include "store/figures.h"

enum {
    COHORT,
    EVAL_CASE,
    OUTCOME,
    TRIAL,
    SCORE,
    DATE_MS,
    DURATION_MS,
    TOOL_CALLS,
    TOOL_ERRORS,
    INPUT_TOKENS,
    CACHED_TOKENS,
    OUTPUT_TOKENS,
    CONTENT,
    FIGURES
};

/* First comes each number's length, then each number, low byte first. TM_UNKNOWN has no bytes. */
void tm_bind_figures(TmQuery *query, const char *parameter, const TmRun *run, gint64 cohort,
                     gint64 eval_case) {
    gint64 figures[FIGURES] = {
        cohort,           eval_case,         run->outcome,       run->trial,
        TM_UNKNOWN,       run->date_ms,      run->duration_ms,   run->tool_calls,
        run->tool_errors, run->input_tokens, run->cached_tokens, run->output_tokens,
        run->content};
    if (!isnan(run->score)) memcpy(&figures[SCORE], &(double){run->score + 0.0}, sizeof(double));
    char bytes[FIGURES * (1 + sizeof(gint64))], *end = bytes + FIGURES;
    for (int i = 0; i < FIGURES; i++) {
        const char *start = end;
        for (guint64 rest = figures[i]; figures[i] != TM_UNKNOWN && (rest || end == start);
             rest >>= 8)
            *end++ = (char)rest;
        bytes[i] = (char)(end - start);
    }
    tm_bind_bytes(query, parameter, tm_text_of(bytes, end - bytes));
}

gboolean tm_unpack_figures(TmText bytes, TmRun *run, gint64 *cohort, gint64 *eval_case) {
    /* With room behind the last number, each is one load and a mask. */
    guchar padded[FIGURES * (1 + sizeof(gint64)) + sizeof(gint64)] = {0};
    if (bytes.length < FIGURES || bytes.length > sizeof padded - sizeof(gint64)) return FALSE;
    memcpy(padded, bytes.data, bytes.length);
    gint64 figures[FIGURES];
    const guchar *at = padded + FIGURES;
    for (int i = 0; i < FIGURES; at += padded[i++]) {
        guint64 word;
        if (padded[i] > sizeof word) return FALSE;
        memcpy(&word, at, sizeof word);
        figures[i] = padded[i]
                         ? (gint64)(GUINT64_FROM_LE(word) & G_MAXUINT64 >> (64 - 8 * padded[i]))
                         : TM_UNKNOWN;
    }
    *cohort = figures[COHORT], *eval_case = figures[EVAL_CASE];
    *run = (TmRun){.outcome = (TmOutcome)figures[OUTCOME],
                   .trial = figures[TRIAL],
                   .score = NAN,
                   .date_ms = figures[DATE_MS],
                   .duration_ms = figures[DURATION_MS],
                   .tool_calls = figures[TOOL_CALLS],
                   .tool_errors = figures[TOOL_ERRORS],
                   .input_tokens = figures[INPUT_TOKENS],
                   .cached_tokens = figures[CACHED_TOKENS],
                   .output_tokens = figures[OUTPUT_TOKENS],
                   .content = figures[CONTENT]};
    if (figures[SCORE] != TM_UNKNOWN) memcpy(&run->score, &figures[SCORE], sizeof(double));
    return figures[OUTCOME] >= 0 && figures[OUTCOME] < TM_OUTCOMES;
}
