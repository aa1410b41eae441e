#include "mine/action.h"

#include "base/json_parse.h"
#include "mine/script.h"

/* What agents call the parts of a request. */
static const char *const command_fields[] = {"command", "cmd", "keystrokes", "chars", NULL};
static const char *const path_fields[] = {"path",        "file_path",     "filePath",
                                          "file",        "filename",      "absolute_path",
                                          "target_file", "notebook_path", NULL};
static const char *const old_fields[] = {"old_string", "old_str", "old_text",
                                         "oldString",  "old",     NULL};
static const char *const new_fields[] = {"new_string", "new_str",    "new_text", "newString",
                                         "new",        "new_source", "text",     NULL};
static const char *const content_fields[] = {"content", "contents", "file_text", NULL};
static const char *const patch_fields[] = {"patch", "diff", "input", NULL};

static const TmJson *field(const TmJson *input, const char *const *names) {
    for (; *names; names++) {
        const TmJson *member = tm_json_member(input, *names);
        if (member) return member;
    }
    return NULL;
}

static TmText text_in(const TmJson *input, const char *const *names) {
    return tm_json_text(field(input, names), NULL);
}

/* Of ["bash", "-lc", SCRIPT] the script; of any other list its words. */
static TmText command_in_list(const TmJson *list, TmArena *arena) {
    TmText option = tm_json_text(list, "1");
    if (list->count == 3 && (tm_text_is(option, "-c") || tm_text_is(option, "-lc")) &&
        !tm_text_find(tm_json_text(list, "0"), "python"))
        return tm_json_text(list, "2");
    g_autoptr(GString) line = g_string_new(NULL);
    TM_JSON_EACH (element, list) {
        const char *word = tm_json_string(element, NULL);
        if (!word) continue;
        g_autofree char *quoted = strpbrk(word, " \n\"'<>|&;()") ? g_shell_quote(word) : NULL;
        g_string_append_printf(line, "%s%s", line->len ? " " : "", quoted ? quoted : word);
    }
    return tm_text_of(tm_arena_copy(arena, line->str, line->len), line->len);
}

TmText tm_request_command(const TmJson *request, TmArena *arena) {
    const TmJson *input = tm_json_member(request, "input");
    const TmJson *command =
        tm_json_is(input, TM_JSON_OBJECT) ? field(input, command_fields) : input;
    if (!command && tm_json_is(input, TM_JSON_OBJECT) && input->count == 1)
        command = tm_json_member(input, "input"); /* a tool that takes free text */
    return tm_json_is(command, TM_JSON_ARRAY) ? command_in_list(command, arena)
                                              : tm_json_text(command, NULL);
}

const char *tm_request_in_words(const TmJson *request, TmArena *arena) {
    const TmJson *input = tm_json_member(request, "input");
    const char *tool = tm_json_string(request, "tool");
    TmText command = tm_text_trim(tm_request_command(request, arena));
    const char *path = tm_json_string(field(input, path_fields), NULL);
    if (command.length && path)
        return tm_arena_printf(arena, "%.*s %s", (int)command.length, command.data, path);
    if (command.length) return tm_arena_copy(arena, command.data, command.length);
    const char *aim = path ? path : tm_json_as_string(arena, input, NULL);
    return tm_arena_printf(arena, "%s%s%s", tool ? tool : "call", aim ? " " : "", aim ? aim : "");
}

static void add_change(TmEdits *edits, TmText path, const TmJson *change) {
    TmText before = text_in(change, old_fields), content = text_in(change, content_fields);
    if (tm_json_equals(change, "command", "undo_edit"))
        tm_edits_add(edits, TM_EDIT_REVERT, path, before, content);
    else if (tm_json_equals(change, "kind", "delete"))
        tm_edits_add(edits, TM_EDIT_REMOVE, path, before, content);
    else if ((content.data && !before.data) || tm_json_equals(change, "kind", "add"))
        tm_edits_add(edits, TM_EDIT_WRITE, path, before, content);
    else
        tm_edits_add(edits, TM_EDIT_CHANGE, path, before, text_in(change, new_fields));
}

