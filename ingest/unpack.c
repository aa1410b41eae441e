#include "ingest/unpack.h"

enum { BUDGET_BYTES = 32 << 20, STREAM_FROM_BYTES = 64 << 20, BYTES_PER_MEMBER = 512 };

typedef struct {
    char *absolute;
    GBytes *bytes;
} Held;

/* A member that turned out large: what was read of it, and then the rest. */
typedef struct {
    TmSource base;
    GByteArray *start;
    TmSource *rest;
} Resumed;

struct TmUnpacker {
    TmEntry *entry;
    TmInput *input;
    TmArchive *archive;
    GArray *held; /* of Held, in the archive's order */
    gsize held_bytes;
    gboolean ended;
    GError *fault;
};

static const char *top_of(const TmUnpacker *unpacker) {
    return unpacker->entry->absolute ? unpacker->entry->absolute : "/stdin";
}

static void held_clear(void *held) {
    g_free(((Held *)held)->absolute);
    g_bytes_unref(((Held *)held)->bytes);
}

TmUnpacker *tm_unpacker_new(const TmEntry *entry, TmInput *input, GError **error) {
    TmUnpacker *unpacker = g_new0(TmUnpacker, 1);
    unpacker->entry = tm_entry_ref(entry);
    unpacker->input = input;
    unpacker->held = g_array_new(FALSE, FALSE, sizeof(Held));
    g_array_set_clear_func(unpacker->held, held_clear);
    if ((unpacker->archive = tm_archive_open(entry, input, error))) return unpacker;
    tm_unpacker_free(unpacker);
    return NULL;
}

void tm_unpacker_free(TmUnpacker *unpacker) {
    if (!unpacker) return;
    tm_archive_free(unpacker->archive);
    tm_input_free(unpacker->input);
    tm_entry_unref(unpacker->entry);
    g_array_unref(unpacker->held);
    g_clear_error(&unpacker->fault);
    g_free(unpacker);
}

double tm_unpacker_progress(const TmUnpacker *unpacker) {
    gint64 size = unpacker->entry->size;
    return size ? (double)tm_archive_packed_bytes(unpacker->archive) / (double)size : 0;
}

/* The length of the folder that `path` shares with `latest`, if it lies in another folder below
 * that one, which must then be finished. Else G_MAXSIZE. */
static gsize finished_below(const char *path, const char *latest) {
    gsize shared = 0;
    for (gsize at = 0; path[at] && path[at] == latest[at]; at++)
        if (path[at] == '/') shared = at + 1;
    return strchr(path + shared, '/') ? shared : G_MAXSIZE;
}

static TmEntry *let_go(TmUnpacker *unpacker) {
    GArray *held = unpacker->held;
    g_autofree char *latest = g_strdup(g_array_index(held, Held, held->len - 1).absolute);
    gsize nearest_top = G_MAXSIZE;
    for (guint i = 0; i < held->len && !unpacker->ended; i++)
        nearest_top =
            MIN(nearest_top, finished_below(g_array_index(held, Held, i).absolute, latest));
    TmMembers *members = tm_members_new();
    guint kept = 0;
    for (guint i = 0; i < held->len; i++) {
        Held *member = &g_array_index(held, Held, i);
        gboolean goes =
            nearest_top == G_MAXSIZE || finished_below(member->absolute, latest) == nearest_top;
        tm_members_add(members, member->absolute, member->bytes, goes);
        if (goes) {
            unpacker->held_bytes -= g_bytes_get_size(member->bytes) + BYTES_PER_MEMBER;
            continue;
        }
        Held stays = *member;
        *member = g_array_index(held, Held, kept);
        g_array_index(held, Held, kept++) = stays;
    }
    g_array_set_size(held, kept);
    TmEntry *root = tm_members_root(members, unpacker->entry);
    tm_members_unref(members);
    return root;
}

static gssize read_resumed(TmSource *source, char *to, gsize room, GError **error) {
    Resumed *resumed = (Resumed *)source;
    if (resumed->start && source->raw_bytes == resumed->start->len)
        g_clear_pointer(&resumed->start, g_byte_array_unref);
    gssize count = resumed->start
                       ? (gssize)MIN(room, resumed->start->len - (gsize)source->raw_bytes)
                       : resumed->rest->read(resumed->rest, to, room, error);
    if (resumed->start) memcpy(to, resumed->start->data + source->raw_bytes, count);
    source->raw_bytes += MAX(count, 0);
    return count;
}

static void free_resumed(TmSource *source) {
    Resumed *resumed = (Resumed *)source;
    g_clear_pointer(&resumed->start, g_byte_array_unref);
    resumed->rest->free(resumed->rest);
    g_free(resumed);
}

/* Holds the archive's current member, or returns it as a stream if it is too large for that. */
static TmSource *hold_member(TmUnpacker *unpacker, const char *absolute, gint64 size) {
    TmSource *source = tm_archive_member(unpacker->archive);
    if (size >= STREAM_FROM_BYTES) return source;
    GByteArray *bytes = g_byte_array_new();
    for (gssize count = 1; count > 0 && bytes->len < STREAM_FROM_BYTES;) {
        guint length = bytes->len;
        gsize room = size >= length ? size - length + 1 : MAX(length, 4096);
        g_byte_array_set_size(bytes, length + room);
        count = source->read(source, (char *)bytes->data + length, room, &unpacker->fault);
        g_byte_array_set_size(bytes, length + MAX(count, 0));
    }
    if (bytes->len >= STREAM_FROM_BYTES)
        return g_memdup2(&(Resumed){{read_resumed, free_resumed, 0}, bytes, source},
                         sizeof(Resumed));
    source->free(source);
    unpacker->held_bytes += bytes->len + BYTES_PER_MEMBER;
    gsize length = bytes->len;
    Held held = {g_strdup(absolute),
                 g_bytes_new_take(g_realloc(g_byte_array_free(bytes, FALSE), length), length)};
    g_array_append_val(unpacker->held, held);
    return NULL;
}

TmEntry *tm_unpacker_next(TmUnpacker *unpacker, TmInput **stream, GError **error) {
    while (!unpacker->ended && unpacker->held_bytes < BUDGET_BYTES) {
        const char *name = NULL;
        gint64 size = 0;
        unpacker->ended =
            unpacker->fault || !tm_archive_next(unpacker->archive, &name, &size, &unpacker->fault);
        if (unpacker->ended) break;
        g_autofree char *within = g_canonicalize_filename(name + strspn(name, "/"), "/");
        g_autofree char *absolute = g_strconcat(top_of(unpacker), within, NULL);
        TmSource *large = hold_member(unpacker, absolute, size);
        if (!large) continue;
        g_autofree char *path = g_strconcat(unpacker->entry->path, within, NULL);
        *stream = tm_input_new(large);
        return tm_entry_new_stream(path, absolute);
    }
    if (unpacker->held->len) return let_go(unpacker);
    if (unpacker->fault) g_propagate_error(error, g_steal_pointer(&unpacker->fault));
    return NULL;
}
