#include "model/request.h"

#include "base/error.h"
#include "base/json_parse.h"
#include "base/pause.h"
#include "model/http.h"

enum { MAX_COMPLAINT_CHARACTERS = 2000 };

typedef struct {
    const TmEndpoint *endpoint;
    const TmExchange *exchange;
    TmArena *arena;
    GCancellable *stop;
    const char *refused;
    gboolean may_pass; /* of the last failure, as is the next */
    gint64 retry_after_ms;
} Request;

/* A parameter that is null takes our own member of that name away. */
static void write_body(const Request *request, GString *out) {
    const TmEndpoint *endpoint = request->endpoint;
    const TmJson *ours = request->exchange->write(request->exchange->data, request->refused);
    TmJson *body = tm_json_new(request->arena, TM_JSON_OBJECT);
    tm_json_add_string(request->arena, body, "model", endpoint->model);
    TM_JSON_EACH (member, ours)
        if (!tm_json_has(endpoint->parameters, member->key))
            tm_json_add_node(request->arena, body, member->key, member);
    TM_JSON_EACH (member, endpoint->parameters)
        if (member->type != TM_JSON_NULL && !tm_json_has(body, member->key))
            tm_json_add_node(request->arena, body, member->key, member);
    tm_json_write(out, body);
}

static gboolean post(const Request *request, TmHttpReply *reply, GError **error) {
    const TmEndpoint *endpoint = request->endpoint;
    gboolean anthropic = endpoint->api == TM_API_ANTHROPIC;
    const char *headers[3] = {0}, **next = headers;
    if (anthropic) *next++ = "anthropic-version: 2023-06-01";
    if (endpoint->key)
        *next = tm_arena_printf(request->arena, "%s %s",
                                anthropic ? "x-api-key:" : "Authorization: Bearer", endpoint->key);
    g_autoptr(GString) body = g_string_new(NULL);
    write_body(request, body);
    return tm_http_post(&(TmHttpRequest){endpoint->url, headers, tm_text_in(body),
                                         endpoint->timeout_ms, request->stop},
                        reply, error);
}

/* Both APIs explain themselves in error.message, where some services repeat the key. */
static gboolean fail_with_status(const TmEndpoint *endpoint, long status, const TmJson *reply,
                                 GError **error) {
    const char *words = tm_json_string(reply, "error.message");
    if (!words) words = tm_json_string(reply, "error");
    if (status / 100 == 3) words = "a redirect, which is never followed; give the final address";
    if (!words) return tm_fail(error, TM_ERROR_IO, "HTTP %ld", status);
    g_autoptr(GString) said = g_string_new(words);
    if (endpoint->key) g_string_replace(said, endpoint->key, "[REDACTED:env]", 0);
    TmText shown = tm_text_head(tm_text_in(said), MAX_COMPLAINT_CHARACTERS);
    return tm_fail(error, TM_ERROR_IO, "HTTP %ld: %.*s", status, (int)shown.length, shown.data);
}

static gboolean attempt(Request *request, GError **error) {
    g_auto(TmHttpReply) reply = {0};
    request->retry_after_ms = 0;
    if (!post(request, &reply, error)) {
        request->may_pass = (*error)->code != TM_ERROR_LIMIT;
        return FALSE;
    }
    const TmJson *json = tm_json_read(request->arena, tm_text_in(reply.body));
    long status = reply.status;
    request->retry_after_ms = reply.retry_after_ms;
    request->may_pass =
        status / 100 == 2 || status == 408 || status == 409 || status == 429 || status >= 500;
    if (status / 100 != 2 || tm_json_member(json, "error"))
        return fail_with_status(request->endpoint, status, json, error);
    if (!json) return tm_fail(error, TM_ERROR_PARSE, "the service's reply is not JSON");
    if (request->exchange->read(request->exchange->data, json, error)) return TRUE;
    request->refused = tm_arena_strdup(request->arena, (*error)->message);
    return FALSE;
}

gboolean tm_request(const TmEndpoint *endpoint, const TmExchange *exchange, TmArena *arena,
                    GCancellable *stop, GError **error) {
    if (!tm_endpoint_check(endpoint, error)) return FALSE;
    Request request = {.endpoint = endpoint, .exchange = exchange, .arena = arena, .stop = stop};
    for (int made = 1;; made++) {
        g_autoptr(GError) fault = NULL;
        if (attempt(&request, &fault)) return TRUE;
        gboolean too_long = request.retry_after_ms > MAX(endpoint->timeout_ms, endpoint->pause_ms);
        if (made < TM_MODEL_ATTEMPTS && request.may_pass && !too_long &&
            tm_pause(MAX(endpoint->pause_ms, request.retry_after_ms), stop))
            continue;
        return tm_fail(error, TM_ERROR_IO, "%s (%s at %s, attempt %d%s)", fault->message,
                       endpoint->model, endpoint->origin, made,
                       too_long ? "; Retry-After is beyond the time-out" : "");
    }
}
