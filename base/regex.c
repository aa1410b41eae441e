#include "base/regex.h"

#include "base/error.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { JIT_STACK_START_BYTES = 32 << 10, JIT_STACK_MAX_BYTES = 8 << 20 };

struct TmRegex {
    char *pattern;
    pcre2_code *code;
};

/* What each thread needs of its own to match. */
typedef struct {
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
} Scratch;

static void scratch_free(void *pointer) {
    Scratch *scratch = pointer;
    pcre2_match_data_free(scratch->data);
    pcre2_match_context_free(scratch->context);
    pcre2_jit_stack_free(scratch->stack);
    g_free(scratch);
}

static Scratch *own_scratch(void) {
    static GPrivate key = G_PRIVATE_INIT(scratch_free);
    Scratch *scratch = g_private_get(&key);
    if (G_LIKELY(scratch)) return scratch;
    scratch = g_new(Scratch, 1);
    scratch->data = pcre2_match_data_create(TM_REGEX_GROUPS, NULL);
    scratch->context = pcre2_match_context_create(NULL);
    scratch->stack = pcre2_jit_stack_create(JIT_STACK_START_BYTES, JIT_STACK_MAX_BYTES, NULL);
    pcre2_jit_stack_assign(scratch->context, NULL, scratch->stack);
    g_private_set(&key, scratch);
    return scratch;
}

static pcre2_code *compile(const char *pattern, GError **error) {
    int fault = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, 0, &fault, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR cause[256];
        pcre2_get_error_message(fault, cause, sizeof cause);
        tm_fail(error, TM_ERROR_PARSE, "not a regular expression: %s at character %zu",
                (const char *)cause, (gsize)offset);
        return NULL;
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return code;
}

TmRegex *tm_regex_builtin(const char *pattern) {
    TmRegex *regex = g_new0(TmRegex, 1);
    regex->pattern = g_strdup(pattern);
    return regex;
}

TmRegex *tm_regex_new(const char *pattern, GError **error) {
    g_autoptr(TmRegex) regex = tm_regex_builtin(pattern);
    regex->code = compile(pattern, error);
    return regex->code ? g_steal_pointer(&regex) : NULL;
}

void tm_regex_free(TmRegex *regex) {
    if (!regex) return;
    pcre2_code_free(regex->code);
    g_free(regex->pattern);
    g_free(regex);
}

static const pcre2_code *code_of(TmRegex *regex) {
    pcre2_code *code = g_atomic_pointer_get(&regex->code);
    if (G_LIKELY(code)) return code;
    g_autoptr(GError) error = NULL;
    code = compile(regex->pattern, &error);
    if (!code) g_error("%s: %s", regex->pattern, error->message);
    /* Two threads may both get here; the second one's work is dropped. */
    if (!g_atomic_pointer_compare_and_exchange(&regex->code, NULL, code)) pcre2_code_free(code);
    return g_atomic_pointer_get(&regex->code);
}

TmRegexResult tm_regex_search(TmRegex *regex, TmText text, gsize from, TmMatch *match) {
    Scratch *scratch = own_scratch();
    const char *subject = text.data ? text.data : "";
    int groups = pcre2_match(code_of(regex), (PCRE2_SPTR)subject, text.length, from, 0,
                             scratch->data, scratch->context);
    if (groups < 0) return groups == PCRE2_ERROR_NOMATCH ? TM_REGEX_NO_MATCH : TM_REGEX_GAVE_UP;
    if (!match) return TM_REGEX_MATCH;
    if (groups == 0) groups = TM_REGEX_GROUPS; /* it has more than there is room for */
    const PCRE2_SIZE *edges = pcre2_get_ovector_pointer(scratch->data);
    *match = (TmMatch){0};
    for (int i = 0; i < groups; i++, edges += 2)
        if (edges[0] != PCRE2_UNSET && edges[0] <= edges[1])
            match->group[i] = tm_text_of(subject + edges[0], edges[1] - edges[0]);
    return TM_REGEX_MATCH;
}

int tm_regex_group(TmRegex *regex, const char *name) {
    int number = pcre2_substring_number_from_name(code_of(regex), (PCRE2_SPTR)name);
    return number > 0 && number < TM_REGEX_GROUPS ? number : -1;
}
