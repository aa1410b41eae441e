#include "mine/proposal.h"

#include "base/error.h"
#include "base/time.h"

enum { SLUG_MOST_BYTES = 60, MOST_NUMBER = 999999999 };

const char *const tm_status_names[] = {"proposed", "accepted",  "rejected", "confirmed",
                                       "refuted",  "undecided", "reopened", NULL};

const char *tm_slug(TmArena *arena, const char *title) {
    g_auto(GStrv) words = g_str_tokenize_and_fold(title, NULL, NULL);
    g_autoptr(GString) slug = g_string_new(NULL);
    for (char **word = words; *word && slug->len + strlen(*word) < SLUG_MOST_BYTES; word++)
        if (g_str_is_ascii(*word))
            g_string_append_printf(slug, "%s%s", slug->len ? "-" : "", *word);
    return tm_arena_strdup(arena, slug->str);
}

GPtrArray *tm_proposals_load(TmStore *store, TmArena *arena, GError **error) {
    g_autoptr(GPtrArray) proposals = g_ptr_array_new();
    g_autoptr(TmQuery) query = tm_query(store, "proposal/all");
    while (tm_query_next(query)) {
        TmProposal *proposal = tm_arena_new0(arena, TmProposal, 1);
        *proposal = (TmProposal){.id = tm_arena_strdup(arena, tm_column_string(query, 0)),
                                 .pattern_id = tm_arena_strdup(arena, tm_column_string(query, 1)),
                                 .slug = tm_arena_strdup(arena, tm_column_string(query, 3)),
                                 .body = tm_column_json(query, 4, arena),
                                 .file = tm_arena_strdup(arena, tm_column_string(query, 5)),
                                 .written = tm_column_integer(query, 6),
                                 .created_ms = tm_column_integer(query, 7),
                                 .decided_ms = tm_column_integer(query, 8),
                                 .note = tm_arena_strdup(arena, tm_column_string(query, 9)),
                                 .verification = tm_column_json(query, 10, arena)};
        for (TmStatus status = 0; status < TM_STATUSES; status++)
            if (tm_text_is(tm_column_text(query, 2), tm_status_names[status]))
                proposal->status = status;
        g_ptr_array_add(proposals, proposal);
    }
    return tm_query_finish(query, error) ? g_steal_pointer(&proposals) : NULL;
}

gboolean tm_proposal_save(TmStore *store, const TmProposal *proposal, GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, "proposal/save");
    tm_bind_string(query, ":id", proposal->id);
    tm_bind_string(query, ":pattern_id", proposal->pattern_id);
    tm_bind_string(query, ":status", tm_status_names[proposal->status]);
    tm_bind_string(query, ":slug", proposal->slug);
    tm_bind_json(query, ":body", proposal->body);
    tm_bind_string(query, ":file", proposal->file);
    tm_bind_integer(query, ":written", proposal->written);
    tm_bind_integer(query, ":created_ms", proposal->created_ms);
    tm_bind_integer(query, ":decided_ms", proposal->decided_ms);
    tm_bind_string(query, ":note", proposal->note);
    tm_bind_json(query, ":verification", proposal->verification);
    return tm_query_finish(query, error);
}

gboolean tm_proposal_decide(TmStore *store, TmProposal *proposal, TmStatus status, GError **error) {
    proposal->status = status;
    proposal->decided_ms = tm_time_now();
    return tm_proposal_save(store, proposal, error);
}

/* 17 for HP-017, hp17 and 17; else 0. */
static guint64 number_in(const char *id) {
    guint64 number = 0;
    if (id && g_ascii_strncasecmp(id, "HP", 2) == 0) id += 2 + (id[2] == '-');
    return id && g_ascii_string_to_unsigned(id, 10, 1, MOST_NUMBER, &number, NULL) ? number : 0;
}

static const char *id_with(TmArena *arena, guint64 number) {
    return tm_arena_printf(arena, "HP-%03" G_GUINT64_FORMAT, number);
}

TmProposal *tm_proposal_find(const GPtrArray *proposals, const char *typed, GError **error) {
    for (guint i = 0; i < proposals->len; i++) {
        TmProposal *proposal = proposals->pdata[i];
        if (number_in(typed) ? number_in(proposal->id) == number_in(typed)
                             : g_ascii_strcasecmp(proposal->id, typed) == 0)
            return proposal;
    }
    tm_fail(error, TM_ERROR_NOT_FOUND,
            "the store has no proposal '%s'; `tracemine proposals` lists those it has, and "
            "`tracemine proposals add FILE` takes one in",
            typed);
    return NULL;
}

const char *tm_next_proposal_id(const GPtrArray *proposals, TmArena *arena) {
    guint64 highest = 0;
    for (guint i = 0; i < proposals->len; i++)
        highest = MAX(highest, number_in(((const TmProposal *)proposals->pdata[i])->id));
    return id_with(arena, highest + 1);
}

static const char *text_at(const TmJson *body, const char *key, TmArena *arena) {
    const TmJson *value = tm_config_get(body, key);
    if (!value || value->type >= TM_JSON_ARRAY) return NULL;
    const char *text = tm_json_as_string(arena, value, NULL);
    return *text ? text : NULL;
}

/* `patternIds`, or a person's `patternId`. */
static const TmJson *pattern_ids_in(const TmJson *body) {
    const TmJson *ids = tm_config_get(body, "patternIds");
    return ids ? ids : tm_config_get(body, "patternId");
}

gboolean tm_proposal_names_patterns(const TmProposal *proposal) {
    return pattern_ids_in(proposal->body) != NULL;
}

