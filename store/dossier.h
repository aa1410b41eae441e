/* What the store holds of one run that a judge is given, or has said. The judge, a regrade and the
 * files of a report all start from it, so they see the same redacted text. */
#pragma once
#include "store/events.h"

typedef struct {
    const char *run_id;
    GArray *events;         /* its own, as TmStoredEvent */
    const TmJson *started;  /* its run_started payloads, joined. `rubric` is an exam's text, or a
                               case's list */
    const TmJson *finished; /* its own last run_finished, or NULL */
    TmJson *reviews;        /* the payloads of its latest grading: one for each judge */
    TmArena *arena;         /* holds all this, and the caller may keep more in it */
} TmDossier;

TmDossier *tm_dossier_load(TmStore *store, gint64 run, GError **error);
void tm_dossier_free(TmDossier *dossier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmDossier, tm_dossier_free)

static inline const TmEvent *tm_dossier_event(const TmDossier *dossier, guint index) {
    return &g_array_index(dossier->events, TmStoredEvent, index).event;
}

/* Whether it is the result of a check, and not a model's view of a criterion. */
static inline gboolean tm_event_is_check(const TmEvent *event) {
    return (event->type == TM_EVENT_VERIFICATION_PASSED ||
            event->type == TM_EVENT_VERIFICATION_FAILED) &&
           !tm_json_member(event->payload, "judge");
}

/* An object of each review's decision, by the name of its judge. It shares their strings. */
TmJson *tm_opinions_of(const TmJson *reviews, TmArena *arena);
