/* Names the batches of runs that name none themselves, and keeps the notes on files that this
 * needs.
 *
 * Such a batch is called after its job, folder or file. It goes on when that grows, even from
 * another path. It starts anew, as NAME-2, when another has the name, or when a file that it was
 * made from now holds other runs. */
#pragma once
#include "ingest/walker.h"

typedef struct TmOrigins TmOrigins;
typedef struct TmOriginState TmOriginState;

TmOrigins *tm_origins_new(TmStore *store);
void tm_origins_free(TmOrigins *origins);

/* All that is noted between these two comes from this file. `sound` is whether it was read without
 * a problem, and so may be passed over next time. */
void tm_origins_start_file(TmOrigins *origins, const TmFileNote *note);
void tm_origins_end_file(TmOrigins *origins, const TmFileNote *note, gboolean sound);

/* It lasts as long as `origins`. A report on a job may share its name with the job's own batch. */
TmOriginState *tm_origins_get(TmOrigins *origins, const TmRunHead *head);
/* The file has a run that is stored already, in `batch`; `earlier` says that this was before now.
 */
void tm_origins_note_stored(TmOrigins *origins, TmOriginState *origin, const char *batch,
                            gboolean earlier);
/* The file has more of a run that came from `first`, and is about to be stored. */
void tm_origins_note_shared(TmOriginState *origin, TmOriginState *first);
void tm_origins_note_new(TmOrigins *origins, TmOriginState *origin);

/* These two need a transaction, and the second comes last in it. */
const char *tm_origins_batch(TmOrigins *origins, TmOriginState *origin, GError **error);
gboolean tm_origins_flush(TmOrigins *origins, GError **error);
