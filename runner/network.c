#include "runner/network.h"

#include "base/error.h"
#include "model/http.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/nsfs.h>
#include <netinet/in.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROXY_PORT = 31280, STACK_BYTES = 256 << 10 };

typedef struct {
    const TmNamespace *space;
    guint16 port;
    int descriptor; /* which the socket replaces */
} Listening;

static int listen_inside(void *data) {
    const Listening *wanted = data;
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons(wanted->port),
                                        .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    if (!tm_namespace_enter(wanted->space)) return errno;
    int made = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (made < 0) return errno;
    gboolean listening = bind(made, (const struct sockaddr *)&address, sizeof address) == 0 &&
                         listen(made, SOMAXCONN) == 0 &&
                         dup3(made, wanted->descriptor, O_CLOEXEC) >= 0;
    int fault = listening ? 0 : errno;
    close(made);
    return fault;
}

/* A socket stays in the namespace where it was made. A program with threads cannot enter one, so a
 * child that shares our descriptors makes it. */
static gboolean serve(TmNetwork *network, guint16 port, const char *target, GError **error) {
    Listening wanted = {&network->space, port, open("/dev/null", O_RDONLY | O_CLOEXEC)};
    g_autofree char *stack = g_malloc(STACK_BYTES);
    int status = 0;
    pid_t child = clone(listen_inside, stack + STACK_BYTES, CLONE_FILES | SIGCHLD, &wanted);
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (child < 0 || status != 0) {
        int fault = child < 0 ? errno : WEXITSTATUS(status);
        close(wanted.descriptor);
        return tm_fail(error, TM_ERROR_IO, "cannot listen on port %u in the sandbox: %s", port,
                       g_strerror(fault));
    }
    g_autoptr(GSocket) listener = g_socket_new_from_fd(wanted.descriptor, error);
    if (listener) tm_proxy_serve(network->proxy, listener, target);
    return listener != NULL;
}

static void set_both_cases(TmNetwork *network, const char *name, const char *value) {
    g_autofree char *upper = g_ascii_strup(name, -1);
    network->variables = g_environ_setenv(network->variables, name, value, TRUE);
    network->variables = g_environ_setenv(network->variables, upper, value, TRUE);
}

/* Many clients use no proxy for the loopback, so a listed port of ours is mirrored inside. */
static gboolean open_ways_out(TmNetwork *network, const char *const *hosts, GError **error) {
    network->proxy = tm_proxy_new(hosts);
    if (!serve(network, PROXY_PORT, NULL, error)) return FALSE;
    g_autoptr(GHashTable) mirrored = g_hash_table_new(NULL, NULL);
    gboolean loopback_by_proxy = FALSE;
    for (; *hosts; hosts++) {
        g_autoptr(GNetworkAddress) host = tm_proxy_parse_host(*hosts);
        guint16 port = g_network_address_get_port(host);
        if (!tm_host_is_loopback(g_network_address_get_hostname(host))) continue;
        loopback_by_proxy |= !port;
        if (port && g_hash_table_add(mirrored, GUINT_TO_POINTER(port)) &&
            !serve(network, port, *hosts, error))
            return FALSE;
    }
    g_autofree char *url = g_strdup_printf("http://127.0.0.1:%d", PROXY_PORT);
    set_both_cases(network, "http_proxy", url);
    set_both_cases(network, "https_proxy", url);
    set_both_cases(network, "no_proxy", loopback_by_proxy ? "" : "localhost,127.0.0.1,::1");
    return TRUE;
}

TmNetwork *tm_network_new(const char *holder, const char *const *hosts, GError **error) {
    g_autofree char *path = g_strdup_printf("/proc/%s/ns/net", holder);
    int space = open(path, O_RDONLY | O_CLOEXEC);
    if (space < 0) return tm_fail_errno(error, "cannot reach the sandbox's network"), NULL;
    g_autoptr(TmNetwork) network = g_new0(TmNetwork, 1);
    network->space = (TmNamespace){.user = ioctl(space, NS_GET_USERNS), .network = space};
    if (hosts && *hosts && !open_ways_out(network, hosts, error)) return NULL;
    return g_steal_pointer(&network);
}

void tm_network_free(TmNetwork *network) {
    if (!network) return;
    tm_proxy_free(network->proxy);
    close(network->space.user);
    close(network->space.network);
    g_strfreev(network->variables);
    g_free(network);
}
