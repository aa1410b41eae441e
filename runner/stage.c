#include "runner/stage.h"

#include "base/error.h"
#include "base/pause.h"
#include "model/http.h"

enum { COMMAND_TIMEOUT_MS = 60 * 1000, CONNECT_TIMEOUT_S = 5, POLL_MS = 50 };
#define SERVICE_LOG "\"$TMPDIR/services.log\""

/* The variables are the command's alone: one of them may be what the agent has to ask for. */
static const char **shell_words(const TmStage *stage, TmArena *arena, const char *script,
                                const char *argument) {
    const char **words = tm_arena_new0(arena, const char *, stage->variables->count + 6),
               **next = words;
    *next++ = "env";
    TM_JSON_EACH (variable, stage->variables)
        *next++ = tm_arena_printf(arena, "%s=%s", variable->key, variable->as.string.data);
    *next++ = "sh";
    *next++ = "-c";
    *next++ = script;
    *next = argument;
    return words;
}

static gboolean run_command(TmTrial *trial, const char *const *argv, GError **error) {
    g_autoptr(TmProcess) process = tm_sandbox_run(trial->sandbox, argv, COMMAND_TIMEOUT_MS, error);
    return process && tm_process_check(process, "it", error);
}

/* The question's own services listen on the sandbox's loopback, which only a program in there
 * reaches. */
static gboolean is_reachable(const TmStage *stage, TmTrial *trial, const char *subject,
                             GError **error) {
    g_autoptr(GNetworkAddress) address = tm_service_address(subject);
    const char *host = g_network_address_get_hostname(address);
    if (stage->services && tm_host_is_loopback(host)) {
        const char *port = tm_arena_printf(trial->arena, "%u", g_network_address_get_port(address));
        return run_command(trial,
                           (const char *[]){"bash", "-c", "exec 3<>\"/dev/tcp/$1/$2\"", "connect",
                                            host, port, NULL},
                           error);
    }
    g_autoptr(GSocketClient) client = g_socket_client_new();
    g_socket_client_set_timeout(client, CONNECT_TIMEOUT_S);
    g_socket_client_set_enable_proxy(client, FALSE);
    g_autoptr(GSocketConnection) connection = g_socket_client_connect(
        client, G_SOCKET_CONNECTABLE(address), trial->night->isolation.stop, error);
    return connection != NULL;
}

static gboolean is_met(const TmStage *stage, TmTrial *trial, const TmNeed *need, GError **error) {
    if (need->kind == TM_NEEDS_SERVICE) return is_reachable(stage, trial, need->subject, error);
    if (need->kind == TM_NEEDS_COMMAND)
        return run_command(trial, shell_words(stage, trial->arena, need->subject, NULL), error);
    const char *script = need->kind == TM_NEEDS_FILE
                             ? "test -e \"$0\" || { echo no such file; exit 1; }"
                             : "test ! -e \"$0\" || { echo the file exists; exit 1; }";
    return run_command(trial, shell_words(stage, trial->arena, script, need->subject), error);
}

static const char *what_services_said(const TmStage *stage, TmTrial *trial) {
    if (!stage->services) return "";
    g_autoptr(TmProcess) tail = tm_sandbox_run(
        trial->sandbox, (const char *[]){"sh", "-c", "tail -n 20 " SERVICE_LOG, NULL},
        COMMAND_TIMEOUT_MS, NULL);
    if (!tail || !tm_process_succeeded(tail) || !*tail->output) return "";
    return tm_arena_printf(trial->arena, "\nThe services said: %s", g_strstrip(tail->output));
}

static gboolean await(const TmStage *stage, TmTrial *trial, const TmNeed *need, gint64 end_us,
                      GError **error) {
    static const char *const kinds[] = {"file", "fileAbsent", "command", "service"};
    for (;;) {
        g_autoptr(GError) fault = NULL;
        if (is_met(stage, trial, need, &fault)) return TRUE;
        if (g_get_monotonic_time() >= end_us || !tm_pause(POLL_MS, trial->night->isolation.stop))
            return tm_fail(error, TM_ERROR_IO, "pre-check failed: %s `%s`: %s%s", kinds[need->kind],
                           need->subject, fault->message, what_services_said(stage, trial));
    }
}

/* A command that leaves its server in the background ends, and would take the server along: hence
 * the sleep. Without `ready`, the command has a second in which to end or to fail. That second,
 * like `waitSeconds`, counts from when its sandbox is up, which the empty status file shows. */
static gboolean start(const TmStage *stage, TmTrial *trial, const TmService *service, guint number,
                      GError **error) {
    TmArena *arena = trial->arena;
    const char *status = tm_arena_printf(arena, "\"$TMPDIR/service-%u.status\"", number);
    const char *serve = tm_arena_printf(arena,
                                        "exec 3>%s; sh -c \"$0\" >>" SERVICE_LOG
                                        " 2>&1 3>&-; echo $? >&3; exec sleep 2147483647",
                                        status);
    const char *watch = tm_arena_printf(
        arena,
        "status=%s; until [ -e \"$status\" ]; do sleep 0.01; done; "
        "for _ in $(seq %d); do [ -s \"$status\" ] && exit $(cat \"$status\"); sleep 0.05; done",
        status, service->has_ready ? 0 : 20);
    tm_sandbox_serve(trial->sandbox, shell_words(stage, arena, serve, service->start));
    g_autoptr(GError) fault = NULL;
    return run_command(trial, (const char *[]){"sh", "-c", watch, NULL}, &fault) ||
           tm_fail(error, TM_ERROR_IO, "service %s did not start: %s%s", service->name,
                   fault->message, what_services_said(stage, trial));
}

gboolean tm_stage_set(const TmStage *stage, TmTrial *trial, GError **error) {
    gboolean ready = TRUE;
    guint number = 0;
    for (const TmService *service = stage->services; ready && service; service = service->next)
        ready = start(stage, trial, service, ++number, error);
    gint64 end_us = stage->services ? g_get_monotonic_time() + stage->wait_ms * 1000 : 0;
    for (const TmNeed *need = stage->needs; ready && need; need = need->next)
        ready = await(stage, trial, need, end_us, error);
    if (!ready) tm_stage_clear(stage, trial);
    return ready;
}

void tm_stage_clear(const TmStage *stage, TmTrial *trial) {
    for (const TmService *service = stage->services; service; service = service->next) {
        g_autoptr(GError) error = NULL;
        if (!service->stop ||
            run_command(trial, shell_words(stage, trial->arena, service->stop, NULL), &error))
            continue;
        TmJson *payload = tm_json_new(trial->arena, TM_JSON_OBJECT);
        tm_json_add_string(trial->arena, payload, "service", service->name);
        tm_json_add_string(trial->arena, payload, "error",
                           tm_journal_text(&trial->journal, tm_text(error->message)));
        tm_journal_put_other(&trial->journal, "service_stop_failed", payload);
    }
}
