#include "mine/propose.h"

#include "base/error.h"
#include "base/time.h"
#include "base/yaml.h"
#include "mine/verification.h"

const char *const tm_filing_names[] = {"new", "updated", "unchanged", "edited"};

/* A proposal of the store, of the folder, or of both. */
typedef struct {
    TmProposal *proposal;
    GPtrArray *patterns; /* those of the catalog that it covers */
    const char *path;    /* its file in the folder, or NULL */
    gint64 hash;         /* of that file */
    gboolean filed;
} Known;

typedef struct {
    TmStore *store;
    TmCatalog *catalog;
    const char *folder;
    GPtrArray *proposals;
    GArray *known; /* of Known, parallel to `proposals` */
    TmProposed *proposed;
} Filer;

void tm_proposed_clear(TmProposed *proposed) {
    g_clear_pointer(&proposed->filed, g_array_unref);
    g_clear_pointer(&proposed->reopened, g_ptr_array_unref);
}

static void known_clear(void *known) {
    g_clear_pointer(&((Known *)known)->patterns, g_ptr_array_unref);
}

static gint64 hash_of(TmText bytes) {
    return (gint64)(tm_hash(bytes, 0) >> 1);
}

static Known *add_known(Filer *filer, TmProposal *proposal) {
    g_array_append_vals(filer->known, &(Known){.proposal = proposal}, 1);
    return &g_array_index(filer->known, Known, filer->known->len - 1);
}

/* A file that cannot be parsed still holds its id, by its name. */
static gboolean read_file(Filer *filer, const char *path, GError **error) {
    g_autofree char *bytes = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &bytes, &length, error)) return FALSE;
    g_autoptr(TmConfig) file = tm_config_load(path, NULL);
    TmArena *arena = filer->catalog->arena;
    TmProposal *found = tm_proposal_of_file(path, file ? file->root : NULL, arena);
    TmProposal *named = tm_proposal_of_file(path, NULL, arena);
    if (named->id && g_strcmp0(named->id, found->id) != 0 &&
        !tm_proposal_find(filer->proposals, named->id, NULL)) {
        g_ptr_array_add(filer->proposals, named);
        add_known(filer, named)->path = named->file;
    }
    if (!found->id) return TRUE;
    guint at = 0;
    if (!g_ptr_array_find(filer->proposals, tm_proposal_find(filer->proposals, found->id, NULL),
                          &at)) {
        at = filer->proposals->len;
        g_ptr_array_add(filer->proposals, found);
        add_known(filer, found);
    }
    Known *known = &g_array_index(filer->known, Known, at);
    known->path = found->file;
    known->hash = hash_of(tm_text_of(bytes, length));
    return TRUE;
}

static int by_name(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static gboolean read_folder(Filer *filer, GError **error) {
    if (!g_file_test(filer->folder, G_FILE_TEST_EXISTS)) return TRUE;
    g_autoptr(GDir) folder = g_dir_open(filer->folder, 0, error);
    if (!folder) return FALSE;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));)
        if (g_str_has_suffix(name, ".yaml") || g_str_has_suffix(name, ".yml"))
            g_ptr_array_add(paths, g_build_filename(filer->folder, name, NULL));
    g_ptr_array_sort(paths, by_name);
    for (guint i = 0; i < paths->len; i++)
        if (!read_file(filer, paths->pdata[i], error)) return FALSE;
    return TRUE;
}

static gboolean find_patterns_and_reopen(Filer *filer, Known *known, GError **error) {
    TmProposal *proposal = known->proposal;
    known->patterns = tm_proposal_patterns(filer->store, proposal, filer->catalog, error);
    if (!known->patterns) return FALSE;
    if (proposal->status != TM_CONFIRMED ||
        !tm_pattern_is_back(proposal, filer->catalog, known->patterns))
        return TRUE;
    g_ptr_array_add(filer->proposed->reopened, proposal);
    return tm_proposal_decide(filer->store, proposal, TM_REOPENED, error);
}

static gboolean is_open(const TmProposal *proposal) {
    return proposal->status == TM_PROPOSED || proposal->status == TM_REOPENED;
}

static gboolean covers(const Known *known, const TmMined *mined) {
    for (guint i = 0; mined->members && i < mined->members->len; i++)
        if (g_ptr_array_find(known->patterns, mined->members->pdata[i], NULL)) return TRUE;
    return g_ptr_array_find(known->patterns, mined, NULL);
}

/* The proposal that covers one of the draft's patterns; else an open one for its family. */
static Known *known_for(const Filer *filer, const TmDraft *draft) {
    Known *namesake = NULL;
    for (guint i = 0; i < filer->known->len; i++) {
        Known *known = &g_array_index(filer->known, Known, i);
        if (covers(known, draft->mined)) return known;
        if (!known->filed && !known->patterns->len && is_open(known->proposal) &&
            g_str_equal(known->proposal->slug, draft->slug))
            namesake = known;
    }
    return namesake;
}

