#include "mine/script.h"

#include "mine/shell.h"

enum { MOST_NESTED_SHELLS = 3, WORDS_THAT_NAME_A_TEST = 4 };
enum { CHECKS = TM_ROLE_TEST | TM_ROLE_RUN, SHOWS = TM_ROLE_READ | TM_ROLE_SEARCH };

static const TmText NO_TEXT = {NULL, 0};

/* A simple command, from its real program on. */
typedef struct {
    const TmShellCommand *command;
    TmText program, subcommand;
    guint next; /* the first word after those */
    guint roles;
    gboolean listed_whole; /* with its subcommand, which leaves nothing to guess */
    gboolean is_script;    /* a file of the project, whose name means nothing in another */
} Call;

typedef struct {
    TmAction *action;
    TmEdits *edits;
    int named_by; /* the weight of the command that gave the name */
    guint depth;
} Reader;

static void read_script(Reader *reader, TmText script);

void tm_action_set_name(TmAction *action, TmText first, TmText second) {
    gsize length = 0;
    const TmText parts[] = {first, tm_text(second.length ? " " : ""), second};
    for (gsize part = 0; part < G_N_ELEMENTS(parts); part++)
        for (gsize i = 0; i < parts[part].length && length + 1 < sizeof action->name; i++) {
            char c = parts[part].data[i];
            action->name[length++] = g_ascii_isprint(c) ? c : '?';
        }
    action->name[length] = '\0';
}

static TmText base_name(TmText path) {
    const char *slash = path.length ? memrchr(path.data, '/', path.length) : NULL;
    return slash ? tm_text_of(slash + 1, path.data + path.length - slash - 1) : path;
}

static gboolean is_option(TmText word) {
    return word.length && word.data[0] == '-';
}

/* Options, settings and amounts may stand between a wrapper and its command. */
static gboolean precedes_program(TmText word) {
    return !word.length || is_option(word) || g_ascii_isdigit(word.data[0]) ||
           memchr(word.data, '=', word.length);
}

static gboolean has_word(const Call *call, const char *word) {
    for (guint i = call->next; i < call->command->count; i++)
        if (tm_text_is(call->command->words[i], word)) return TRUE;
    return FALSE;
}

/* The place of the first word from `at` that is no option, and no value of -C or the like. */
static guint first_operand(const TmShellCommand *command, guint at) {
    for (; at < command->count && is_option(command->words[at]); at++)
        at += tm_text_is(command->words[at], "-C") || tm_text_is(command->words[at], "--prefix");
    return at;
}

static void find_subcommand(const TmLexicon *lexicon, Call *call) {
    const TmShellCommand *command = call->command;
    guint at = first_operand(command, call->next);
    if (at >= command->count) return;
    call->subcommand = command->words[at];
    call->next = at + 1;
    guint roles = tm_program_roles(lexicon, call->program, call->subcommand);
    /* A package manager's `run NAME` stands for NAME. */
    if (!roles && tm_text_is(call->subcommand, "run") && at + 1 < command->count)
        roles = tm_program_roles(lexicon, call->program, command->words[at + 1]);
    call->listed_whole = roles != 0;
    call->roles = roles ? roles : call->roles & ~TM_ROLE_HAS_SUBCOMMANDS;
}

static Call find_program(const TmLexicon *lexicon, const TmShellCommand *command) {
    Call call = {.command = command, .roles = TM_ROLE_QUIET};
    for (guint at = 0; at < command->count; at = call.next) {
        call = (Call){.command = command, .next = at + 1, .roles = TM_ROLE_QUIET};
        if (precedes_program(command->words[at])) continue;
        call.program = base_name(command->words[at]);
        call.roles = tm_program_roles(lexicon, call.program, NO_TEXT);
        call.is_script = !call.roles && call.program.length < command->words[at].length;
        if (call.roles & TM_ROLE_HAS_SUBCOMMANDS) find_subcommand(lexicon, &call);
        gboolean runs_module = call.roles & TM_ROLE_INTERPRETER && call.next < command->count &&
                               tm_text_is(command->words[call.next], "-m");
        if (!runs_module && !(call.roles & TM_ROLE_WRAPPER)) break;
        call.roles = TM_ROLE_QUIET;
    }
    return call;
}

static gboolean names_a_test(const TmLexicon *lexicon, const Call *call) {
    if (tm_says(lexicon, TM_TEST_WORD, call->subcommand) ||
        (!call->roles && tm_says(lexicon, TM_TEST_WORD, call->program)))
        return TRUE;
    guint end = MIN(call->command->count, call->next + WORDS_THAT_NAME_A_TEST);
    for (guint i = call->next; i < end; i++) {
        TmText word = call->command->words[i];
        /* A file counts only as an interpreter's script: a linter is also given test files. */
        gboolean script = call->roles & (TM_ROLE_INTERPRETER | TM_ROLE_SHELL) &&
                          i == first_operand(call->command, call->next);
        gboolean target = !memchr(word.data, '.', word.length) &&
                          !memchr(word.data, '/', word.length) &&
                          (!is_option(word) || tm_text_is(word, "--test"));
        if ((script || target) && tm_says(lexicon, TM_TEST_WORD, base_name(word))) return TRUE;
    }
    return FALSE;
}

