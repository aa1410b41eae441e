#include "runner/proxy.h"

#include "model/http.h"

enum { MAX_HEAD_BYTES = 64 << 10, MAX_CONNECTIONS = 256, MAX_REFUSED = 32, HTTP_PORT = 80 };

struct TmProxy {
    const char *const *hosts;
    GCancellable *closing;
    GPtrArray *listeners; /* of GThread */
    GThreadPool *connections;
    GAsyncQueue *refused;
};

/* A listening socket, or a connection that came to it. */
typedef struct {
    TmProxy *proxy;
    GSocket *socket;
    char *target;
} Endpoint;

static Endpoint *endpoint_new(TmProxy *proxy, GSocket *socket, const char *target) {
    return g_memdup2(&(Endpoint){proxy, g_object_ref(socket), g_strdup(target)}, sizeof(Endpoint));
}

static void endpoint_free(Endpoint *endpoint) {
    g_object_unref(endpoint->socket);
    g_free(endpoint->target);
    g_free(endpoint);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Endpoint, endpoint_free)

GNetworkAddress *tm_proxy_parse_host(const char *host) {
    if (!*host || strpbrk(host, "/@ ")) return NULL;
    return (GNetworkAddress *)g_network_address_parse(host, 0, NULL);
}

static gboolean is_allowed(const TmProxy *proxy, GNetworkAddress *wanted) {
    g_autofree char *name = g_ascii_strdown(g_network_address_get_hostname(wanted), -1);
    for (const char *const *host = proxy->hosts; *host; host++) {
        g_autoptr(GNetworkAddress) listed = tm_proxy_parse_host(*host);
        g_autofree char *pattern = g_ascii_strdown(g_network_address_get_hostname(listed), -1);
        guint16 port = g_network_address_get_port(listed);
        if (g_pattern_match_simple(pattern, name) &&
            (!port || port == g_network_address_get_port(wanted)))
            return TRUE;
    }
    return FALSE;
}

/* Goes through the machine's own proxy, if it has one. */
static GIOStream *connect_to(TmProxy *proxy, GNetworkAddress *address) {
    const char *upstream = g_getenv(g_getenv("https_proxy") ? "https_proxy" : "HTTPS_PROXY");
    const char *direct = g_getenv(g_getenv("no_proxy") ? "no_proxy" : "NO_PROXY");
    g_auto(GStrv) exceptions = g_strsplit_set(direct ? direct : "", ", ", -1);
    g_autoptr(GProxyResolver) resolver = g_simple_proxy_resolver_new(upstream, exceptions);
    g_autoptr(GSocketClient) client = g_socket_client_new();
    g_socket_client_set_proxy_resolver(client, resolver);
    g_socket_client_set_enable_proxy(
        client,
        upstream && *upstream && !tm_host_is_loopback(g_network_address_get_hostname(address)));
    return (GIOStream *)g_socket_client_connect(client, G_SOCKET_CONNECTABLE(address),
                                                proxy->closing, NULL);
}

static void send_text(TmProxy *proxy, GIOStream *to, const char *text) {
    g_output_stream_write_all(g_io_stream_get_output_stream(to), text, strlen(text), NULL,
                              proxy->closing, NULL);
}

static GIOStream *refuse(TmProxy *proxy, GIOStream *client, const char *status) {
    g_autofree char *reply =
        g_strdup_printf("HTTP/1.1 %s\r\nContent-Length: 0\r\nConnection: close\r\n\r\n", status);
    send_text(proxy, client, reply);
    return NULL;
}

/* The lines of a request's head. It is read by the byte, so that nothing after it is taken. */
static GStrv read_head(TmProxy *proxy, GSocket *socket) {
    g_autoptr(GString) head = g_string_new(NULL);
    while (head->len < 4 || memcmp(head->str + head->len - 4, "\r\n\r\n", 4) != 0) {
        char byte = 0;
        if (head->len > MAX_HEAD_BYTES ||
            g_socket_receive(socket, &byte, 1, proxy->closing, NULL) != 1)
            return NULL;
        g_string_append_c(head, byte);
    }
    return g_strsplit(g_string_truncate(head, head->len - 4)->str, "\r\n", -1);
}

/* The connection is tied to one host, so the server is asked to close it after one answer. */
static void forward_head(TmProxy *proxy, GIOStream *server, GStrv request, GStrv lines) {
    const char *authority = request[1] + strlen("http://");
    const char *path = authority + strcspn(authority, "/?");
    g_autoptr(GString) head = g_string_new(NULL);
    g_string_printf(head, "%s %s%s %s\r\n", request[0], *path == '/' ? "" : "/", path, request[2]);
    for (char **line = lines + 1; *line; line++)
        if (g_ascii_strncasecmp(*line, "Connection:", strlen("Connection:")) != 0 &&
            g_ascii_strncasecmp(*line, "Proxy-", strlen("Proxy-")) != 0)
            g_string_append_printf(head, "%s\r\n", *line);
    send_text(proxy, server, g_string_append(head, "Connection: close\r\n\r\n")->str);
}

