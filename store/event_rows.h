/* Adds and removes the rows of events and their texts, many at a time. It needs a transaction. */
#pragma once
#include "base/event.h"
#include "store/store.h"

typedef struct {
    gint64 id, sequence, timestamp_ms;
    TmEventType type;
    guint32 digest;
    const char *other_type;
    TmText payload;
    TmText text; /* its main text, if that is not in the payload */
    guint64 text_hash;
} TmEventRow;

typedef struct TmEventRows TmEventRows;

TmEventRows *tm_event_rows_new(TmStore *store);
void tm_event_rows_free(TmEventRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmEventRows, tm_event_rows_free)

/* Comes first in each transaction. */
gboolean tm_event_rows_begin(TmEventRows *rows, GError **error);
/* Says that a row with this text_hash will soon be added, so that it need not wait for memory. */
void tm_event_rows_expect(const TmEventRows *rows, guint64 text_hash);
/* The row's texts are borrowed until the next call of either function below. */
void tm_event_rows_add(TmEventRows *rows, const TmEventRow *row);
/* Writes the events or copies them, and says which. */
gboolean tm_event_rows_release(TmEventRows *rows, gboolean *written, GError **error);
gboolean tm_event_rows_flush(TmEventRows *rows, GError **error);

/* Gives `row` the type, time and content of the stored event with its id. */
gboolean tm_event_rows_load(TmEventRows *rows, TmArena *arena, TmEventRow *row, GError **error);
gboolean tm_event_rows_remove(TmEventRows *rows, gint64 id, GError **error);
/* Removes the texts that only removed events had. */
gboolean tm_event_rows_sweep(TmEventRows *rows, GError **error);
