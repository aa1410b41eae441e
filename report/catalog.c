#include "report/catalog.h"

#include "base/error.h"
#include "base/json_parse.h"
#include "base/resource.h"

#define SCHEMA "sql/views.yaml"

static void add_parameter(TmArena *arena, TmJson *parameters, TmText name, TmText value) {
    const char *key = tm_arena_copy(arena, name.data, name.length);
    const TmJson *number = value.length ? tm_json_read(arena, value) : NULL;
    gboolean is_number = tm_json_is(number, TM_JSON_INTEGER) || tm_json_is(number, TM_JSON_REAL);
    if (!value.data)
        tm_json_add(arena, parameters, key, TM_JSON_NULL);
    else if (is_number && tm_text_is(value, tm_json_as_string(arena, number, NULL)))
        tm_json_add_node(arena, parameters, key, number);
    else
        tm_json_add_string(arena, parameters, key, tm_arena_copy(arena, value.data, value.length));
}

/* `value.data` is NULL if there is no equals sign. */
static TmText split_pair(TmText pair, TmText *value) {
    const char *equals = tm_text_find(pair, "=");
    gsize length = equals ? (gsize)(equals - pair.data) : pair.length;
    *value = equals ? tm_text_of(equals + 1, pair.length - length - 1) : tm_text(NULL);
    if (tm_text_starts(pair, ":")) pair.data++, length--;
    return tm_text_trim(tm_text_of(pair.data, length));
}

static void add_query(GArray *queries, TmArena *arena, const char *file, TmText sql) {
    TmJson *parameters = tm_json_new(arena, TM_JSON_OBJECT);
    TmNamedQuery query = {.name = tm_arena_copy(arena, file, strlen(file) - strlen(".sql")),
                          .sql = tm_arena_copy(arena, sql.data, sql.length),
                          .parameters = parameters};
    TmText rest = tm_text_trim(sql), line, value;
    while (tm_text_next_line(&rest, &line) && tm_text_starts(line, "--")) {
        line = tm_text_trim(tm_text_of(line.data + 2, line.length - 2));
        if (tm_text_starts(line, ":")) {
            TmText name = split_pair(line, &value);
            add_parameter(arena, parameters, name, tm_text_trim(value));
        } else if (!query.question) {
            query.question = tm_arena_copy(arena, line.data, line.length);
        }
    }
    for (guint i = queries->len; i-- > 0;)
        if (g_str_equal(g_array_index(queries, TmNamedQuery, i).name, query.name))
            g_array_remove_index(queries, i);
    g_array_append_val(queries, query);
}

static gboolean add_team_queries(GArray *queries, const TmConfig *settings, TmArena *arena,
                                 GError **error) {
    const char *named = NULL;
    if (!tm_config_string(settings, settings->root, "queries", &named, error)) return FALSE;
    if (!named) return TRUE;
    g_autofree char *file = g_canonicalize_filename(settings->path, NULL);
    g_autofree char *base = g_path_get_dirname(file);
    g_autofree char *path = g_canonicalize_filename(named, base);
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder) return tm_fail_within(error, "%s: queries: ", settings->path);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *lower = g_ascii_strdown(name, -1);
        if (!g_str_has_suffix(lower, ".sql") || *name == '.') continue;
        g_autofree char *query_path = g_build_filename(path, name, NULL);
        g_autoptr(GString) sql = tm_config_read_text(query_path, error);
        if (!sql) return FALSE;
        add_query(queries, arena, name, tm_text_in(sql));
    }
    return TRUE;
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const TmNamedQuery *)left)->name, ((const TmNamedQuery *)right)->name);
}

GArray *tm_named_queries(const TmConfig *settings, TmArena *arena, GError **error) {
    g_autoptr(GArray) queries = g_array_new(FALSE, FALSE, sizeof(TmNamedQuery));
    g_auto(GStrv) files = tm_resource_list("sql/named");
    for (char **file = files; *file; file++)
        add_query(queries, arena, *file,
                  tm_resource(tm_arena_printf(arena, "sql/named/%s", *file)));
    if (!add_team_queries(queries, settings, arena, error)) return NULL;
    g_array_sort(queries, by_name);
    return g_steal_pointer(&queries);
}

static gboolean fail_unknown(const char *noun, const char *typed, GPtrArray *known,
                             const char *listing, GError **error) {
    g_ptr_array_add(known, NULL);
    const char *meant = tm_text_suggest(typed, (const char *const *)known->pdata);
    if (meant)
        return tm_fail(error, TM_ERROR_USAGE, "there is no %s '%s'; did you mean '%s'?", noun,
                       typed, meant);
    return tm_fail(error, TM_ERROR_USAGE, "there is no %s '%s'; see `tracemine sql %s`", noun,
                   typed, listing);
}

static gboolean fail_unknown_member(const char *noun, const char *typed, const TmJson *object,
                                    const char *listing, GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    TM_JSON_EACH (member, object) g_ptr_array_add(known, (char *)member->key);
    return fail_unknown(noun, typed, known, listing, error);
}

const TmNamedQuery *tm_named_query_find(const GArray *queries, const char *name, GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (guint i = 0; i < queries->len; i++) {
        const TmNamedQuery *query = &g_array_index(queries, TmNamedQuery, i);
        if (tm_config_same_key(query->name, name)) return query;
        g_ptr_array_add(known, (char *)query->name);
    }
    return fail_unknown("query", name, known, "--list", error), NULL;
}

