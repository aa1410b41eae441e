/* Lets a sandbox with no network reach the listed hosts, and no others. It accepts on sockets that
 * were made inside the sandbox's namespace and connects from ours, so it opens no port on the
 * machine and needs no program in the sandbox. It never looks inside TLS. */
#pragma once
#include <gio/gio.h>

typedef struct TmProxy TmProxy;

/* `hosts` are borrowed: "example.com" (any port), "example.com:443" or "*.example.com". */
TmProxy *tm_proxy_new(const char *const *hosts);
/* Ends all connections. */
void tm_proxy_free(TmProxy *proxy);

/* Serves HTTP proxy requests on `listener`, or with a `target` ("HOST:PORT") passes every
 * connection on to that. It keeps a reference to the socket. */
void tm_proxy_serve(TmProxy *proxy, GSocket *listener, const char *target);

/* The "HOST:PORT" that were refused since the last call, sorted. */
GStrv tm_proxy_take_refused(TmProxy *proxy);

/* Reads one of `hosts`; the port is 0 if it has none. NULL if it is malformed. */
GNetworkAddress *tm_proxy_parse_host(const char *host);
