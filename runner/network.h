/* A network of a sandbox's own that outlasts each program in it: a loopback, and on that the ways
 * out to the listed hosts. */
#pragma once
#include "runner/process.h"
#include "runner/proxy.h"

typedef struct {
    TmNamespace space;
    TmProxy *proxy;  /* NULL if no host is listed */
    GStrv variables; /* NAME=value, that tell programs of the proxy */
} TmNetwork;

/* Takes hold of the network namespace of the process `holder`, which may end afterwards. `hosts`
 * are borrowed, and may be NULL. */
TmNetwork *tm_network_new(const char *holder, const char *const *hosts, GError **error);
void tm_network_free(TmNetwork *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmNetwork, tm_network_free)
