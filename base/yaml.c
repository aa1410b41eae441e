#include "base/yaml.h"

#include "base/error.h"

#include <yaml.h>

/* An alias shares its node, but whoever walks the tree pays for each use. */
enum { MAX_DEPTH = 100, MAX_EXPANDED_NODES = 1000 * 1000, MAX_EXPANDED_MB = 64 };

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_emitter_t, yaml_emitter_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

typedef struct {
    yaml_parser_t *parser;
    TmText text;
    TmArena *arena;
    GHashTable *anchors;
    gsize nodes, aliased_bytes;
    guint line;
} Loader;

#define NO_BREAK_SPACE "\xC2\xA0"

/* What editors and chat programs put into a file unseen, where libyaml only says that it is lost.
 */
static const char *usual_slip(const Loader *loader) {
    TmText rest = loader->text, line = tm_text("");
    for (guint number = 0; number < loader->line; number++)
        if (!tm_text_next_line(&rest, &line)) return NULL;
    TmText words = tm_text_trim(line);
    if (memchr(line.data, '\t', words.data - line.data))
        return "it is indented with a tab; use spaces";
    if (tm_text_starts(words, "```")) return "this is a Markdown fence; remove it";
    return tm_text_find(line, NO_BREAK_SPACE) ? "it has a no-break space; type a plain one" : NULL;
}

static gboolean next_event(Loader *loader, yaml_event_t *event, GError **error) {
    yaml_event_delete(event);
    yaml_parser_t *parser = loader->parser;
    gboolean parsed = yaml_parser_parse(parser, event);
    loader->line = 1 + (parsed ? event->start_mark.line : parser->problem_mark.line);
    if (parsed && event->type == YAML_SCALAR_EVENT && event->data.scalar.plain_implicit) {
        const char *value = (const char *)event->data.scalar.value;
        parsed = !strstr(value, ":" NO_BREAK_SPACE) && !g_str_has_prefix(value, NO_BREAK_SPACE);
    }
    if (parsed) return TRUE;
    const char *slip = usual_slip(loader);
    return tm_fail(error, TM_ERROR_PARSE, "not valid YAML: %s",
                   slip              ? slip
                   : parser->problem ? parser->problem
                                     : "a no-break space follows a key");
}

/* Only a number that would be written back the same is one: an id 007 or a version 1.10 is not.
 * tm_json_real() still reads those. */
static void resolve_plain(TmJson *node) {
    const char *text = node->as.string.data;
    double real = tm_json_real(node, NULL);
    if (!*text || g_str_equal(text, "~") || !g_ascii_strcasecmp(text, "null")) {
        node->type = TM_JSON_NULL;
    } else if (!g_ascii_strcasecmp(text, "true") || !g_ascii_strcasecmp(text, "false")) {
        node->type = TM_JSON_BOOLEAN;
        node->as.boolean = g_ascii_tolower(*text) == 't';
    } else if (!isnan(real)) {
        TmJson number = {.type = TM_JSON_REAL, .as.real = real};
        if (!strchr(text, '.'))
            number = (TmJson){.type = TM_JSON_INTEGER, .as.integer = tm_json_integer(node, NULL)};
        g_autoptr(GString) written = g_string_new(NULL);
        tm_json_write(written, &number);
        if (g_str_equal(written->str, text)) node->type = number.type, node->as = number.as;
    }
}

static gboolean count_nodes(Loader *loader, const TmJson *node, guint depth, GError **error) {
    if (++loader->nodes > MAX_EXPANDED_NODES)
        return tm_fail(error, TM_ERROR_LIMIT, "more than the limit of %d values, aliases expanded",
                       MAX_EXPANDED_NODES);
    loader->aliased_bytes += node->key_length + tm_json_text(node, NULL).length;
    if (loader->aliased_bytes >> 20 >= MAX_EXPANDED_MB)
        return tm_fail(error, TM_ERROR_LIMIT,
                       "more than the limit of %d MB of text, aliases expanded", MAX_EXPANDED_MB);
    if (depth > MAX_DEPTH)
        return tm_fail(error, TM_ERROR_LIMIT, "nested deeper than the limit of %d levels",
                       MAX_DEPTH);
    TM_JSON_EACH (child, node)
        if (!count_nodes(loader, child, depth + 1, error)) return FALSE;
    return TRUE;
}

