#include "ingest/readers/table_identity.h"

enum { MOST_SAMPLED_ROWS = 2048 };

struct TmTableIdentity {
    GArray *hashes;      /* of the rows, as guint32 */
    guint64 content;     /* of the same, in any order */
    GHashTable *repeats; /* how often each row has been identified so far */
};

TmTableIdentity *tm_table_identity_new(void) {
    TmTableIdentity *identity = g_new0(TmTableIdentity, 1);
    identity->hashes = g_array_new(FALSE, FALSE, sizeof(guint32));
    identity->repeats = g_hash_table_new(NULL, NULL);
    return identity;
}

void tm_table_identity_free(TmTableIdentity *identity) {
    if (!identity) return;
    g_array_unref(identity->hashes);
    g_hash_table_unref(identity->repeats);
    g_free(identity);
}

static guint64 hash_of(const TmJson *record) {
    guint64 hash = 0;
    TM_JSON_EACH (cell, record) hash = tm_hash(tm_text("cell"), hash + tm_json_hash(cell));
    return hash;
}

void tm_table_identity_add(TmTableIdentity *identity, const TmJson *record) {
    guint64 hash = hash_of(record);
    identity->content += hash;
    g_array_append_val(identity->hashes, (guint32){hash >> 32});
}

static gboolean has_in_order(const GArray *hashes, const TmJson *sample) {
    const TmJson *wanted = tm_json_first(sample);
    for (guint i = 0; wanted && i < hashes->len; i++)
        if (g_array_index(hashes, guint32, i) == tm_json_integer(wanted, NULL))
            wanted = wanted->next;
    return tm_json_first(sample) && !wanted;
}

void tm_table_identify(const TmTableIdentity *identity, TmReader *reader) {
    TmJson *sample = tm_json_new(reader->file_arena, TM_JSON_ARRAY);
    for (guint i = 0; i < identity->hashes->len; i += 1 + identity->hashes->len / MOST_SAMPLED_ROWS)
        tm_json_add_integer(reader->file_arena, sample, NULL,
                            g_array_index(identity->hashes, guint32, i));
    const char *named = reader->options->batch;
    gint64 batch = named ? (gint64)(tm_hash(tm_text(named), 0) >> 1) : 0;
    gint64 content = (gint64)(identity->content >> 1) ^ batch;
    TmTableFile *ours = &reader->table;
    *ours = (TmTableFile){content, content,
                          (gint64)(tm_hash(tm_text(reader->entry->name), 0) >> 1) ^ batch, sample,
                          batch};
    const GArray *known = reader->options->known_tables;
    for (guint i = 0; known && i < known->len; i++) {
        const TmTableFile *other = &g_array_index(known, TmTableFile, i);
        if (other->content == content ||
            (other->name == ours->name && has_in_order(identity->hashes, other->sample)))
            ours->lineage = other->lineage;
        if (other->content == content) break;
    }
}

void tm_table_identify_row(TmTableIdentity *identity, TmReader *reader, const TmJson *record) {
    guint64 hash = hash_of(record);
    gsize repeat =
        GPOINTER_TO_SIZE(g_hash_table_lookup(identity->repeats, GSIZE_TO_POINTER(hash))) + 1;
    g_hash_table_insert(identity->repeats, GSIZE_TO_POINTER(hash), GSIZE_TO_POINTER(repeat));
    reader->identity =
        tm_hash(tm_text("table"), tm_hash(tm_text("row"), hash + repeat) + reader->table.lineage);
}
