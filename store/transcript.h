/* A run as a judge reads it. Only our own headings start at the margin; all that came from the run
 * is indented, so no text can pose as a turn, as the user or as the end of the record. */
#pragma once
#include "store/dossier.h"

typedef struct {
    const char *text;   /* kept in the dossier's arena; NULL if nothing of the kind is stored */
    gboolean lost_text; /* some of what it is made of had been cut before it was stored */
} TmTranscript;

/* Every message, call, write and result, as numbered steps in numbered turns, and then the diff.
 * Repeats point to their first step, and long dumps keep their ends and their telling lines. No
 * verdict of a model is in it. */
TmTranscript tm_transcript_of_talk(const TmDossier *dossier);

/* The task, the results of the checks, and the diff. */
TmTranscript tm_transcript_of_changes(const TmDossier *dossier);

/* Appends each line of `text` away from the margin, with control codes made harmless. */
void tm_append_indented(GString *out, TmText text);
