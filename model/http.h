/* One POST of JSON, through libcurl. Redirects are never followed: they would carry the key to a
 * host that nobody named. */
#pragma once
#include "base/text.h"

#include <gio/gio.h>

typedef struct {
    const char *url;
    const char *const *headers; /* "Name: value", then NULL */
    TmText body;
    gint64 timeout_ms;
    GCancellable *stop; /* may be NULL */
} TmHttpRequest;

/* Starts as {0}. */
typedef struct {
    long status;
    gint64 retry_after_ms; /* 0 if the server named no time */
    GString *body;
} TmHttpReply;

void tm_http_reply_clear(TmHttpReply *reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmHttpReply, tm_http_reply_clear)

/* Succeeds if a whole reply came, whatever its status. The error is TM_ERROR_LIMIT after the
 * time-out or 64 MB, and else TM_ERROR_IO. Any thread may call. */
gboolean tm_http_post(const TmHttpRequest *request, TmHttpReply *reply, GError **error);

/* The host and port of a URL or of HOST:PORT; NULL if it is malformed or implies no port. */
GNetworkAddress *tm_service_address(const char *text);

gboolean tm_host_is_loopback(const char *host);
