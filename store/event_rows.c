#include "store/event_rows.h"

#include "store/bulk.h"

/* Repeats are found among the latest texts alone. An index of all would make each night slower to
 * add than the one before. */
enum { REMEMBERED_TEXTS = 1 << 16 };

typedef struct {
    guint64 hash;
    gint64 id;
} KnownText;

struct TmEventRows {
    TmStore *store;
    TmBulk *texts, *events;
    TmArena *payloads;
    KnownText *known_texts;
    gint64 last_text, data_version;
    gint64 last_added;
    guint waiting, jumps; /* events, and those that do not follow the one before */
    gboolean has_orphans;
};

TmEventRows *tm_event_rows_new(TmStore *store) {
    TmEventRows *rows = g_new(TmEventRows, 1);
    *rows = (TmEventRows){.store = store,
                          .texts = tm_bulk_new(store, "store/add_texts", 1),
                          .events = tm_bulk_new(store, "store/add_events", 8),
                          .payloads = tm_arena_new()};
    return rows;
}

void tm_event_rows_free(TmEventRows *rows) {
    if (!rows) return;
    tm_bulk_free(rows->texts);
    tm_bulk_free(rows->events);
    tm_arena_free(rows->payloads);
    g_free(rows->known_texts);
    g_free(rows);
}

static void forget_texts(TmEventRows *rows) {
    g_free(rows->known_texts);
    rows->known_texts = g_new0(KnownText, REMEMBERED_TEXTS);
}

gboolean tm_event_rows_begin(TmEventRows *rows, GError **error) {
    g_autoptr(TmQuery) query = tm_query(rows->store, "store/last_text");
    if (tm_query_next(query)) {
        rows->last_text = tm_column_integer(query, 0);
        /* Another writer may have removed some. */
        if (!rows->known_texts || rows->data_version != tm_column_integer(query, 1))
            forget_texts(rows);
        rows->data_version = tm_column_integer(query, 1);
    }
    return tm_query_finish(query, error);
}

void tm_event_rows_expect(const TmEventRows *rows, guint64 text_hash) {
    __builtin_prefetch(&rows->known_texts[text_hash % REMEMBERED_TEXTS]);
}

static gint64 text_id(TmEventRows *rows, const TmEventRow *row) {
    if (!row->text.data) return TM_UNKNOWN;
    KnownText *known = &rows->known_texts[row->text_hash % REMEMBERED_TEXTS];
    if (known->id && known->hash == row->text_hash) return known->id;
    *known = (KnownText){row->text_hash, ++rows->last_text};
    tm_bulk_add(rows->texts, (TmCell[]){tm_cell_text(row->text)});
    return known->id;
}

void tm_event_rows_add(TmEventRows *rows, const TmEventRow *row) {
    rows->jumps += row->id != rows->last_added + 1;
    rows->last_added = row->id;
    rows->waiting++;
    tm_bulk_add(rows->events,
                (TmCell[]){tm_cell_integer(row->id), tm_cell_integer(row->sequence),
                           tm_cell_integer(row->type), tm_cell_integer(row->timestamp_ms),
                           tm_cell_integer(row->digest), tm_cell_integer(text_id(rows, row)),
                           tm_cell_text(row->payload), tm_cell_text(tm_text(row->other_type))});
}

/* Events of interleaved runs wait for the commit, so that they go in sorted and each page is
 * written once. */
gboolean tm_event_rows_release(TmEventRows *rows, gboolean *written, GError **error) {
    enum { FEW_JUMPS = 16 };
    if ((*written =
             !tm_arena_used(rows->payloads) && rows->jumps <= MAX(FEW_JUMPS, rows->waiting / 2)))
        return tm_event_rows_flush(rows, error);
    tm_bulk_keep(rows->events, rows->payloads);
    return tm_bulk_flush(rows->texts, error);
}

gboolean tm_event_rows_flush(TmEventRows *rows, GError **error) {
    if (!rows->waiting) return TRUE;
    rows->waiting = rows->jumps = 0;
    g_autoptr(TmQuery) query = tm_query(rows->store, "store/last_event");
    gint64 last = 0;
    if (!tm_query_integer(query, &last, error)) return FALSE;
    tm_bulk_sort(rows->events);
    tm_bulk_imply_ids(rows->events, last);
    gboolean flushed = tm_bulk_flush(rows->texts, error) && tm_bulk_flush(rows->events, error);
    tm_arena_reset(rows->payloads);
    return flushed;
}

static TmText copy_of(TmArena *arena, TmText text) {
    return text.data ? tm_text_of(tm_arena_copy(arena, text.data, text.length), text.length) : text;
}

gboolean tm_event_rows_load(TmEventRows *rows, TmArena *arena, TmEventRow *row, GError **error) {
    if (!tm_event_rows_flush(rows, error)) return FALSE;
    g_autoptr(TmQuery) query = tm_query(rows->store, "store/event");
    tm_bind_integer(query, ":id", row->id);
    if (tm_query_next(query)) {
        row->type = tm_column_integer(query, 0);
        row->timestamp_ms = tm_column_integer(query, 1);
        row->other_type = tm_arena_strdup(arena, tm_column_string(query, 2));
        row->payload = copy_of(arena, tm_column_text(query, 3));
        row->text = copy_of(arena, tm_column_text(query, 4));
    }
    return tm_query_finish(query, error);
}

gboolean tm_event_rows_remove(TmEventRows *rows, gint64 id, GError **error) {
    if (!tm_event_rows_flush(rows, error)) return FALSE;
    g_autoptr(TmQuery) query = tm_query(rows->store, "store/remove_event");
    tm_bind_integer(query, ":id", id);
    gint64 text = TM_UNKNOWN;
    if (!tm_query_integer(query, &text, error)) return FALSE;
    rows->has_orphans |= text != TM_UNKNOWN;
    return TRUE;
}

gboolean tm_event_rows_sweep(TmEventRows *rows, GError **error) {
    if (!rows->has_orphans) return TRUE;
    rows->has_orphans = FALSE;
    forget_texts(rows);
    return tm_event_rows_flush(rows, error) &&
           tm_store_script(rows->store, "store/sweep_texts", error) &&
           tm_event_rows_begin(rows, error);
}