static TmJson *load_node(Loader *loader, const yaml_event_t *start, guint depth, GError **error);

static gboolean load_sequence(Loader *loader, TmJson *array, guint depth, GError **error) {
    g_auto(yaml_event_t) event = {0};
    while (next_event(loader, &event, error)) {
        if (event.type == YAML_SEQUENCE_END_EVENT) return TRUE;
        TmJson *element = load_node(loader, &event, depth + 1, error);
        if (!element) break;
        tm_json_link(array, element);
    }
    return FALSE;
}

/* The merge key, `<<: *defaults`, gives the members that the mapping does not have itself. */
static void merge_into(TmArena *arena, TmJson *object, const TmJson *source) {
    TM_JSON_EACH (child, source) {
        if (!child->key)
            merge_into(arena, object, child);
        else if (!tm_json_has(object, child->key))
            tm_json_add_node(arena, object, child->key, child);
    }
}

static gboolean load_mapping(Loader *loader, TmJson *object, guint depth, GError **error) {
    g_auto(yaml_event_t) event = {0};
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    const TmJson *merged = NULL;
    while (next_event(loader, &event, error)) {
        if (event.type == YAML_MAPPING_END_EVENT) {
            merge_into(loader->arena, object, merged);
            return TRUE;
        }
        if (event.type != YAML_SCALAR_EVENT)
            return tm_fail(error, TM_ERROR_PARSE, "a key must be plain text");
        char *key = tm_arena_strdup(loader->arena, (const char *)event.data.scalar.value);
        guint line = loader->line;
        if (!g_hash_table_add(keys, key))
            return tm_fail(error, TM_ERROR_PARSE, "the key '%s' is given twice", key);
        if (!next_event(loader, &event, error)) break;
        TmJson *value = load_node(loader, &event, depth + 1, error);
        if (!value) break;
        value->line = line;
        if (g_str_equal(key, "<<"))
            merged = value;
        else
            tm_json_add_node(loader->arena, object, key, value);
    }
    return FALSE;
}

static TmJson *load_node(Loader *loader, const yaml_event_t *start, guint depth, GError **error) {
    TmJson *node = tm_json_new(loader->arena, TM_JSON_STRING);
    const yaml_char_t *anchor = NULL;
    if (start->type == YAML_ALIAS_EVENT) {
        const TmJson *named = g_hash_table_lookup(loader->anchors, start->data.alias.anchor);
        if (!named) {
            tm_fail(error, TM_ERROR_PARSE,
                    "an alias names no anchor; quote text that starts with *");
            return NULL;
        }
        *node = *named;
        node->key = NULL, node->key_length = 0;
    }
    node->line = loader->line;
    if (!count_nodes(loader, node, depth, error)) return NULL;
    if (start->type == YAML_SCALAR_EVENT) {
        gsize length = start->data.scalar.length;
        const char *value = (const char *)start->data.scalar.value;
        node->as.string = tm_text_of(tm_arena_copy(loader->arena, value, length), length);
        if (start->data.scalar.plain_implicit) resolve_plain(node);
        anchor = start->data.scalar.anchor;
    } else if (start->type == YAML_SEQUENCE_START_EVENT) {
        node->type = TM_JSON_ARRAY;
        if (!load_sequence(loader, node, depth, error)) return NULL;
        anchor = start->data.sequence_start.anchor;
    } else if (start->type == YAML_MAPPING_START_EVENT) {
        node->type = TM_JSON_OBJECT;
        if (!load_mapping(loader, node, depth, error)) return NULL;
        anchor = start->data.mapping_start.anchor;
    }
    if (anchor)
        g_hash_table_insert(loader->anchors, tm_arena_strdup(loader->arena, (const char *)anchor),
                            node);
    return node;
}

static gboolean load_stream(Loader *loader, TmJson **root, GError **error) {
    g_auto(yaml_event_t) event = {0};
    while (next_event(loader, &event, error)) {
        if (event.type == YAML_STREAM_END_EVENT) return TRUE;
        if (event.type != YAML_DOCUMENT_START_EVENT) continue;
        TmJson *document = NULL;
        if (!next_event(loader, &event, error) || !(document = load_node(loader, &event, 0, error)))
            break;
        if (document->type == TM_JSON_NULL) continue;
        loader->line = document->line;
        if ((*root)->type != TM_JSON_NULL)
            return tm_fail(error, TM_ERROR_PARSE, "a second YAML document; only one is read");
        *root = document;
    }
    return FALSE;
}

