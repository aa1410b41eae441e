/* One change to one file, as far as behaviours care. */
#pragma once
#include "mine/lexicon.h"

#include <stdbool.h>

typedef enum {
    TM_EDIT_CHANGE, /* of a part */
    TM_EDIT_WRITE,  /* of the whole file, which may be new */
    TM_EDIT_REMOVE,
    TM_EDIT_REVERT,
} TmEditKind;

typedef struct TmEdit TmEdit;
struct TmEdit {
    const TmEdit *next;
    const char *path;      /* "" if it is not known */
    guint64 before, after; /* hashes of the text, or 0 */
    TmEditKind kind;
    bool scratch; /* prose or the agent's own notes, which need no test */
    bool test;    /* the file holds tests */
    bool weakens; /* it takes assertions from them, or switches them off */
};

/* A list in the making, in the order of its edits. */
typedef struct {
    const TmLexicon *lexicon;
    TmArena *arena;
    const TmEdit *first;
    TmEdit *last;
} TmEdits;

/* Either text may be "not given". */
TmEdit *tm_edits_add(TmEdits *edits, TmEditKind kind, TmText path, TmText before, TmText after);
/* One edit for each file of a unified diff, or of a patch in Codex's "*** Begin Patch" form. */
void tm_edits_add_patch(TmEdits *edits, TmText patch);

const TmEdit *tm_edits_copy(TmArena *arena, const TmEdit *first);
