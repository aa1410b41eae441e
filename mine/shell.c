#include "mine/shell.h"

static gboolean is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

static gboolean ends_command(char c) {
    return c == '\n' || c == ';' || c == '|' || c == '&' || c == '(' || c == ')';
}

static gboolean looking_at(const TmShell *shell, const char *text) {
    return tm_text_starts(tm_text_of(shell->at, shell->end - shell->at), text);
}

static const char *after_quote(const char *at, const char *end) {
    char quote = *at++;
    for (; at < end && *at != quote; at++)
        if (*at == '\\' && quote != '\'' && at + 1 < end) at++;
    return at < end ? at + 1 : end;
}

static TmText read_word(TmShell *shell) {
    while (shell->at < shell->end && is_blank(*shell->at)) shell->at++;
    const char *start = shell->at, *at = start, *end = shell->end, *first_quote_end = NULL;
    for (guint depth = 0; at < end;) {
        if (*at == '\'' || *at == '"' || *at == '`') {
            const char *opening = at;
            at = after_quote(at, end);
            if (opening == start) first_quote_end = at;
        } else if (*at == '\\' && at + 1 < end) {
            at += 2;
        } else if (*at == '(' && (depth || (at > start && at[-1] == '$'))) {
            depth++, at++;
        } else if (depth) {
            depth -= *at++ == ')';
        } else if (is_blank(*at) || ends_command(*at) || *at == '<' || *at == '>') {
            break;
        } else {
            at++;
        }
    }
    shell->at = at;
    gboolean quoted = at == first_quote_end && at - start >= 2 && at[-1] == *start;
    return quoted ? tm_text_of(start + 1, at - start - 2) : tm_text_of(start, at - start);
}

/* The document starts on the next line, or after one that this line has opened already. */
static TmText read_document(TmShell *shell, TmText delimiter) {
    const char *start = shell->after_documents;
    if (!start) {
        start = memchr(shell->at, '\n', shell->end - shell->at);
        start = start ? start + 1 : shell->end;
    }
    TmText rest = tm_text_of(start, shell->end - start), line;
    const char *end = shell->end;
    while (tm_text_next_line(&rest, &line)) {
        TmText word = tm_text_trim(line);
        if (word.length != delimiter.length || memcmp(word.data, delimiter.data, word.length) != 0)
            continue;
        end = line.data;
        break;
    }
    shell->after_documents = shell->end - rest.length;
    return tm_text_of(start, end - start);
}

static void read_redirection(TmShell *shell, char descriptor, TmShellCommand *command) {
    gboolean document = looking_at(shell, "<<") && !looking_at(shell, "<<<");
    gboolean output = *shell->at != '<', appends = looking_at(shell, ">>"), copies = FALSE;
    for (shell->at++; shell->at < shell->end && *shell->at && strchr("<>&|-", *shell->at);)
        copies |= *shell->at++ == '&';
    TmText word = read_word(shell);
    if (document) command->document = read_document(shell, word);
    if (!output || copies || descriptor != '1') return;
    command->target = word;
    command->appends = appends;
}

gboolean tm_shell_next(TmShell *shell, TmShellCommand *command) {
    command->count = 0;
    command->target = command->document = tm_text(NULL);
    command->appends = FALSE;
    while (shell->at < shell->end) {
        char c = *shell->at;
        if (is_blank(c)) {
            shell->at++;
        } else if (c == '\\' && looking_at(shell, "\\\n")) {
            shell->at += 2;
        } else if (c == '#') {
            while (shell->at < shell->end && *shell->at != '\n') shell->at++;
        } else if (c == '<' || c == '>' || (c == '&' && looking_at(shell, "&>"))) {
            read_redirection(shell, '1', command);
        } else if (g_ascii_isdigit(c) && shell->at + 1 < shell->end && shell->at[1] == '>') {
            shell->at++;
            read_redirection(shell, c, command);
        } else if (ends_command(c)) {
            shell->at++;
            if (c == '\n' && shell->after_documents) {
                shell->at = MAX(shell->at, shell->after_documents);
                shell->after_documents = NULL;
            }
            if (command->count || command->target.length) return TRUE;
        } else {
            TmText word = read_word(shell);
            if (command->count < TM_SHELL_MOST_WORDS) command->words[command->count++] = word;
        }
    }
    return command->count || command->target.length;
}