void tm_named_queries_table(TmResult *result, const GArray *queries) {
    static const TmColumn columns[] = {{"name", .flags = TM_NEVER_CUT},
                                       {"question", .flags = TM_WRAPPED},
                                       {"parameters", .flags = TM_WRAPPED},
                                       {"sql", .flags = TM_FOR_SCRIPTS},
                                       {0}};
    TmTable *table = tm_result_add_table(result, "queries", NULL, columns);
    for (guint i = 0; i < queries->len; i++) {
        const TmNamedQuery *query = &g_array_index(queries, TmNamedQuery, i);
        g_autoptr(GString) parameters = g_string_new(NULL);
        TM_JSON_EACH (parameter, query->parameters) {
            const char *value = tm_json_as_string(result->arena, parameter, NULL);
            g_string_append_printf(parameters, "%s%s%s%s", parameters->len ? " " : "",
                                   parameter->key, value ? "=" : "", value ? value : "");
        }
        tm_table_add_row(table);
        tm_table_put_text(table, "name", query->name);
        tm_table_put_text(table, "question", query->question);
        tm_table_put_text(table, "parameters", parameters->str);
        tm_table_put_text(table, "sql", query->sql);
    }
    tm_result_say(result, TM_PART_HINT, "Run one with `tracemine sql --run NAME --param k=v`.");
}

const TmJson *tm_query_parameters(const TmNamedQuery *query, const char *const *pairs,
                                  TmArena *arena, GError **error) {
    TmJson *parameters = tm_json_new(arena, TM_JSON_OBJECT);
    const TmJson *declared = query ? query->parameters : NULL;
    /* Of two members with one name the first is found, and the last one typed must win. */
    for (guint i = g_strv_length((char **)pairs); i-- > 0;) {
        TmText value, name = split_pair(tm_text(pairs[i]), &value);
        if (!value.data)
            return tm_fail(error, TM_ERROR_USAGE, "'%s' is not NAME=VALUE", pairs[i]), NULL;
        add_parameter(arena, parameters, name, value);
        const char *key = tm_json_last(parameters)->key;
        if (query && !tm_json_has(declared, key) &&
            !strstr(query->sql, tm_arena_printf(arena, ":%s", key)))
            return fail_unknown_member("parameter", key, declared, "--list", error), NULL;
    }
    TM_JSON_EACH (parameter, declared)
        if (parameter->type != TM_JSON_NULL)
            tm_json_add_node(arena, parameters, parameter->key, parameter);
    return parameters;
}

static void add_meanings(TmTable *table, const char *view, const char *column,
                         const TmJson *meanings) {
    TM_JSON_EACH (meaning, meanings) {
        tm_table_add_row(table);
        if (view) tm_table_put_text(table, "view", view);
        tm_table_put_text(table, column, meaning->key);
        tm_table_put(table, "meaning", meaning);
    }
}

gboolean tm_schema_tables(TmResult *result, const char *view, GError **error) {
    static const TmColumn columns[] = {{"view", .flags = TM_FOR_SCRIPTS},
                                       {"column", .flags = TM_NEVER_CUT},
                                       {"meaning", .flags = TM_WRAPPED},
                                       {0}};
    static const TmColumn functions[] = {
        {"function", .flags = TM_NEVER_CUT}, {"meaning", .flags = TM_WRAPPED}, {0}};
    g_autoptr(TmConfig) schema = tm_config_builtin(SCHEMA);
    const TmJson *views = tm_json_member(schema->root, "views");
    if (view && !tm_json_has(views, view))
        return fail_unknown_member("view", view, views, "--schema", error);
    TmTable *all = tm_result_add_table(result, "columns", NULL, columns);
    all->flags = TM_FOR_SCRIPTS;
    TM_JSON_EACH (each, views) {
        if (view && !g_str_equal(view, each->key)) continue;
        const char *title =
            tm_arena_printf(result->arena, "%s: %s", each->key, tm_json_string(each, "about"));
        TmTable *own = tm_result_add_table(result, each->key, title, columns);
        own->flags = TM_FOR_PEOPLE;
        add_meanings(own, each->key, "column", tm_json_member(each, "columns"));
        add_meanings(all, each->key, "column", tm_json_member(each, "columns"));
    }
    if (!view)
        add_meanings(tm_result_add_table(result, "functions", "Functions", functions), NULL,
                     "function", tm_json_member(schema->root, "functions"));
    return TRUE;
}

void tm_schema_words(GPtrArray *words, TmArena *arena) {
    g_autoptr(TmConfig) schema = tm_config_builtin(SCHEMA);
    TM_JSON_EACH (view, tm_json_member(schema->root, "views")) {
        g_ptr_array_add(words, tm_arena_strdup(arena, view->key));
        TM_JSON_EACH (column, tm_json_member(view, "columns"))
            g_ptr_array_add(words, tm_arena_strdup(arena, column->key));
    }
    TM_JSON_EACH (function, tm_json_member(schema->root, "functions"))
        g_ptr_array_add(words,
                        tm_arena_copy(arena, function->key, strcspn(function->key, "(") + 1));
}
