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
    const guchar *lengths = (const guchar *)bytes.data;
    if (bytes.length < FIGURES) return FALSE;
    gint64 figures[FIGURES];
    gsize end = FIGURES;
    /* The lengths come first, so there are always eight bytes to load up to a number's end. */
    G_STATIC_ASSERT(FIGURES >= sizeof(guint64));
#pragma GCC unroll 16
    for (int i = 0; i < FIGURES; i++) {
        guint64 word;
        end += lengths[i];
        if (lengths[i] > sizeof word || end > bytes.length) return FALSE;
        memcpy(&word, bytes.data + end - sizeof word, sizeof word);
        figures[i] =
            lengths[i] ? (gint64)(GUINT64_FROM_LE(word) >> (64 - 8 * lengths[i])) : TM_UNKNOWN;
    }
    *cohort = figures[COHORT], *eval_case = figures[EVAL_CASE];
    /* With a member left out, the compiler clears the whole first, which doubles the time. */
    *run = (TmRun){.key = 0,
                   .cohort = NULL,
                   .eval_case = NULL,
                   .cost_usd = 0,
                   .detail = NULL,
                   .outcome = (TmOutcome)figures[OUTCOME],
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
