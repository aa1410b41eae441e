#include "ingest/readers/table_identity.h"

#include "base/time.h"
#include "ingest/readers/chat.h"

enum { MOST_SAMPLED_ROWS = 2048, MOST_DATE_BYTES = 35 };
enum { MOST_NUMBER_BYTES = 15 }; /* a double holds that many digits */

/* One way to tell rows apart, and what it makes of this table. */
typedef struct {
    guint64 (*hash_of)(const TmJson *record);
    GArray *hashes;  /* of the rows, as guint32 */
    guint64 content; /* of the same, in any order */
} Rows;

struct TmTableIdentity {
    Rows by_value;
    Rows by_spelling;    /* a table that version 0.1.0 stored has its ids from this */
    const Rows *used;    /* one of the two */
    GHashTable *repeats; /* how often each row has been identified so far */
};

static double number_in(TmText text) {
    char digits[MOST_NUMBER_BYTES + 1];
    if (text.length >= sizeof digits || strspn(text.data, "0123456789.,-+eE") != text.length)
        return NAN;
    g_strlcpy(digits, text.data, sizeof digits);
    return tm_json_real(TM_JSON_OF_TEXT(tm_text(g_strdelimit(digits, ",", '.'))), NULL);
}

/* A spreadsheet saves true as TRUE, 0.50 as 0.5 or 0,5, and 2027-01-31 as 31.01.2027. No option may
 * bear on this, or --replace could not correct a row. */
static guint64 hash_of_value(const TmJson *cell) {
    TmText text = tm_json_text(cell, NULL);
    if (!text.length || text.length > MOST_DATE_BYTES) return tm_json_hash(cell);
    gboolean is_true = !g_ascii_strcasecmp(text.data, "true");
    if (is_true || !g_ascii_strcasecmp(text.data, "false"))
        return tm_json_hash(&(TmJson){.type = TM_JSON_BOOLEAN, .as.boolean = is_true});
    double number = number_in(text);
    gint64 time_ms = 0;
    if (isnan(number) && g_ascii_isdigit(*text.data) && tm_time_parse(text.data, &time_ms, NULL))
        number = (double)time_ms;
    return tm_json_hash(isnan(number) ? cell : &(TmJson){.type = TM_JSON_REAL, .as.real = number});
}

static guint64 hash_by_value(const TmJson *record) {
    guint64 hash = 0;
    TM_JSON_EACH (cell, record)
        if (cell->type != TM_JSON_NULL) hash += tm_hash(tm_json_key(cell), hash_of_value(cell));
    return hash;
}

static guint64 hash_by_spelling(const TmJson *record) {
    guint64 hash = 0;
    TM_JSON_EACH (cell, record) hash = tm_hash(tm_text("cell"), hash + tm_json_hash(cell));
    return hash;
}

TmTableIdentity *tm_table_identity_new(void) {
    TmTableIdentity *identity = g_new0(TmTableIdentity, 1);
    identity->by_value = (Rows){hash_by_value, g_array_new(FALSE, FALSE, sizeof(guint32)), 0};
    identity->by_spelling = (Rows){hash_by_spelling, g_array_new(FALSE, FALSE, sizeof(guint32)), 0};
    identity->repeats = g_hash_table_new(NULL, NULL);
    return identity;
}

void tm_table_identity_free(TmTableIdentity *identity) {
    if (!identity) return;
    g_array_unref(identity->by_value.hashes);
    g_array_unref(identity->by_spelling.hashes);
    g_hash_table_unref(identity->repeats);
    g_free(identity);
}

static void add_row(Rows *rows, const TmJson *record) {
    guint64 hash = rows->hash_of(record);
    rows->content += hash;
    g_array_append_val(rows->hashes, (guint32){hash >> 32});
}

void tm_table_identity_add(TmTableIdentity *identity, const TmJson *record) {
    add_row(&identity->by_value, record);
    add_row(&identity->by_spelling, record);
}

/* Adds to the count of `hash`, and returns the sum. */
static gssize add_to_count(GHashTable *counts, guint64 hash, gssize amount) {
    gssize count =
        (gssize)GPOINTER_TO_SIZE(g_hash_table_lookup(counts, GSIZE_TO_POINTER(hash))) + amount;
    g_hash_table_insert(counts, GSIZE_TO_POINTER(hash), GSIZE_TO_POINTER(count));
    return count;
}

static gboolean has_all(const GArray *hashes, const TmJson *sample) {
    if (!tm_json_first(sample)) return FALSE;
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    TM_JSON_EACH (hash, sample) add_to_count(wanted, tm_json_integer(hash, NULL), 1);
    guint found = 0;
    for (guint i = 0; i < hashes->len; i++) {
        guint32 hash = g_array_index(hashes, guint32, i);
        found += g_hash_table_contains(wanted, GSIZE_TO_POINTER(hash)) &&
                 add_to_count(wanted, hash, -1) >= 0;
    }
    return found == sample->count;
}

/* Sets `reader->table`, and returns the known table that it is or has grown from, or NULL. */
static const TmTableFile *look_up(const Rows *rows, const char *name, const char *named,
                                  TmReader *reader) {
    TmJson *sample = tm_json_new(reader->file_arena, TM_JSON_ARRAY);
    for (guint i = 0; i < rows->hashes->len; i += 1 + rows->hashes->len / MOST_SAMPLED_ROWS)
        tm_json_add_integer(reader->file_arena, sample, NULL,
                            g_array_index(rows->hashes, guint32, i));
    gint64 batch = named ? (gint64)(tm_hash(tm_text(named), 0) >> 1) : 0;
    gint64 content = (gint64)(rows->content >> 1) ^ batch;
    TmTableFile *ours = &reader->table;
    *ours = (TmTableFile){content, content, (gint64)(tm_hash(tm_text(name), 0) >> 1) ^ batch,
                          sample,  batch,   FALSE};
    const GArray *known = reader->options->known_tables;
    const TmTableFile *found = NULL;
    for (guint i = 0; known && i < known->len; i++) {
        const TmTableFile *other = &g_array_index(known, TmTableFile, i);
        if (other->content == content ||
            (other->name == ours->name && has_all(rows->hashes, other->sample)))
            found = other, ours->lineage = other->lineage;
        if (other->content == content) break;
    }
    return found;
}

static const TmTableFile *identify_in(TmTableIdentity *identity, const char *batch,
                                      TmReader *reader) {
    identity->used = &identity->by_spelling;
    const TmTableFile *known = look_up(identity->used, reader->entry->name, batch, reader);
    if (known) return known;
    identity->used = &identity->by_value;
    return look_up(identity->used, tm_entry_stem(reader->entry, 0, reader->file_arena), batch,
                   reader);
}

void tm_table_identify(TmTableIdentity *identity, TmReader *reader) {
    const TmTableFile *known = identify_in(identity, reader->options->batch, reader);
    /* Two nights can end alike, and the second must not take the first one's verdicts. */
    if (known && known->is_taken) identify_in(identity, reader->options->verdicts_for, reader);
}

void tm_table_identify_row(TmTableIdentity *identity, TmReader *reader, const TmJson *record) {
    guint64 hash = identity->used->hash_of(record);
    guint64 repeat = add_to_count(identity->repeats, hash, 1);
    reader->identity =
        tm_hash(tm_text("table"), tm_hash(tm_text("row"), hash + repeat) + reader->table.lineage);
}
