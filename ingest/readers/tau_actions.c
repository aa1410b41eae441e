#include "ingest/readers/tau_actions.h"

enum { MOST_ACTIONS = 1000 }; /* they are compared in pairs; real tasks have a dozen */

static gboolean changes_data(const char *tool) {
    static const char *const readers[] = {"get_",      "find_", "list_",          "search_",
                                          "check_",    "can_",  "run_speed_test", "transfer_to_",
                                          "calculate", "think", "respond"};
    for (gsize i = 0; i < G_N_ELEMENTS(readers); i++)
        if (g_str_has_prefix(tool, readers[i])) return FALSE;
    return TRUE;
}

static void note(TmArena *arena, TmJson *list, const char *tool, const TmJson *arguments) {
    if (!tool || !changes_data(tool) || list->count >= MOST_ACTIONS) return;
    if (tm_json_is(arguments, TM_JSON_STRING))
        arguments = tm_json_read(arena, arguments->as.string);
    if (!tm_json_is(arguments, TM_JSON_OBJECT)) arguments = tm_json_new(arena, TM_JSON_OBJECT);
    list->type = TM_JSON_ARRAY;
    tm_json_add_node(arena, list, tool, arguments);
}

void tm_tau_expect(TmTauActions *actions, const char *tool, const TmJson *arguments) {
    note(actions->arena, &actions->expected, tool, arguments);
}

void tm_tau_note_result(TmTauActions *actions, const TmJson *calls, const TmToolResult *result) {
    if (result->is_error) return;
    TM_JSON_EACH (call, calls) {
        if (calls->count > 1 && g_strcmp0(tm_json_string(call, "id"), result->call_id)) continue;
        note(actions->arena, &actions->made,
             tm_json_string(tm_json_any(call, "function.name", "name"), NULL),
             tm_json_any(call, "function.arguments", "arguments"));
        return;
    }
}

/* An action that is accounted for loses its key. */
static void settle(const TmJson *action) {
    ((TmJson *)action)->key = NULL;
}

static const TmJson *take_made(TmTauActions *actions, const TmJson *expected, gboolean exactly) {
    TM_JSON_EACH (made, &actions->made) {
        if (g_strcmp0(made->key, expected->key) != 0) continue;
        if (exactly && tm_json_hash(made) != tm_json_hash(expected)) continue;
        settle(made);
        return made;
    }
    return NULL;
}

static void append_value(GString *out, const char *label, const TmJson *value) {
    g_string_append_printf(out, "  %s: ", label);
    if (value)
        tm_json_write(out, value);
    else
        g_string_append(out, "nothing");
    g_string_append_c(out, '\n');
}

static void append_other_arguments(const TmJson *expected, const TmJson *made, GString *out) {
    g_string_append_printf(out, "Wrong arguments in the call of %s\n", expected->key);
    TM_JSON_EACH (argument, expected) {
        const TmJson *given = tm_json_member(made, argument->key);
        if (tm_json_hash(given) == tm_json_hash(argument)) continue;
        g_string_append_printf(out, "  argument %s\n", argument->key);
        append_value(out, "  wanted", argument);
        append_value(out, "  given", given);
    }
}

void tm_tau_explain(TmTauActions *actions, gboolean extra_ones_matter, GString *out) {
    TM_JSON_EACH (expected, &actions->expected)
        if (take_made(actions, expected, TRUE)) settle(expected);
    TM_JSON_EACH (expected, &actions->expected) {
        if (!expected->key) continue;
        const TmJson *made = take_made(actions, expected, FALSE);
        if (made) {
            append_other_arguments(expected, made, out);
            continue;
        }
        g_string_append_printf(out, "Missing call of %s\n", expected->key);
        append_value(out, "wanted", expected);
    }
    TM_JSON_EACH (made, extra_ones_matter ? &actions->made : NULL) {
        if (!made->key) continue;
        g_string_append_printf(out, "Unwanted call of %s\n", made->key);
        append_value(out, "given", made);
    }
}

void tm_tau_explain_output(const char *output, GString *out) {
    g_string_append_printf(out, "Missing information in the replies to the user\n  wanted: %s\n",
                           output ? output : "");
}
