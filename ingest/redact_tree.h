/* Redacts every string of a JSON tree, keys included, and those that are secrets by what the tree
 * calls them. It serves one thread. */
#pragma once
#include "ingest/redact.h"

enum { TM_REMEMBERED_SHORT_TEXTS = 1 << 9, TM_REMEMBERED_KEYS = 1 << 9 };

/* Set `redactor` and `arena`, which are borrowed, and leave the rest zero. */
typedef struct {
    TmRedactor *redactor;
    TmArena *arena;
    guint64 hash;       /* of the last result, whatever the order of its members */
    gsize longest_text; /* in bytes, since the caller last set it to 0 */
    gint64 looks;       /* what the redactor has counted in texts that were only looked at */
    /* Hashes of short texts that need no change, and of keys that say nothing of their values
     * either. These repeat in every event, and the tables are small enough to stay at hand. */
    TmHashSlot short_texts[TM_REMEMBERED_SHORT_TEXTS];
    guint64 plain_keys[TM_REMEMBERED_KEYS];
} TmTreeRedactor;

/* The results are kept in the arena, and share unchanged strings with the argument. NUL becomes
 * U+2400, and the values of environment variables go whatever they are. */
TmJson *tm_redact_tree(TmTreeRedactor *tree, const TmJson *node);
TmText tm_redact_tree_text(TmTreeRedactor *tree, TmText text);

/* Stores hold digests that are made with this. */
static inline guint64 tm_hash_both(guint64 a, guint64 b) {
    guint64 both = (a ^ (b << 29 | b >> 35)) * 0x9E3779B97F4A7C15U;
    return both ^ both >> 32;
}
