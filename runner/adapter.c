#include "runner/adapter.h"

#include "base/error.h"
#include "base/json_parse.h"
#include "model/http.h"

#include <unistd.h>

static const char *passed_value(const char *const *env, const char *name) {
    const char *value = g_strv_contains(env, name) ? g_getenv(name) : NULL;
    return value && *value ? value : NULL;
}

const char **tm_adapter_hosts(const TmAdapter *adapter, const char *const *env, TmArena *arena) {

    const char **hosts = tm_arena_new0(arena, const char *, 2);
    const char *url = passed_value(env, adapter->url_variable);
    g_autoptr(GNetworkAddress) address = url ? tm_service_address(url) : NULL;
    const char *host = address ? g_network_address_get_hostname(address) : NULL;
    hosts[0] = host ? tm_arena_printf(arena, strchr(host, ':') ? "[%s]:%u" : "%s:%u", host,
                                      g_network_address_get_port(address))
                    : adapter->default_host;
    return hosts;
}

static void add_option(GStrvBuilder *words, const char *option, const char *value) {
    if (value) g_strv_builder_add_many(words, option, value, NULL);
}

static gboolean configure_claude(const TmAgentStart *start, GStrvBuilder *words,
                                 GError **error G_GNUC_UNUSED) {
    tm_sandbox_set(start->sandbox, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    if (tm_sandbox_is_confined(start->sandbox)) {
        /* In an image the user may be root, to whom it refuses this mode outside a sandbox. */
        tm_sandbox_set(start->sandbox, "IS_SANDBOX", "1");
        g_strv_builder_add_many(words, "--dangerously-skip-permissions", "--settings",
                                "{\"sandbox\":{\"enabled\":false}}", NULL);
    } else {
        g_strv_builder_add_many(words, "--allowedTools=Bash", "--permission-mode", "acceptEdits",
                                NULL);
    }
    g_strv_builder_add_many(words, "-p", "--output-format", "stream-json", "--verbose", NULL);
    add_option(words, "--model", start->harness->model);
    g_autofree char *left = g_strdup_printf("%" G_GINT64_FORMAT, start->iterations_left);
    add_option(words, "--max-turns", start->iterations_left ? left : NULL);
    if (start->turn > 1) g_strv_builder_add(words, "--continue");
    return TRUE;
}

/* Codex takes its address from its settings alone, and its key from CODEX_API_KEY. */
static void choose_codex_provider(const TmAgentStart *start, GStrvBuilder *words) {
    const char *const *env = start->harness->env;
    const char *url = passed_value(env, "OPENAI_BASE_URL");
    const char *key = passed_value(env, "OPENAI_API_KEY");
    if (key && !passed_value(env, "CODEX_API_KEY"))
        tm_sandbox_set(start->sandbox, "CODEX_API_KEY", key);
    if (!url) return;
    g_autoptr(GString) provider = g_string_new("model_providers.harness={name=\"harness\",");
    if (key || passed_value(env, "CODEX_API_KEY"))
        g_string_append(provider, "env_key=\"CODEX_API_KEY\",");
    g_string_append(provider, "wire_api=\"responses\",base_url=");
    tm_json_write_text(provider, tm_text(url));
    add_option(words, "-c", g_string_append_c(provider, '}')->str);
    add_option(words, "-c", "model_provider=harness");
}

static gboolean configure_codex(const TmAgentStart *start, GStrvBuilder *words,
                                GError **error G_GNUC_UNUSED) {
    static const char *const settings[] = {
        "approval_policy=never",   "check_for_update_on_startup=false",
        "analytics.enabled=false", "features.plugins=false",
        "features.apps=false",     "features.daemon_auto_start=false"};
    gboolean confined = tm_sandbox_is_confined(start->sandbox);
    g_strv_builder_add_many(words, "exec", "--json", "--skip-git-repo-check", "--sandbox",
                            confined ? "danger-full-access" : "workspace-write", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++) add_option(words, "-c", settings[i]);
    choose_codex_provider(start, words);
    add_option(words, "--model", start->harness->model);
    if (start->turn > 1) g_strv_builder_add_many(words, "resume", "--last", NULL);
    g_strv_builder_add(words, "-");
    return TRUE;
}

/* Ours go under any that the harness laid in the home. It is done before the first turn, so the
 * agent has had no chance to put a link there. */
static gboolean write_gemini_settings(const TmAgentStart *start, GError **error) {
    static const char defaults[] =
        "{\"security\":{\"auth\":{\"selectedType\":\"gemini-api-key\"}},"
        "\"privacy\":{\"usageStatisticsEnabled\":false},"
        "\"general\":{\"enableAutoUpdate\":false,\"enableAutoUpdateNotification\":false}}";
    g_autofree char *folder = g_build_filename(tm_sandbox_home(start->sandbox), ".gemini", NULL);
    g_autofree char *path = g_build_filename(folder, "settings.json", NULL);
    g_autoptr(TmArena) arena = tm_arena_new();
    TmJson *settings = tm_json_read(arena, tm_text(defaults));
    if (start->iterations_left)
        tm_json_add_integer(arena, tm_json_add(arena, settings, "model", TM_JSON_OBJECT),
                            "maxSessionTurns", start->iterations_left);
    g_autoptr(TmConfig) laid = NULL;
    if (access(path, F_OK) == 0 && !(laid = tm_config_load(path, error))) return FALSE;
    g_autoptr(GString) text = g_string_new(NULL);
    tm_json_write(text, laid ? tm_json_overlay(arena, settings, laid->root) : settings);
    g_mkdir_with_parents(folder, 0755);
    return g_file_set_contents_full(path, text->str, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0644,
                                    error);
}

static gboolean configure_gemini(const TmAgentStart *start, GStrvBuilder *words, GError **error) {
    if (tm_sandbox_is_confined(start->sandbox))
        tm_sandbox_set(start->sandbox, "GEMINI_SANDBOX", "false");
    g_strv_builder_add_many(words, "--output-format", "stream-json", "--skip-trust",
                            "--approval-mode", "yolo", NULL);
    add_option(words, "--model", start->harness->model);
    add_option(words, "--resume", start->turn > 1 ? "latest" : NULL);
    return start->turn > 1 || write_gemini_settings(start, error);
}

const char *const tm_agent_names[] = {"command", "claude-code", "codex", "gemini", NULL};

const TmAdapter tm_adapters[] = {
    {.program = "claude",
     .package = "@anthropic-ai/claude-code",
     .stream_format = "claude-stream",
     .url_variable = "ANTHROPIC_BASE_URL",
     .default_host = "api.anthropic.com:443",
     .configure = configure_claude},
    {.program = "codex",
     .package = "@openai/codex",
     .stream_format = "codex-stream",
     .log_format = "codex-session",
     .log_pattern = ".codex/sessions/*/*/*/rollout-*.jsonl",
     .iteration_mark = "\"type\":\"token_usage_record\"",
     .url_variable = "OPENAI_BASE_URL",
     .default_host = "api.openai.com:443",
     .configure = configure_codex},
    {.program = "gemini",
     .package = "@google/gemini-cli",
     .stream_format = "gemini-stream",
     .log_format = "gemini-session",
     .log_pattern = ".gemini/tmp/*/chats/session-*.jsonl",
     .url_variable = "GOOGLE_GEMINI_BASE_URL",
     .default_host = "generativelanguage.googleapis.com:443",
     .configure = configure_gemini},
};