static gboolean runs_loose_script(const Call *call) {
    guint at = first_operand(call->command, call->next);
    if (!(call->roles & TM_ROLE_INTERPRETER) || at >= call->command->count) return FALSE;
    TmText script = call->command->words[at];
    return (tm_text_starts(script, "/tmp/") || !memchr(script.data, '/', script.length)) &&
           !tm_text_starts(script, "run") && at + 1 == call->command->count;
}

/* What was checked before an edit says nothing of the code after it. */
static void note_edit(Reader *reader, const TmEdit *edit) {
    if (!edit || edit->scratch) return;
    reader->action->roles = (reader->action->roles & ~CHECKS) | TM_ROLE_EDIT;
}

static void add_edit(Reader *reader, TmEditKind kind, TmText path, TmText after) {
    if (!tm_text_starts(path, "/dev/"))
        note_edit(reader, tm_edits_add(reader->edits, kind, path, NO_TEXT, after));
}

static void edit_operands(Reader *reader, const Call *call, TmEditKind kind, TmText after) {
    for (guint i = call->next; i < call->command->count; i++)
        if (!is_option(call->command->words[i]))
            add_edit(reader, kind, call->command->words[i], after);
}

static gboolean edits_in_place(const Call *call) {
    if (!tm_text_is(call->program, "sed") && !tm_text_is(call->program, "perl")) return FALSE;
    for (guint i = call->next; i < call->command->count; i++) {
        TmText word = call->command->words[i];
        if (tm_text_starts(word, "--in-place") ||
            (is_option(word) && !tm_text_starts(word, "--") &&
             memchr(word.data, 'i', MIN(word.length, strlen("-0pi")))))
            return TRUE;
    }
    return FALSE;
}

/* Of s/old/new/ both texts are known, of /old/d the first, and any other script adds its text. */
static void split_sed_script(TmText script, TmText *before, TmText *after) {
    *before = NO_TEXT;
    *after = script;
    if (script.length < 4) return;
    const char *end = script.data + script.length, *start = script.data + 2;
    if (script.data[0] == '/' && end[-1] == 'd' && end[-2] == '/') {
        *before = tm_text_of(script.data + 1, script.length - 3);
        *after = tm_text("");
    } else if (script.data[0] == 's' && g_ascii_ispunct(script.data[1])) {
        const char *middle = memchr(start, script.data[1], end - start);
        const char *last = memrchr(start, script.data[1], end - start);
        if (middle == last) return;
        *before = tm_text_of(start, middle - start);
        *after = tm_text_of(middle + 1, last - middle - 1);
    }
}

static void edit_in_place(Reader *reader, const Call *call) {
    const TmShellCommand *command = call->command;
    guint at = call->next;
    while (at + 1 < command->count && (is_option(command->words[at]) || !command->words[at].length))
        at++;
    TmText before, after;
    split_sed_script(command->words[at], &before, &after);
    note_edit(reader, tm_edits_add(reader->edits, TM_EDIT_CHANGE,
                                   command->words[command->count - 1], before, after));
}

void tm_read_patch(TmText patch, TmAction *action, TmEdits *edits) {
    Reader reader = {.action = action, .edits = edits};
    const TmEdit *last = edits->last;
    tm_edits_add_patch(edits, patch);
    if (edits->last == last) add_edit(&reader, TM_EDIT_CHANGE, NO_TEXT, NO_TEXT);
    for (const TmEdit *edit = last ? last->next : edits->first; edit; edit = edit->next)
        note_edit(&reader, edit);
}

/* `git checkout NAME` changes branch, unless NAME looks like a file. */
static void revert_files(Reader *reader, const Call *call) {
    for (guint i = call->next; i < call->command->count; i++) {
        TmText word = call->command->words[i], name = base_name(word);
        if (!is_option(word) && memchr(name.data, '.', name.length))
            add_edit(reader, TM_EDIT_REVERT, word, NO_TEXT);
    }
}

/* Returns whether the command is one that changes files. */
static gboolean read_edits(Reader *reader, const Call *call) {
    const TmShellCommand *command = call->command;
    if (edits_in_place(call))
        edit_in_place(reader, call);
    else if (call->roles & TM_ROLE_PATCH)
        tm_read_patch(command->document.data ? command->document
                                             : command->words[command->count - 1],
                      reader->action, reader->edits);
    else if (call->roles & TM_ROLE_REMOVE)
        edit_operands(reader, call, TM_EDIT_REMOVE, NO_TEXT);
    else if (call->roles & TM_ROLE_REVERT)
        revert_files(reader, call);
    else if (tm_text_is(call->program, "git") && has_word(call, "--hard"))
        add_edit(reader, TM_EDIT_REVERT, tm_text("."), NO_TEXT);
    else if (call->roles & TM_ROLE_EDIT)
        add_edit(reader, TM_EDIT_WRITE, command->words[command->count - 1], NO_TEXT);
    else if (tm_text_is(call->program, "tee") && command->document.data)
        edit_operands(reader, call, has_word(call, "-a") ? TM_EDIT_CHANGE : TM_EDIT_WRITE,
                      command->document);
    else
        return FALSE;
    return TRUE;
}