static Known *add_new(Filer *filer, const TmDraft *draft) {
    TmArena *arena = filer->catalog->arena;
    TmProposal *proposal = tm_arena_new0(arena, TmProposal, 1);
    *proposal = (TmProposal){.id = tm_next_proposal_id(filer->proposals, arena),
                             .slug = draft->slug,
                             .created_ms = tm_time_now(),
                             .decided_ms = TM_UNKNOWN};
    for (guint i = 0; i < filer->proposals->len; i++)
        if (g_str_equal(((const TmProposal *)filer->proposals->pdata[i])->slug, draft->slug))
            proposal->slug = tm_arena_printf(arena, "%s-%s", draft->slug, draft->mined->id);
    g_ptr_array_add(filer->proposals, proposal);
    return add_known(filer, proposal);
}

static void take_draft(const Filer *filer, Known *known, const TmDraft *draft) {
    TmArena *arena = filer->catalog->arena;
    TmJson *body = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_string(arena, body, "proposalId", known->proposal->id);
    TM_JSON_EACH (field, draft->body)
        if (g_str_equal(field->key, "failurePattern"))
            tm_json_add_string(arena, body, field->key, known->proposal->slug);
        else
            tm_json_add_node(arena, body, field->key, field);
    known->proposal->body = body;
    known->proposal->pattern_id = draft->mined->id;
    known_clear(known);
    known->patterns = g_ptr_array_new();
    if (draft->mined->members)
        g_ptr_array_extend(known->patterns, draft->mined->members, NULL, NULL);
    else
        g_ptr_array_add(known->patterns, (void *)draft->mined);
}

static gboolean write_file(Filer *filer, Known *known, TmFiling *filing, GError **error) {
    TmProposal *proposal = known->proposal;
    g_autoptr(GString) yaml = g_string_new(NULL);
    tm_yaml_write(yaml, proposal->body);
    gint64 hash = hash_of(tm_text_in(yaml));
    if (known->path && hash == known->hash) {
        *filing = TM_FILED_UNCHANGED;
        return TRUE;
    }
    if (!known->path) {
        g_autofree char *name = g_strconcat(proposal->id, ".yaml", NULL);
        g_autofree char *path = g_build_filename(filer->folder, name, NULL);
        known->path = tm_arena_strdup(filer->catalog->arena, path);
        /* A person's file of that name can hold another id. */
        if (g_file_test(path, G_FILE_TEST_EXISTS)) return *filing = TM_FILED_EDITED, TRUE;
    }
    if (g_mkdir_with_parents(filer->folder, 0777) != 0) return tm_fail_errno(error, filer->folder);
    if (!g_file_set_contents_full(
            known->path, yaml->str, (gssize)yaml->len,
            G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, error))
        return FALSE;
    proposal->written = hash;
    proposal->file = known->path;
    return tm_proposal_save(filer->store, proposal, error);
}

static gboolean file_draft(Filer *filer, const TmDraft *draft, GError **error) {
    Known *known = known_for(filer, draft);
    if (known && known->filed) return TRUE;
    if (known &&
        (known->proposal->status == TM_REJECTED || known->proposal->status == TM_CONFIRMED)) {
        filer->proposed->settled++;
        return TRUE;
    }
    TmFiled filed = {.draft = draft, .filing = known ? TM_FILED_UPDATED : TM_FILED_NEW};
    if (!known) known = add_new(filer, draft);
    TmProposal *proposal = known->proposal;
    if (proposal->written == TM_UNKNOWN || (known->path && known->hash != proposal->written)) {
        filed.filing = TM_FILED_EDITED;
    } else {
        /* Once it is accepted, a prediction stands as it was made. */
        if (is_open(proposal)) take_draft(filer, known, draft);
        if (!write_file(filer, known, &filed.filing, error)) return FALSE;
    }
    known->filed = TRUE;
    filed.proposal = proposal;
    filed.file = known->path ? known->path : proposal->file;
    g_array_append_val(filer->proposed->filed, filed);
    return TRUE;
}

gboolean tm_propose(TmStore *store, TmCatalog *catalog, const GArray *drafts, const char *folder,
                    TmProposed *proposed, GError **error) {
    *proposed = (TmProposed){g_array_new(FALSE, FALSE, sizeof(TmFiled)), g_ptr_array_new(), 0};
    g_autoptr(GPtrArray) proposals = tm_proposals_load(store, catalog->arena, error);
    if (!proposals) return FALSE;
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(Known));
    g_array_set_clear_func(known, known_clear);
    Filer filer = {store, catalog, folder, proposals, known, proposed};
    for (guint i = 0; i < proposals->len; i++) add_known(&filer, proposals->pdata[i]);
    if (!read_folder(&filer, error)) return FALSE;
    for (guint i = 0; i < known->len; i++)
        if (!find_patterns_and_reopen(&filer, &g_array_index(known, Known, i), error)) return FALSE;
    for (guint i = 0; i < drafts->len; i++)
        if (!file_draft(&filer, &g_array_index(drafts, TmDraft, i), error)) return FALSE;
    return TRUE;
}
