/* Lines up two runs by a longest common subsequence of their calls. */
#pragma once
#include "store/store.h"

#define TM_GAP G_MAXUINT

/* Places in the two sequences, of equal elements; or one of them and TM_GAP. */
typedef struct {
    guint a, b;
} TmAligned;

/* Its work is the product of the lengths, so after their common start it goes by windows of this
 * many elements. Within one window the result is a longest. */
enum { TM_ALIGNMENT_WINDOW = 2000 };

/* Of TmAligned: every element of both, in order. */
GArray *tm_align(const guint64 *a, guint a_count, const guint64 *b, guint b_count);

/* The same for two calls that differ only in spacing, and in what differs from one workspace to the
 * next: long runs of digits and hexadecimal letters, and temporary folders. */
guint64 tm_call_signature(const char *tool, TmText request);

/* The key of the trial that `run` is best held against: one of its case that passed, or for a run
 * that passed one that failed. The error is TM_ERROR_NOT_FOUND if there is none. */
gboolean tm_find_partner(TmStore *store, gint64 run, gint64 *partner, GError **error);