void tm_read_code(TmText code, TmAction *action, TmEdits *edits) {
    action->only_shows = FALSE;
    if (tm_says(edits->lexicon, TM_WRITES_FILE, code))
        add_edit(&(Reader){.action = action, .edits = edits}, TM_EDIT_CHANGE, NO_TEXT, NO_TEXT);
    else
        action->roles |= TM_ROLE_RUN;
}

/* The code after -c, -lc or -e, else the here-document. */
static TmText inline_code(const Call *call) {
    const TmShellCommand *command = call->command;
    for (guint i = call->next; i + 1 < command->count && is_option(command->words[i]); i++) {
        TmText option = command->words[i];
        char letter = option.data[option.length - 1];
        if (option.length <= 3 &&
            (letter == 'c' || (letter == 'e' && call->roles & TM_ROLE_INTERPRETER)))
            return command->words[i + 1];
    }
    return command->document;
}

static void offer_name(Reader *reader, const Call *call, guint roles) {
    int weight = roles & TM_ROLE_QUIET ? 1 : roles & (SHOWS | TM_ROLE_WAIT) ? 2 : 3;
    if (weight <= reader->named_by || !call->program.length) return;
    reader->named_by = weight;
    tm_action_set_name(reader->action, call->is_script ? tm_text("script") : call->program,
                       call->subcommand);
}

static guint roles_of(Reader *reader, const Call *call) {
    guint roles = call->roles & ~TM_ROLE_HAS_SUBCOMMANDS;
    if (read_edits(reader, call)) return 0;
    if (roles & (TM_ROLE_INTERPRETER | TM_ROLE_SHELL) && inline_code(call).data) {
        tm_read_code(inline_code(call), reader->action, reader->edits);
        return 0;
    }
    if (call->listed_whole || roles & ~(TM_ROLE_BUILD | TM_ROLE_INTERPRETER | TM_ROLE_SHELL))
        return roles;
    if (names_a_test(reader->edits->lexicon, call)) {
        reader->action->ad_hoc = runs_loose_script(call);
        return TM_ROLE_TEST;
    }
    return roles & TM_ROLE_BUILD ? TM_ROLE_BUILD : TM_ROLE_RUN;
}

/* Some agents type their tools as commands, with the text to insert on the lines that follow. */
static gboolean read_tool_command(Reader *reader, const Call *call) {
    guint roles = call->roles ? 0 : tm_tool_roles(reader->edits->lexicon, call->program);
    if (roles & TM_ROLE_EDITOR) roles = has_word(call, "view") ? TM_ROLE_READ : TM_ROLE_EDIT;
    roles &= SHOWS | TM_ROLE_EDIT | TM_ROLE_FINISH;
    if (!roles) return FALSE;
    if (roles & TM_ROLE_EDIT) add_edit(reader, TM_EDIT_CHANGE, NO_TEXT, NO_TEXT);
    reader->action->roles |= roles;
    offer_name(reader, call, roles);
    return TRUE;
}

static void read_call(Reader *reader, const Call *call) {
    const TmShellCommand *command = call->command;
    TmAction *action = reader->action;
    if (call->roles & TM_ROLE_SHELL && inline_code(call).data &&
        reader->depth < MOST_NESTED_SHELLS) {
        reader->depth++;
        read_script(reader, inline_code(call));
        reader->depth--;
        return;
    }
    guint roles = roles_of(reader, call);
    offer_name(reader, call, roles);
    if (!(roles & (SHOWS | TM_ROLE_QUIET | TM_ROLE_WAIT))) action->only_shows = FALSE;
    action->roles &= ~(TM_ROLE_ANSWERS | TM_ROLE_COMPARES);
    /* What another program prints into a file is its log, not the agent's work. */
    if (command->target.length && roles & (TM_ROLE_READ | TM_ROLE_QUIET)) {
        TmText text = command->document;
        if (!text.data && command->count) text = command->words[command->count - 1];
        add_edit(reader, command->appends ? TM_EDIT_CHANGE : TM_EDIT_WRITE, command->target, text);
        roles &= ~TM_ROLE_READ;
    }
    action->roles |= roles & ((TM_ROLE_QUIET - 1) | TM_ROLE_RUN);
}

static void read_script(Reader *reader, TmText script) {
    TmShell shell = tm_shell(script);
    for (TmShellCommand command; tm_shell_next(&shell, &command);) {
        Call call = find_program(reader->edits->lexicon, &command);
        if (!reader->named_by && read_tool_command(reader, &call)) return;
        read_call(reader, &call);
    }
}

void tm_read_script(TmText script, TmAction *action, TmEdits *edits) {
    read_script(&(Reader){.action = action, .edits = edits}, script);
}
