#include "model/embeddings.h"

#include "base/error.h"
#include "model/request.h"

/* Small enough for the limits of OpenAI and of the usual local servers. */
enum { TEXTS_A_REQUEST = 32, MAX_CHARACTERS = 2000, MAX_DIMENSIONS = 1 << 14 };

struct TmEmbeddings {
    gsize count, dimensions;
    float *vectors; /* each of length 1, or 0 */
};

typedef struct {
    TmEmbeddings *embeddings;
    const char *const *texts;
    gsize first, count;
    TmArena *arena;
} Part;

static TmJson *write_part(void *data, const char *refused G_GNUC_UNUSED) {
    const Part *part = data;
    TmJson *body = tm_json_new(part->arena, TM_JSON_OBJECT);
    TmJson *input = tm_json_add(part->arena, body, "input", TM_JSON_ARRAY);
    for (gsize i = 0; i < part->count; i++) {
        const char *text = part->texts[part->first + i];
        /* The service refuses an empty text. */
        tm_json_add_text(part->arena, input, NULL,
                         tm_text_head(tm_text(*text ? text : " "), MAX_CHARACTERS));
    }
    return body;
}

static gboolean take_vector(TmEmbeddings *embeddings, gsize place, const TmJson *numbers) {
    if (!tm_json_is(numbers, TM_JSON_ARRAY) || !numbers->count || numbers->count > MAX_DIMENSIONS)
        return FALSE;
    if (!embeddings->vectors) {
        embeddings->dimensions = numbers->count;
        embeddings->vectors = g_new0(float, embeddings->count * numbers->count);
    }
    double length = 0;
    TM_JSON_EACH (number, numbers) length = hypot(length, tm_json_real(number, NULL));
    if (numbers->count != embeddings->dimensions || !isfinite(length)) return FALSE;
    float *to = embeddings->vectors + place * embeddings->dimensions;
    TM_JSON_EACH (number, numbers)
        *to++ = length ? (float)(tm_json_real(number, NULL) / length) : 0;
    return TRUE;
}

static gboolean read_part(void *data, const TmJson *reply, GError **error) {
    const Part *part = data;
    gboolean seen[TEXTS_A_REQUEST] = {0};
    gsize taken = 0;
    TM_JSON_EACH (entry, tm_json_member(reply, "data")) {
        gint64 index =
            tm_json_has(entry, "index") ? tm_json_integer(entry, "index") : (gint64)taken;
        if (index < 0 || (gsize)index >= part->count || seen[index] ||
            !take_vector(part->embeddings, part->first + index, tm_json_member(entry, "embedding")))
            break;
        seen[index] = TRUE;
        taken++;
    }
    return taken == part->count ||
           tm_fail(error, TM_ERROR_PARSE, "the reply lacks a vector of one size for each text");
}

TmEmbeddings *tm_embed(const TmEndpoint *endpoint, const char *const *texts, GError **error) {
    g_autoptr(TmEmbeddings) embeddings = g_new0(TmEmbeddings, 1);
    embeddings->count = g_strv_length((char **)texts);
    for (gsize first = 0; first < embeddings->count; first += TEXTS_A_REQUEST) {
        g_autoptr(TmArena) arena = tm_arena_new();
        Part part = {embeddings, texts, first, MIN(embeddings->count - first, TEXTS_A_REQUEST),
                     arena};
        if (!tm_request(endpoint, &(TmExchange){write_part, read_part, &part}, arena, NULL, error))
            return tm_fail_within(error, "embeddings: "), NULL;
    }
    return g_steal_pointer(&embeddings);
}

double tm_embeddings_cosine(const void *data, guint a, guint b) {
    enum { LANES = 8 }; /* sums that do not wait for each other, so the compiler can use SIMD */
    const TmEmbeddings *embeddings = data;
    gsize size = embeddings->dimensions, at = 0;
    const float *x = embeddings->vectors + a * size, *y = embeddings->vectors + b * size;
    float sums[LANES] = {0};
    for (; at + LANES <= size; at += LANES)
        for (gsize lane = 0; lane < LANES; lane++) sums[lane] += x[at + lane] * y[at + lane];
    double cosine = 0;
    for (; at < size; at++) cosine += x[at] * y[at];
    for (gsize lane = 0; lane < LANES; lane++) cosine += sums[lane];
    return fmin(cosine, 1);
}

void tm_embeddings_free(void *data) {
    TmEmbeddings *embeddings = data;
    if (embeddings) g_free(embeddings->vectors);
    g_free(embeddings);
}
