/* Sixteen bytes at a time, for the few loops that read every byte of a night. */
#pragma once
#include <glib.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* A comparison of these gives -1 in each place where it holds, and else 0. */
typedef gint8 TmBytes __attribute__((vector_size(16)));

static inline TmBytes tm_bytes_at(const char *at) {
    TmBytes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* A bit for each place where a comparison holds, the first place lowest. */
static inline guint tm_bits_of(TmBytes flags) {
#ifdef __SSE2__
    return (guint)_mm_movemask_epi8((__m128i)flags);
#else
    guint bits = 0;
    for (gsize i = 0; i < sizeof flags; i++) bits |= (guint)(flags[i] & 1) << i;
    return bits;
#endif
}
