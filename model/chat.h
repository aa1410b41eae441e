/* One question to a chat model, over OpenAI's Chat Completions or Anthropic's Messages. The model
 * has no tools and remembers nothing. */
#pragma once
#include "model/models.h"

#include <gio/gio.h>

/* What replies said that they took, those of no use included. Input includes cached tokens. */
typedef struct {
    gint64 input_tokens, output_tokens;
    double cost_usd; /* NAN once a reply had no price, or did not count its tokens */
} TmModelUsage;

#define TM_NO_USAGE ((TmModelUsage){TM_UNKNOWN, TM_UNKNOWN, 0})

typedef struct {
    const char *instructions, *text; /* both redacted */
    const char *name;                /* of the schema: letters and underscores */
    const TmJson *schema;            /* the model is shown it, and held to it where the API can */
    /* Takes the words of a whole reply, which last as long as the arena. After an error the model
     * is told why, and asked again. */
    gboolean (*accept)(void *data, TmText reply, GError **error);
    void *data;
} TmChat;

/* Attempts are as for tm_request(). Adds to `usage` whether or not it succeeds. */
gboolean tm_chat(const TmEndpoint *endpoint, const TmChat *chat, TmArena *arena, GCancellable *stop,
                 TmModelUsage *usage, GError **error);