static void read_edit_tool(const TmJson *input, TmEdits *edits) {
    TmText path = text_in(input, path_fields);
    if (!path.data) {
        TmText patch = tm_json_text(input, NULL);
        if (!patch.data) patch = text_in(input, patch_fields);
        tm_edits_add_patch(edits, patch.data ? patch : text_in(input, command_fields));
        TM_JSON_EACH (change, tm_json_member(input, "changes"))
            add_change(edits, change->key ? tm_json_key(change) : text_in(change, path_fields),
                       change);
    }
    TM_JSON_EACH (change, tm_json_member(input, "edits")) add_change(edits, path, change);
    if (!edits->first) add_change(edits, path, input);
}

/* Codex's `exec` takes JavaScript that calls its other tools. Their commands and patches are read
 * from its string literals. Returns whether it is such a program. */
static gboolean read_tool_program(TmText code, TmAction *action, TmEdits *edits) {
    if (!tm_text_find(code, "await tools.")) return FALSE;
    const char *end = code.data + code.length;
    for (const char *at = code.data; (at = memchr(at, '"', end - at));) {
        const char *start = at++;
        while (at < end && *at != '"') at += *at == '\\' && at + 1 < end ? 2 : 1;
        if (at++ == end) break;
        TmText before = tm_text_tail(tm_text_of(code.data, start - code.data), strlen("cmd\": "));
        TmText literal = tm_text_of(start, at - start);
        gboolean is_patch = tm_text_starts(literal, "\"*** Begin Patch");
        if (!is_patch && !(tm_text_find(before, "cmd") && tm_text_find(before, ":"))) continue;
        TmText value = tm_json_text(tm_json_read(edits->arena, literal), NULL);
        if (is_patch)
            tm_read_patch(value, action, edits);
        else if (value.length)
            tm_read_script(value, action, edits);
    }
    return TRUE;
}

static gboolean views(TmText command) {
    return tm_text_starts(command, "view") || tm_text_find(tm_text_head(command, 40), " view ");
}

static void read_request(const TmJson *request, guint roles, TmAction *action, TmEdits *edits) {
    const TmJson *input = tm_json_member(request, "input");
    if (roles & TM_ROLE_EDITOR)
        roles = views(tm_request_command(request, edits->arena)) ? TM_ROLE_READ : TM_ROLE_EDIT;
    if (roles & TM_ROLE_INTERPRETER) {
        tm_read_code(tm_json_text(input, tm_json_member(input, "code") ? "code" : NULL), action,
                     edits);
    } else if (roles & TM_ROLE_SHELL || (!roles && field(input, command_fields))) {
        TmText script = tm_text_trim(tm_request_command(request, edits->arena));
        action->only_shows = script.length > 0;
        if (script.length && !read_tool_program(script, action, edits))
            tm_read_script(script, action, edits);
        else if (!script.length && field(input, command_fields))
            action->roles = TM_ROLE_WAIT; /* no keys are typed: it looks at the screen again */
    } else if (roles & (TM_ROLE_EDIT | TM_ROLE_REMOVE)) {
        if (roles & TM_ROLE_EDIT)
            read_edit_tool(input, edits);
        else
            tm_edits_add(edits, TM_EDIT_REMOVE, text_in(input, path_fields), tm_text(NULL),
                         tm_text(NULL));
        action->roles = TM_ROLE_EDIT;
        action->only_shows = TRUE;
    } else {
        action->roles = roles;
        action->only_shows = (roles & (TM_ROLE_READ | TM_ROLE_SEARCH | TM_ROLE_FINISH)) != 0;
    }
}

TmAction *tm_action_of(const TmLexicon *lexicon, const TmJson *request, TmArena *arena) {
    TmAction *action = tm_arena_new0(arena, TmAction, 1);
    TmEdits edits = {.lexicon = lexicon, .arena = arena};
    TmText tool = tm_json_text(tm_json_member(request, "tool"), NULL);
    read_request(request, tm_tool_roles(lexicon, tool), action, &edits);
    if (!action->name[0]) tm_action_set_name(action, tool, tm_text(NULL));
    action->edits = edits.first;
    return action;
}
