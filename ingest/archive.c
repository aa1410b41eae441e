#include "ingest/archive.h"

#include "base/error.h"
#include "base/libarchive.h"

enum { BLOCK_BYTES = 64 << 10, TAR_MAGIC_AT = 257 };

struct TmArchive {
    struct archive *handle;
    TmInput *input;
    gint64 unpacked_bytes;
    gboolean broken; /* a member has reported it */
};

typedef struct {
    TmSource base;
    TmArchive *archive;
} Member;

gboolean tm_is_zip(TmText head) {
    return tm_text_starts(head, "PK\3\4");
}

gboolean tm_is_tar(TmText head) {
    return head.length > TAR_MAGIC_AT && memchr(head.data, '\0', TAR_MAGIC_AT) &&
           tm_text_starts(tm_text_of(head.data + TAR_MAGIC_AT, head.length - TAR_MAGIC_AT),
                          "ustar");
}

gboolean tm_is_archive(TmText head) {
    return tm_is_zip(head) || tm_is_tar(head);
}

static gboolean fail(TmArchive *archive, GError **error) {
    archive->broken = TRUE;
    if (archive->input->fault)
        return g_propagate_error(error, g_error_copy(archive->input->fault)), FALSE;
    const char *cause = tm_libarchive.archive_error_string(archive->handle);
    return tm_fail(error, TM_ERROR_IO,
                   "the archive is damaged or cut short (%s); what it held before that was read",
                   cause ? cause : "it ends early");
}

static la_ssize_t feed(G_GNUC_UNUSED struct archive *handle, void *input, const void **block) {
    TmText held = tm_input_peek(input, 1);
    ((TmInput *)input)->start += held.length;
    *block = held.data;
    return (la_ssize_t)held.length;
}

TmArchive *tm_archive_open(const TmEntry *entry, TmInput *input, GError **error) {
    if (!tm_libarchive_load(error)) return NULL;
    g_autoptr(TmArchive) archive = g_new0(TmArchive, 1);
    struct archive *handle = archive->handle = tm_libarchive.archive_read_new();
    archive->input = input;
    tm_libarchive.archive_read_support_format_tar(handle);
    tm_libarchive.archive_read_support_format_zip(handle);
    /* A zip file's directory is at its end, and says more than its members do. */
    gboolean seekable = tm_is_zip(tm_input_held(input)) && entry->size > 0 && !input->decoded;
    int status = ARCHIVE_OK;
    if (seekable && entry->bytes)
        status = tm_libarchive.archive_read_open_memory(
            handle, g_bytes_get_data(entry->bytes, NULL), entry->size);
    else if (seekable)
        status = tm_libarchive.archive_read_open_filename(handle, entry->path, BLOCK_BYTES);
    else
        status = tm_libarchive.archive_read_open(handle, input, NULL, feed, NULL);
    return status == ARCHIVE_OK || fail(archive, error) ? g_steal_pointer(&archive) : NULL;
}

void tm_archive_free(TmArchive *archive) {
    if (!archive) return;
    tm_libarchive.archive_read_free(archive->handle);
    g_free(archive);
}

gboolean tm_archive_next(TmArchive *archive, const char **name, gint64 *size, GError **error) {
    struct archive_entry *member = NULL;
    while (!archive->broken) {
        int status = tm_libarchive.archive_read_next_header(archive->handle, &member);
        if (status == ARCHIVE_EOF) return archive->input->fault && fail(archive, error);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) return fail(archive, error);
        *name = tm_libarchive.archive_entry_pathname_utf8(member);
        if (!*name) *name = tm_libarchive.archive_entry_pathname(member);
        *size = tm_libarchive.archive_entry_size_is_set(member)
                    ? tm_libarchive.archive_entry_size(member)
                    : -1;
        if (*name && tm_libarchive.archive_entry_filetype(member) == AE_IFREG) return TRUE;
    }
    return FALSE;
}

static gssize read_member(TmSource *source, char *to, gsize room, GError **error) {
    TmArchive *archive = ((Member *)source)->archive;
    gssize count = tm_libarchive.archive_read_data(archive->handle, to, room);
    if (count < 0) return fail(archive, error), -1;
    source->raw_bytes += count;
    archive->unpacked_bytes += count;
    archive->broken = !tm_check_expansion(tm_libarchive.archive_filter_bytes(archive->handle, -1),
                                          archive->unpacked_bytes, error);
    return archive->broken ? -1 : count;
}

static void free_member(TmSource *source) {
    g_free(source);
}

TmSource *tm_archive_member(TmArchive *archive) {
    Member *member = g_new(Member, 1);
    *member = (Member){{read_member, free_member, 0}, archive};
    return &member->base;
}

gint64 tm_archive_packed_bytes(const TmArchive *archive) {
    return archive->input->decoded ? archive->input->source->raw_bytes
                                   : tm_libarchive.archive_filter_bytes(archive->handle, -1);
}
