#include "model/http.h"

#include "base/error.h"
#include "base/library.h"

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
/* The header also has macros of these names, which would stand in for the loaded functions. */
#undef curl_easy_setopt
#undef curl_easy_getinfo

enum { MAX_REPLY_MB = 64, LONGEST_WAIT_S = 365 * 24 * 3600 };

// clang-format off
#define NEEDED(X) \
    X(curl_global_init) X(curl_easy_init) X(curl_easy_setopt) X(curl_easy_perform) \
    X(curl_easy_getinfo) X(curl_easy_strerror) X(curl_easy_cleanup) X(curl_slist_append) \
    X(curl_slist_free_all)
// clang-format on
static struct { NEEDED(TM_LIBRARY_FIELD) } curl;

static gboolean load_curl(GError **error) {
    static gsize started;
    if (!tm_library_load("libcurl.so.4", NEEDED(TM_LIBRARY_NAME), &curl, error)) return FALSE;
    if (g_once_init_enter(&started)) {
        curl.curl_global_init(CURL_GLOBAL_DEFAULT);
        g_once_init_leave(&started, 1);
    }
    return TRUE;
}

GNetworkAddress *tm_service_address(const char *text) {
    enum { HTTP_PORT = 80, HTTPS_PORT = 443 };
    guint16 usual = g_str_has_prefix(text, "https://")  ? HTTPS_PORT
                    : g_str_has_prefix(text, "http://") ? HTTP_PORT
                                                        : 0;
    g_autoptr(GNetworkAddress) address =
        (GNetworkAddress *)(strstr(text, "://") ? g_network_address_parse_uri(text, usual, NULL)
                                                : g_network_address_parse(text, 0, NULL));
    return address && g_network_address_get_port(address) ? g_steal_pointer(&address) : NULL;
}

gboolean tm_host_is_loopback(const char *host) {
    g_autoptr(GInetAddress) address = g_inet_address_new_from_string(host);
    return address ? g_inet_address_get_is_loopback(address)
                   : !g_ascii_strcasecmp(host, "localhost");
}

static size_t gather(char *bytes, size_t size, size_t count, void *data) {
    GString *body = data;
    if (body->len + size * count > (gsize)MAX_REPLY_MB << 20) return 0;
    g_string_append_len(body, bytes, (gssize)(size * count));
    return size * count;
}

static int should_stop(void *stop, curl_off_t to_get G_GNUC_UNUSED, curl_off_t got G_GNUC_UNUSED,
                       curl_off_t to_send G_GNUC_UNUSED, curl_off_t sent G_GNUC_UNUSED) {
    return g_cancellable_is_cancelled(stop);
}

static void prepare(CURL *handle, const TmHttpRequest *request, GString *body) {
    g_autofree char *host = NULL;
    g_uri_split_network(request->url, G_URI_FLAGS_NONE, NULL, &host, NULL, NULL);
    /* A proxy's loopback is not ours. */
    if (host && tm_host_is_loopback(host)) curl.curl_easy_setopt(handle, CURLOPT_PROXY, "");
    curl.curl_easy_setopt(handle, CURLOPT_URL, request->url);
    curl.curl_easy_setopt(handle, CURLOPT_USERAGENT, "tracemine/" TM_VERSION);
    curl.curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request->body.data);
    curl.curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.length);
    curl.curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, (long)request->timeout_ms);
    curl.curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl.curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, gather);
    curl.curl_easy_setopt(handle, CURLOPT_WRITEDATA, body);
    curl.curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, should_stop);
    curl.curl_easy_setopt(handle, CURLOPT_XFERINFODATA, request->stop);
    curl.curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
}

gboolean tm_http_post(const TmHttpRequest *request, TmHttpReply *reply, GError **error) {
    if (!load_curl(error)) return FALSE;
    CURL *handle = curl.curl_easy_init();
    if (!handle) return tm_fail(error, TM_ERROR_IO, "libcurl cannot start");
    struct curl_slist *headers = curl.curl_slist_append(NULL, "Content-Type: application/json");
    /* Else a long request waits a second for a "100 Continue" that few servers send. */
    headers = curl.curl_slist_append(headers, "Expect:");
    for (const char *const *header = request->headers; *header; header++)
        headers = curl.curl_slist_append(headers, *header);
    reply->body = g_string_new(NULL);
    prepare(handle, request, reply->body);
    curl.curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers);

    CURLcode code = curl.curl_easy_perform(handle);
    curl_off_t wait_s = 0; /* libcurl reads Retry-After both as seconds and as a date */
    curl.curl_easy_getinfo(handle, CURLINFO_RETRY_AFTER, &wait_s);
    curl.curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &reply->status);
    reply->retry_after_ms = CLAMP(wait_s, 0, LONGEST_WAIT_S) * 1000;
    curl.curl_easy_cleanup(handle);
    curl.curl_slist_free_all(headers);
    if (code == CURLE_OPERATION_TIMEDOUT)
        return tm_fail(error, TM_ERROR_LIMIT, "timed out after %g s",
                       (double)request->timeout_ms / 1000);
    if (code == CURLE_WRITE_ERROR)
        return tm_fail(error, TM_ERROR_LIMIT, "the reply is over %d MB", MAX_REPLY_MB);
    return code == CURLE_OK || tm_fail(error, TM_ERROR_IO, "%s", curl.curl_easy_strerror(code));
}

void tm_http_reply_clear(TmHttpReply *reply) {
    if (reply->body) g_string_free(g_steal_pointer(&reply->body), TRUE);
}