TmJson *tm_yaml_parse(TmArena *arena, TmText text, const char *name, GError **error) {
    g_auto(yaml_parser_t) parser = {0};
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const guchar *)(text.data ? text.data : ""),
                                 text.length);
    g_autoptr(GHashTable) anchors = g_hash_table_new(g_str_hash, g_str_equal);
    Loader loader = {.parser = &parser, .text = text, .arena = arena, .anchors = anchors};
    TmJson *root = tm_json_new(arena, TM_JSON_NULL);
    if (load_stream(&loader, &root, error)) return root;
    g_prefix_error(error, "%s:%u: ", name, loader.line);
    return NULL;
}

static int append_output(void *out, guchar *bytes, size_t length) {
    g_string_append_len(out, (const char *)bytes, (gssize)length);
    return TRUE;
}

/* Whether YAML 1.1 or 1.2 could take the bare text for a number, a date, a truth value or null. */
static gboolean needs_quotes(const char *text) {
    static const char *const words[] = {"y",   "n",    "yes",   "no",  "on",
                                        "off", "true", "false", "null"};
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        if (!g_ascii_strcasecmp(text, words[i])) return TRUE;
    return !g_ascii_isalpha(*text);
}

static void emit_scalar(yaml_emitter_t *emitter, TmText text, gboolean is_string) {
    g_autofree char *valid = g_utf8_make_valid(text.data, (gssize)text.length);
    yaml_scalar_style_t style = YAML_ANY_SCALAR_STYLE;
    if (is_string && strchr(valid, '\n'))
        style = YAML_LITERAL_SCALAR_STYLE;
    else if (is_string && needs_quotes(valid))
        style = YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    yaml_event_t event;
    yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)valid, -1, TRUE, TRUE, style);
    yaml_emitter_emit(emitter, &event);
}

static void emit_node(yaml_emitter_t *emitter, const TmJson *node) {
    if (node->type == TM_JSON_STRING) {
        emit_scalar(emitter, node->as.string, TRUE);
        return;
    }
    if (node->type < TM_JSON_ARRAY) {
        g_autoptr(GString) written = g_string_new(NULL);
        tm_json_write(written, node);
        const char *exponent = node->type == TM_JSON_REAL ? strchr(written->str, 'e') : NULL;
        if (exponent && !strchr(written->str, '.')) /* YAML 1.1 has no float without a point */
            g_string_insert(written, exponent - written->str, ".0");
        emit_scalar(emitter, tm_text_in(written), FALSE);
        return;
    }
    yaml_event_t event;
    gboolean object = node->type == TM_JSON_OBJECT;
    if (object)
        yaml_mapping_start_event_initialize(&event, NULL, NULL, TRUE, YAML_BLOCK_MAPPING_STYLE);
    else
        yaml_sequence_start_event_initialize(&event, NULL, NULL, TRUE, YAML_BLOCK_SEQUENCE_STYLE);
    yaml_emitter_emit(emitter, &event);
    TM_JSON_EACH (child, node) {
        if (object) emit_scalar(emitter, tm_json_key(child), TRUE);
        emit_node(emitter, child);
    }
    if (object)
        yaml_mapping_end_event_initialize(&event);
    else
        yaml_sequence_end_event_initialize(&event);
    yaml_emitter_emit(emitter, &event);
}

void tm_yaml_write(GString *out, const TmJson *root) {
    enum { LINE_WIDTH = 88 };
    g_auto(yaml_emitter_t) emitter = {0};
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append_output, out);
    yaml_emitter_set_unicode(&emitter, TRUE);
    yaml_emitter_set_width(&emitter, LINE_WIDTH);
    yaml_event_t event;
    yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING);
    yaml_emitter_emit(&emitter, &event);
    yaml_document_start_event_initialize(&event, NULL, NULL, NULL, TRUE);
    yaml_emitter_emit(&emitter, &event);
    emit_node(&emitter, root);
    yaml_document_end_event_initialize(&event, TRUE);
    yaml_emitter_emit(&emitter, &event);
    yaml_emitter_flush(&emitter);
}