/* Returns the connection to the host that the client asked for, if it may have it. */
static GIOStream *answer_request(TmProxy *proxy, GSocket *socket, GIOStream *client) {
    g_auto(GStrv) lines = read_head(proxy, socket);
    g_auto(GStrv) request = lines && *lines ? g_strsplit(*lines, " ", -1) : NULL;
    if (!request || g_strv_length(request) != 3) return refuse(proxy, client, "400 Bad Request");
    gboolean tunnel = g_str_equal(request[0], "CONNECT");
    g_autoptr(GNetworkAddress) address =
        tunnel ? tm_proxy_parse_host(request[1])
        : g_str_has_prefix(request[1], "http://")
            ? (GNetworkAddress *)g_network_address_parse_uri(request[1], HTTP_PORT, NULL)
            : NULL;
    if (!address) return refuse(proxy, client, "400 Bad Request");
    if (!is_allowed(proxy, address)) {
        if (g_async_queue_length(proxy->refused) < MAX_REFUSED)
            g_async_queue_push(proxy->refused,
                               g_strdup_printf("%.253s:%u", g_network_address_get_hostname(address),
                                               g_network_address_get_port(address)));
        return refuse(proxy, client, "403 Forbidden: the harness does not list this host");
    }
    GIOStream *server = connect_to(proxy, address);
    if (!server) return refuse(proxy, client, "502 Bad Gateway");
    if (tunnel)
        send_text(proxy, client, "HTTP/1.1 200 Connection established\r\n\r\n");
    else
        forward_head(proxy, server, request, lines);
    return server;
}

typedef struct {
    GIOStream *from, *to;
    GCancellable *closing;
} Direction;

static void *relay(void *data) {
    const Direction *way = data;
    g_output_stream_splice(g_io_stream_get_output_stream(way->to),
                           g_io_stream_get_input_stream(way->from), 0, way->closing, NULL);
    g_socket_shutdown(g_socket_connection_get_socket(G_SOCKET_CONNECTION(way->to)), FALSE, TRUE,
                      NULL);
    return NULL;
}

static void serve_connection(void *data, void *owner) {
    g_autoptr(Endpoint) endpoint = data;
    TmProxy *proxy = owner;
    g_autoptr(GIOStream) client =
        G_IO_STREAM(g_socket_connection_factory_create_connection(endpoint->socket));
    g_autoptr(GNetworkAddress) target =
        endpoint->target ? tm_proxy_parse_host(endpoint->target) : NULL;
    g_autoptr(GIOStream) server =
        target ? connect_to(proxy, target) : answer_request(proxy, endpoint->socket, client);
    if (!server) return;
    Direction out = {client, server, proxy->closing}, back = {server, client, proxy->closing};
    GThread *other = g_thread_new("relay", relay, &out);
    relay(&back);
    g_thread_join(other);
}

static void *accept_connections(void *data) {
    g_autoptr(Endpoint) listener = data;
    TmProxy *proxy = listener->proxy;
    for (GSocket *socket; (socket = g_socket_accept(listener->socket, proxy->closing, NULL));) {
        g_thread_pool_push(proxy->connections, endpoint_new(proxy, socket, listener->target), NULL);
        g_object_unref(socket);
    }
    return NULL;
}

TmProxy *tm_proxy_new(const char *const *hosts) {
    TmProxy *proxy = g_new(TmProxy, 1);
    *proxy = (TmProxy){hosts, g_cancellable_new(), g_ptr_array_new(),
                       g_thread_pool_new(serve_connection, proxy, MAX_CONNECTIONS, FALSE, NULL),
                       g_async_queue_new_full(g_free)};
    return proxy;
}

void tm_proxy_serve(TmProxy *proxy, GSocket *listener, const char *target) {
    g_ptr_array_add(proxy->listeners, g_thread_new("proxy", accept_connections,
                                                   endpoint_new(proxy, listener, target)));
}

static int by_text(const void *a, const void *b, void *unused G_GNUC_UNUSED) {
    return strcmp(a, b);
}

GStrv tm_proxy_take_refused(TmProxy *proxy) {
    g_autoptr(GStrvBuilder) hosts = g_strv_builder_new();
    g_autofree char *last = NULL;
    g_async_queue_sort(proxy->refused, by_text, NULL);
    for (char *host; (host = g_async_queue_try_pop(proxy->refused)); last = host) {
        if (g_strcmp0(host, last) != 0) g_strv_builder_add(hosts, host);
        g_free(last);
    }
    return g_strv_builder_end(hosts);
}

void tm_proxy_free(TmProxy *proxy) {
    if (!proxy) return;
    g_cancellable_cancel(proxy->closing);
    for (guint i = 0; i < proxy->listeners->len; i++) g_thread_join(proxy->listeners->pdata[i]);
    g_thread_pool_free(proxy->connections, FALSE, TRUE);
    g_ptr_array_unref(proxy->listeners);
    g_async_queue_unref(proxy->refused);
    g_object_unref(proxy->closing);
    g_free(proxy);
}
