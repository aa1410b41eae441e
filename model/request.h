/* A request to a model's service, with its key, its attempts and its pauses. */
#pragma once
#include "model/models.h"

#include <gio/gio.h>

enum { TM_MODEL_ATTEMPTS = 3 };

typedef struct {
    /* The body, less the model's name. `refused` is why the last reply was of no use, or NULL. */
    TmJson *(*write)(void *data, const char *refused);
    /* Takes a reply of status 2xx. After an error the request is made again. */
    gboolean (*read)(void *data, const TmJson *reply, GError **error);
    void *data;
} TmExchange;

/* Tries again after a broken connection, a status that may pass (408, 409, 429, 5xx) or a reply of
 * no use, but never after a time-out. It pauses for the endpoint's time, or for Retry-After if that
 * is longer; a Retry-After beyond the time-out ends it. Replies are kept in `arena`. The error may
 * quote the service, but never the key. `stop` may be NULL. */
gboolean tm_request(const TmEndpoint *endpoint, const TmExchange *exchange, TmArena *arena,
                    GCancellable *stop, GError **error);
