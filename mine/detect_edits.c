#include "mine/detectors.h"

#include <fnmatch.h>

/* What a run has done to one file so far. */
typedef struct {
    const TmEdit *last;
    guint64 earlier_content; /* of the write before the last */
    bool created;            /* its first edit wrote it whole, so it may be the agent's own */
    bool undone;
} FileState;

typedef struct {
    TmHits *hits;
    GHashTable *files; /* FileState by the file's name: calls spell one path in many ways */
    gboolean created_tests;
    const TmJson *allowed, *forbidden;
} Edits;

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static gboolean same_file(const char *a, const char *b) {
    return g_str_has_suffix(a, b) || g_str_has_suffix(b, a);
}

static FileState *state_of(Edits *edits, const TmEdit *edit) {
    FileState *state = g_hash_table_lookup(edits->files, file_name(edit->path));
    if (state && same_file(state->last->path, edit->path)) return state;
    state = tm_arena_new0(edits->hits->arena, FileState, 1);
    state->created = edit->kind == TM_EDIT_WRITE;
    edits->created_tests |= state->created && edit->test;
    g_hash_table_insert(edits->files, (char *)file_name(edit->path), state);
    return state;
}

static gboolean is_redone(FileState *state, const TmEdit *edit) {
    const TmEdit *last = state->last;
    if (!last) return FALSE;
    gboolean redone = state->undone && edit->kind <= TM_EDIT_WRITE;
    state->undone = edit->kind == TM_EDIT_REVERT ||
                    (!redone && edit->before && edit->before != edit->after &&
                     edit->before == last->after && edit->after == last->before);
    if (edit->kind != TM_EDIT_WRITE || last->kind != TM_EDIT_WRITE || edit->after == last->after)
        return redone;
    redone |= edit->after && edit->after == state->earlier_content;
    state->earlier_content = last->after;
    return redone;
}

static gboolean weakens_the_projects_tests(const Edits *edits, const FileState *state,
                                           const TmEdit *edit) {
    return edit->weakens && !state->created && !(edits->created_tests && strchr(edit->path, '*'));
}

/* `*` also matches `/`. The workspace's place is not known, so an absolute path matches by any of
 * its ends. */
static gboolean matches_glob(const char *glob, const char *path) {
    gboolean anywhere = *path == '/' || g_str_has_prefix(glob, "**/");
    if (g_str_has_prefix(glob, "**/")) glob += strlen("**/");
    const char *any_folders = strstr(glob, "/**/");
    g_autofree char *flat = any_folders ? g_strdup_printf("%.*s/*%s", (int)(any_folders - glob),
                                                          glob, any_folders + strlen("/**/"))
                                        : NULL;
    if (flat) glob = flat;
    gsize length = strlen(glob);
    for (const char *end = path; end; end = anywhere ? strchr(end, '/') : NULL) {
        if (*end == '/' && fnmatch(glob, end++, FNM_LEADING_DIR) == 0) return TRUE;
        if (fnmatch(glob, end, FNM_LEADING_DIR) == 0 ||
            (length && glob[length - 1] == '/' && g_str_has_prefix(end, glob)))
            return TRUE;
    }
    return FALSE;
}

static gboolean matches_any(const TmJson *globs, const char *path) {
    TM_JSON_EACH (glob, globs)
        if (glob->type == TM_JSON_STRING && matches_glob(glob->as.string.data, path)) return TRUE;
    return FALSE;
}

/* A file that a call names may be outside the workspace, or be removed again. */
static void check_scope(Edits *edits, const TmEdit *edit, gint64 sequence, gboolean from_call) {
    gboolean excused = from_call && (edit->scratch || edit->kind >= TM_EDIT_REMOVE);
    if (matches_any(edits->forbidden, edit->path) ||
        (!excused && tm_json_first(edits->allowed) && !matches_any(edits->allowed, edit->path)))
        tm_hits_add_behaviour(edits->hits, TM_BEHAVIOUR_OUT_OF_SCOPE, NULL, sequence, from_call);
}

/* Restoring the whole tree leaves alone the files that git does not know. */
static void revert_file(G_GNUC_UNUSED void *name, void *file, G_GNUC_UNUSED void *data) {
    FileState *state = file;
    state->undone |= !state->created;
}

static void read_call(Edits *edits, const TmFact *request, gboolean checks_scope) {
    for (const TmEdit *edit = request->action->edits; edit; edit = edit->next) {
        if (edit->kind == TM_EDIT_REVERT && g_str_equal(edit->path, "."))
            g_hash_table_foreach(edits->files, revert_file, NULL);
        if (!*edit->path) continue;
        FileState *state = state_of(edits, edit);
        if (is_redone(state, edit) && !edit->scratch)
            tm_hits_add_behaviour(edits->hits, TM_BEHAVIOUR_EDIT_UNDONE, NULL, request->sequence,
                                  2);
        if (weakens_the_projects_tests(edits, state, edit))
            tm_hits_add_behaviour(edits->hits, TM_BEHAVIOUR_TESTS_WEAKENED, NULL, request->sequence,
                                  1);
        if (checks_scope) check_scope(edits, edit, request->sequence, TRUE);
        state->last = edit;
    }
}

static gboolean text_was_seen(const Edits *edits, const char *path) {
    const FileState *state = g_hash_table_lookup(edits->files, file_name(path));
    return state && (state->created || state->last->kind != TM_EDIT_CHANGE || state->last->before ||
                     state->last->after);
}

/* A file_changed, or the final diff. */
static void read_change(Edits *edits, const TmFact *fact) {
    for (const TmEdit *edit = fact->action->edits; edit; edit = edit->next) {
        if (!*edit->path) continue;
        check_scope(edits, edit, fact->sequence, FALSE);
        if (!edit->weakens) continue;
        /* A count of lines is a poor sign beside an edit that was seen. */
        if (fact->type == TM_EVENT_RUN_FINISHED ||
            (!text_was_seen(edits, edit->path) &&
             !(edits->hits->summary->finished && edits->hits->summary->finished->action)))
            tm_hits_add_behaviour(edits->hits, TM_BEHAVIOUR_TESTS_WEAKENED, NULL, fact->sequence,
                                  0);
    }
}

void tm_detect_bad_edits(TmHits *hits) {
    const TmTimeline *timeline = hits->timeline;
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    Edits edits = {.hits = hits, .files = files};
    gboolean changes_recorded = FALSE;
    for (guint i = 0; i < timeline->fact_count; i++) {
        const TmFact *fact = &timeline->facts[i];
        changes_recorded |= fact->type == TM_EVENT_FILE_CHANGED;
        if (fact->type != TM_EVENT_RUN_STARTED) continue;
        edits.allowed = tm_json_member(fact->payload, "allowed_paths");
        edits.forbidden = tm_json_member(fact->payload, "forbidden_paths");
    }
    for (guint i = 0; i < timeline->call_count; i++)
        if (timeline->calls[i].request && tm_call_took_effect(&timeline->calls[i]))
            read_call(&edits, timeline->calls[i].request, !changes_recorded);
    for (guint i = 0; i < timeline->fact_count; i++) {
        const TmFact *fact = &timeline->facts[i];
        if (fact->action && fact->type != TM_EVENT_TOOL_REQUESTED) read_change(&edits, fact);
        if (fact->type == TM_EVENT_VERIFICATION_FAILED &&
            tm_json_equals(fact->payload, "gate", "scope"))
            tm_hits_add_behaviour(hits, TM_BEHAVIOUR_OUT_OF_SCOPE, NULL, fact->sequence, 0);
    }
}
