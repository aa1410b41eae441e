/* A night's private folder under $TMPDIR. */
#pragma once
#include <glib.h>

typedef struct {
    char *path; /* real */
    int lock;
} TmScratch;

/* Also removes those that nights of this user left when they were killed. */
TmScratch *tm_scratch_new(GError **error);
/* Removes it. */
void tm_scratch_free(TmScratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmScratch, tm_scratch_free)

/* The real path of the folder that holds this user's nights, which no sandbox may see. */
char *tm_scratch_parent(const TmScratch *scratch);
