/* Texts as vectors, from an OpenAI-compatible embeddings endpoint. */
#pragma once
#include "model/models.h"

typedef struct TmEmbeddings TmEmbeddings;

/* `texts` ends with NULL, and must have been redacted. */
TmEmbeddings *tm_embed(const TmEndpoint *endpoint, const char *const *texts, GError **error);

/* Both take a TmEmbeddings, and have the types that callers keep as callbacks. `a` and `b` are
 * places in `texts`. A vector of zeros is like nothing. */
double tm_embeddings_cosine(const void *embeddings, guint a, guint b);
void tm_embeddings_free(void *embeddings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmEmbeddings, tm_embeddings_free)
