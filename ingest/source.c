#include "ingest/source.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <unistd.h>
#include <zstd.h>

enum { PACKED_BUFFER_BYTES = 64 << 10, MAX_EXPANSION = 1000, EXPANSION_CHECKED_FROM_MB = 512 };

typedef struct {
    TmSource base;
    int descriptor;
    gboolean owned;
    gint64 size;         /* of a plain file, when it was looked at; else 0 */
    gboolean read_short; /* the last time */
    GBytes *bytes;       /* in place of the descriptor */
} Plain;

typedef struct {
    TmSource base;
    TmSource *inner;
    GConverter *converter; /* gzip and UTF-16 */
    ZSTD_DStream *zstd;
    GByteArray *packed;
    gboolean inner_ended, between_frames;
    gint64 unpacked_bytes;
} Decoder;

static gssize read_plain(TmSource *source, char *to, gsize room, GError **error) {
    Plain *plain = (Plain *)source;
    gssize count = 0;
    if (plain->bytes) {
        count = (gssize)MIN(room, g_bytes_get_size(plain->bytes) - source->raw_bytes);
        if (count)
            memcpy(to, (const char *)g_bytes_get_data(plain->bytes, NULL) + source->raw_bytes,
                   count);
    } else if (plain->size && source->raw_bytes == plain->size && plain->read_short) {
        return 0; /* for a small file, asking again would double the reads */
    } else if ((count = TEMP_FAILURE_RETRY(read(plain->descriptor, to, room))) < 0) {
        tm_fail_errno(error, "cannot read");
        return -1;
    }
    source->raw_bytes += count;
    plain->read_short = (gsize)count < room;
    return count;
}

static void free_plain(TmSource *source) {
    Plain *plain = (Plain *)source;
    if (plain->owned) close(plain->descriptor);
    g_bytes_unref(plain->bytes);
    g_free(plain);
}

TmSource *tm_source_from_descriptor(int descriptor) {
    Plain *plain = g_new(Plain, 1);
    *plain = (Plain){.base = {read_plain, free_plain, 0}, .descriptor = descriptor};
    return &plain->base;
}

TmSource *tm_source_from_bytes(GBytes *bytes) {
    TmSource *source = tm_source_from_descriptor(-1);
    ((Plain *)source)->bytes = g_bytes_ref(bytes);
    return source;
}

TmSource *tm_source_open(const TmEntry *entry, GError **error) {
    if (entry->bytes) return tm_source_from_bytes(entry->bytes);
    if (!entry->inode) {
        tm_fail(error, TM_ERROR_IO, "this format cannot be read from a stream; give it as a file");
        return NULL;
    }
    int descriptor = open(entry->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return tm_fail_errno(error, "cannot open"), NULL;
    TmSource *source = tm_source_from_descriptor(descriptor);
    ((Plain *)source)->owned = TRUE;
    ((Plain *)source)->size = entry->size;
    return source;
}

gboolean tm_check_expansion(gint64 packed_bytes, gint64 unpacked_bytes, GError **error) {
    return unpacked_bytes >> 20 < EXPANSION_CHECKED_FROM_MB ||
           unpacked_bytes / MAX_EXPANSION < packed_bytes ||
           tm_fail(error, TM_ERROR_LIMIT,
                   "it unpacks to over %d MB and more than the limit of %d times its size; unpack "
                   "it yourself if it is sound",
                   EXPANSION_CHECKED_FROM_MB, MAX_EXPANSION);
}

/* Decodes what it can of `packed`; both counts stay 0 if it needs more. */
static gboolean decode(Decoder *decoder, char *to, gsize room, gsize *used, gsize *made,
                       GError **error) {
    GByteArray *packed = decoder->packed;
    if (decoder->zstd) {
        ZSTD_inBuffer in = {packed->data, packed->len, 0};
        ZSTD_outBuffer out = {to, room, 0};
        size_t status = ZSTD_decompressStream(decoder->zstd, &out, &in);
        if (ZSTD_isError(status))
            return tm_fail(error, TM_ERROR_PARSE, "damaged zstd data: %s",
                           ZSTD_getErrorName(status));
        *used = in.pos, *made = out.pos;
        if (*used || *made) decoder->between_frames = status == 0;
        return TRUE;
    }
    g_autoptr(GError) fault = NULL;
    GConverterResult result = g_converter_convert(decoder->converter, packed->data, packed->len, to,
                                                  room, G_CONVERTER_NO_FLAGS, used, made, &fault);
    if (fault && fault->code == G_IO_ERROR_PARTIAL_INPUT) return *used = *made = 0, TRUE;
    if (fault) return tm_fail(error, TM_ERROR_PARSE, "cannot be decoded: %s", fault->message);
    /* A gzip file may be several, one after the other. */
    if (result == G_CONVERTER_FINISHED) g_converter_reset(decoder->converter);
    decoder->between_frames =
        result == G_CONVERTER_FINISHED || G_IS_CHARSET_CONVERTER(decoder->converter);
    return TRUE;
}

static gssize read_decoded(TmSource *source, char *to, gsize room, GError **error) {
    Decoder *decoder = (Decoder *)source;
    GByteArray *packed = decoder->packed;
    for (;;) {
        gsize used = 0, made = 0;
        if (!decode(decoder, to, room, &used, &made, error)) return -1;
        g_byte_array_remove_range(packed, 0, used);
        source->raw_bytes = decoder->inner->raw_bytes;
        decoder->unpacked_bytes += (gint64)made;
        if (!tm_check_expansion(source->raw_bytes, decoder->unpacked_bytes, error)) return -1;
        if (made) return (gssize)made;
        if (used) continue;
        if (decoder->inner_ended && decoder->between_frames) return 0;
        if (decoder->inner_ended) {
            tm_fail(error, TM_ERROR_IO, "the compressed data is cut short; what it held was read");
            return -1;
        }
        guint held = packed->len;
        g_byte_array_set_size(packed, held + PACKED_BUFFER_BYTES);
        gssize count = decoder->inner->read(decoder->inner, (char *)packed->data + held,
                                            PACKED_BUFFER_BYTES, error);
        if (count < 0) return -1;
        g_byte_array_set_size(packed, held + count);
        decoder->inner_ended = count == 0;
    }
}

static void free_decoder(TmSource *source) {
    Decoder *decoder = (Decoder *)source;
    decoder->inner->free(decoder->inner);
    g_clear_object(&decoder->converter);
    ZSTD_freeDStream(decoder->zstd);
    g_byte_array_unref(decoder->packed);
    g_free(decoder);
}

TmSource *tm_source_decoding(TmSource *inner, TmText head) {
    Decoder decoder = {.base = {read_decoded, free_decoder, 0}, .inner = inner};
    if (tm_text_starts(head, "\x1F\x8B"))
        decoder.converter = G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP));
    else if (tm_text_starts(head, "\x28\xB5\x2F\xFD") || tm_text_starts(head, "\x50\x2A\x4D\x18"))
        decoder.zstd = ZSTD_createDStream();
    else if (tm_text_starts(head, "\xFF\xFE") || tm_text_starts(head, "\xFE\xFF"))
        decoder.converter = G_CONVERTER(g_charset_converter_new("UTF-8", "UTF-16", NULL));
    if (!decoder.converter && !decoder.zstd) return NULL;
    decoder.packed =
        g_byte_array_append(g_byte_array_new(), (const guint8 *)head.data, head.length);
    return g_memdup2(&decoder, sizeof decoder);
}
