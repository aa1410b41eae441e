/* Errors. Libraries return them; only cli/ prints them. A message never quotes trace text. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

#define TM_ERROR (tm_error_quark())
GQuark tm_error_quark(void);

typedef enum {
    TM_ERROR_USAGE,     /* the command line, or a request that cannot be met as put */
    TM_ERROR_PARSE,     /* malformed input */
    TM_ERROR_CUT_SHORT, /* input that ends in the middle of a record */
    TM_ERROR_AMBIGUOUS, /* input that can be read in two ways */
    TM_ERROR_LIMIT,     /* input past a stated limit */
    TM_ERROR_IO,
    TM_ERROR_STORE,
    TM_ERROR_NOT_FOUND,
} TmErrorCode;

static inline gboolean tm_false(void) {
    return FALSE;
}

/* Sets `error` and yields FALSE: `return tm_fail(error, TM_ERROR_PARSE, "no run_id");` */
#define tm_fail(error, code, ...) (g_set_error(error, TM_ERROR, code, __VA_ARGS__), tm_false())

/* Yields FALSE after putting "PREFIX" before the message that a lower layer set. */
#define tm_fail_within(error, ...) (g_prefix_error(error, __VA_ARGS__), tm_false())

/* Yields FALSE with "PATH: what errno says". */
gboolean tm_fail_errno(GError **error, const char *path);

G_END_DECLS