TmProposal *tm_proposal_of_file(const char *path, const TmJson *root, TmArena *arena) {
    TmProposal *proposal = tm_arena_new0(arena, TmProposal, 1);
    const TmJson *body = tm_json_copy(arena, root), *ids = pattern_ids_in(body);
    const char *id = text_at(body, "proposalId", arena);
    const char *name = text_at(body, "failurePattern", arena);
    g_autofree char *stem = g_path_get_basename(path);
    stem[strspn(stem, "HPhp-0123456789")] = '\0';
    if (g_str_has_suffix(stem, "-")) stem[strlen(stem) - 1] = '\0';
    if (!id && g_ascii_isalpha(*stem) && number_in(stem)) id = stem;
    *proposal = (TmProposal){
        .id = number_in(id) ? id_with(arena, number_in(id)) : id,
        .slug = name ? name : "",
        .pattern_id = tm_json_as_string(arena, tm_json_first(ids) ? tm_json_first(ids) : ids, NULL),
        .file = tm_arena_strdup(arena, path),
        .body = body,
        .written = TM_UNKNOWN,
        .created_ms = tm_time_now(),
        .decided_ms = TM_UNKNOWN};
    return proposal;
}

static gboolean check_file(const TmConfig *file, const TmProposal *proposal, GError **error) {
    if (!tm_json_is(file->root, TM_JSON_OBJECT))
        return tm_fail(error, TM_ERROR_PARSE,
                       "%s: a proposal is a mapping with failurePattern, rootCause and change",
                       file->path);
    if (!*proposal->slug)
        return tm_config_fail(file, file->root, error,
                              "failurePattern is missing: name what fails");
    if (!tm_config_get(file->root, "change"))
        return tm_config_fail(file, file->root, error,
                              "change is missing: give a guide, sensor, tool or policy");
    if (proposal->id && strpbrk(proposal->id, "/ \n"))
        return tm_config_fail(file, tm_config_get(file->root, "proposalId"), error,
                              "expected an id such as HP-017");
    return TRUE;
}

/* The one with its id, or without an id the one with its slug; NULL if it is new. */
static const TmProposal *earlier_version(const GPtrArray *proposals, const TmProposal *proposal) {
    if (proposal->id) return tm_proposal_find(proposals, proposal->id, NULL);
    for (guint i = 0; i < proposals->len; i++)
        if (g_str_equal(((const TmProposal *)proposals->pdata[i])->slug, proposal->slug))
            return proposals->pdata[i];
    return NULL;
}

TmProposal *tm_proposal_add(TmStore *store, const TmConfig *file, TmArena *arena, GError **error) {
    TmProposal *proposal = tm_proposal_of_file(file->path, file->root, arena);
    if (!check_file(file, proposal, error)) return NULL;
    g_autoptr(GPtrArray) proposals = tm_proposals_load(store, arena, error);
    if (!proposals) return NULL;
    if (proposal->pattern_id && !tm_follow_pattern_id(store, &proposal->pattern_id, arena, error))
        return NULL;
    const TmProposal *earlier = earlier_version(proposals, proposal);
    if (earlier && !g_str_equal(earlier->slug, proposal->slug) &&
        (!earlier->pattern_id || g_strcmp0(earlier->pattern_id, proposal->pattern_id) != 0)) {
        tm_fail(error, TM_ERROR_USAGE, "%s: %s is taken by '%s'; the next free id is %s",
                file->path, earlier->id, earlier->slug, tm_next_proposal_id(proposals, arena));
        return NULL;
    }
    if (earlier) {
        proposal->status = earlier->status;
        proposal->note = earlier->note;
        proposal->verification = earlier->verification;
        proposal->created_ms = earlier->created_ms;
        proposal->decided_ms = earlier->decided_ms;
    }
    if (!proposal->id) proposal->id = earlier ? earlier->id : tm_next_proposal_id(proposals, arena);
    return tm_proposal_save(store, proposal, error) ? proposal : NULL;
}

static gboolean add_pattern(TmStore *store, const TmJson *id, const TmCatalog *catalog,
                            GPtrArray *patterns, GError **error) {
    const char *current = tm_json_as_string(catalog->arena, id, NULL);
    if (!current) return TRUE;
    if (!tm_follow_pattern_id(store, &current, catalog->arena, error)) return FALSE;
    TmMined *mined = tm_catalog_find(catalog, current);
    if (mined && !g_ptr_array_find(patterns, mined, NULL)) g_ptr_array_add(patterns, mined);
    return TRUE;
}

GPtrArray *tm_proposal_patterns(TmStore *store, const TmProposal *proposal,
                                const TmCatalog *catalog, GError **error) {
    g_autoptr(GPtrArray) patterns = g_ptr_array_new();
    const TmJson *ids = pattern_ids_in(proposal->body);
    if (ids && ids->type < TM_JSON_ARRAY && !add_pattern(store, ids, catalog, patterns, error))
        return NULL;
    TM_JSON_EACH (id, ids)
        if (!add_pattern(store, id, catalog, patterns, error)) return NULL;
    const char *slug = tm_slug(catalog->arena, proposal->slug);
    for (guint i = 0; !ids && *slug && i < catalog->patterns->len; i++) {
        TmMined *mined = catalog->patterns->pdata[i];
        if (g_str_equal(slug, mined->id) ||
            g_str_equal(slug, tm_slug(catalog->arena, mined->pattern.title)) ||
            g_str_equal(slug, tm_slug(catalog->arena, mined->pattern.family)))
            g_ptr_array_add(patterns, mined);
    }
    return g_steal_pointer(&patterns);
}
