#include "ingest/redact_tree.h"

#include "ingest/member_names.h"

enum { MOST_JOINED_BYTES = 64 << 10, SHORT_TEXT_BYTES = 256 };

static const TmSecretName no_name = {0};

static TmJson *redact_node(TmTreeRedactor *tree, const TmJson *node, TmSecretName name);
static TmJson *redact_elements(TmTreeRedactor *tree, const TmJson *array, TmSecretName name,
                               const TmJson *titles);

/* `clean` is what the redactor made of `text`. SQLite's JSON functions cut text at NUL. */
static TmText settled(TmTreeRedactor *tree, TmText text, TmText clean) {
    if (G_UNLIKELY(memchr(clean.data, '\0', clean.length))) {
        g_autoptr(GString) shown = g_string_new(NULL);
        for (gsize at = 0; at < clean.length; at++)
            if (clean.data[at])
                g_string_append_c(shown, clean.data[at]);
            else
                g_string_append(shown, "␀");
        return tm_text_of(tm_arena_copy(tree->arena, shown->str, shown->len), shown->len);
    }
    if (clean.data == text.data) return text;
    return tm_text_of(tm_arena_copy(tree->arena, clean.data, clean.length), clean.length);
}

/* `name` is what the text is called, if that may make it a secret. */
static TmText redact_text(TmTreeRedactor *tree, TmText text, TmSecretName name) {
    guint64 hash = tree->hash = tm_hash(text, 0);
    TmHashSlot *slot = text.length < SHORT_TEXT_BYTES
                           ? &tree->short_texts[hash % TM_REMEMBERED_SHORT_TEXTS]
                           : tm_redactor_slot(tree->redactor, hash);
    if (atomic_load_explicit(slot, memory_order_relaxed) == hash && !name.sign) return text;
    TmText clean = settled(tree, text,
                           name.sign ? tm_redact_value(tree->redactor, name, text)
                                     : tm_redact(tree->redactor, text));
    if (clean.data != text.data)
        tree->hash = tm_hash(clean, 0);
    else if (!name.sign)
        atomic_store_explicit(slot, hash, memory_order_relaxed);
    return clean;
}

/* The names of variables stay, whether as keys, as NAME=value, or as {name, value}. */
static TmJson *redact_environment(TmTreeRedactor *tree, const TmJson *node, gboolean is_name) {
    TmText text = node->key ? tm_text(NULL) : tm_json_text(node, NULL);
    const char *equals = tm_text_find(text, "=");
    if (node->type == TM_JSON_NULL || is_name || (text.data && !equals))
        return redact_node(tree, node, no_name);
    TmJson *clean = tm_json_new(tree->arena, MAX(node->type, TM_JSON_STRING));
    if (clean->type == TM_JSON_STRING) {
        TmText name = equals ? redact_text(tree, tm_text_of(text.data, equals - text.data), no_name)
                             : tm_text("");
        clean->as.string = tm_text(tm_arena_printf(tree->arena, "%.*s%s[REDACTED:env]",
                                                   (int)name.length, name.data, equals ? "=" : ""));
    }
    TM_JSON_EACH (child, node) {
        TmJson *value = redact_environment(
            tree, child, !node->key && child->key && !g_ascii_strcasecmp(child->key, "name"));
        TmText key = child->key ? redact_text(tree, tm_json_key(child), no_name) : tm_text(NULL);
        value->key = key.data, value->key_length = key.length;
        tm_json_link(clean, value);
    }
    return clean;
}

/* A key has two places, so that two common ones do not keep pushing each other out. */
static guint64 *place_of_key(TmTreeRedactor *tree, guint64 hash) {
    guint64 *first = &tree->plain_keys[hash % TM_REMEMBERED_KEYS];
    return !*first || *first == hash ? first : &tree->plain_keys[(hash >> 32) % TM_REMEMBERED_KEYS];
}

static TmJson *redact_unusual_member(TmTreeRedactor *tree, const TmSiblings *siblings,
                                     const TmJson *member, const TmJson *clean_object) {
    TmText key = redact_text(tree, tm_json_key(member), no_name);
    guint64 key_hash = tree->hash;
    TmSecretName name = tm_member_name(tree->redactor, siblings, tm_json_key(member));
    if (key.data == member->key && !name.sign && !tm_key_may_matter(key))
        *place_of_key(tree, key_hash) = key_hash;
    /* Two keys that were both secrets must not become one. */
    if (key.data != member->key && tm_json_has(clean_object, key.data))
        key = tm_text(tm_arena_printf(tree->arena, "%s#%u", key.data, clean_object->count));
    gboolean is_environment = member->type >= TM_JSON_ARRAY && tm_key_names_environment(key);
    gboolean is_rows = siblings->titles && tm_holds_rows(member);
    TmJson *value = is_environment ? redact_environment(tree, member, FALSE)
                    : is_rows      ? redact_elements(tree, member, name, siblings->titles)
                                   : redact_node(tree, member, name);
    tree->hash = tm_hash_both(is_environment ? tm_json_hash(value) : tree->hash, key_hash);
    value->key = key.data, value->key_length = key.length;
    return value;
}

static void redact_members(TmTreeRedactor *tree, const TmJson *object, TmSecretName name,
                           TmJson *clean) {
    guint64 hash = TM_JSON_OBJECT;
    TmSiblings siblings = tm_siblings_in(tree->redactor, object, name);
    gboolean is_plain = !name.sign && !siblings.typed_keys && !siblings.titles;
    TM_JSON_EACH (member, object) {
        guint64 key_hash = tm_hash(tm_json_key(member), 0);
        if (!is_plain || *place_of_key(tree, key_hash) != key_hash) {
            tm_json_link(clean, redact_unusual_member(tree, &siblings, member, clean));
            hash += tree->hash;
            continue;
        }
        TmJson *value = redact_node(tree, member, no_name);
        value->key = member->key, value->key_length = member->key_length;
        tm_json_link(clean, value);
        hash += tm_hash_both(tree->hash, key_hash);
    }
    tree->hash = hash;
}

/* A list of words is a command line or a file's lines, and its secrets show only when it is read as
 * one text. Returns that text, or NULL if it has none. */
static GString *joined_if_secret(TmTreeRedactor *tree, const TmJson *array) {
    gsize bytes = 0;
    TM_JSON_EACH (element, array) {
        if (element->type != TM_JSON_STRING) return NULL;
        bytes += element->as.string.length + 1;
    }
    if (array->count < 2 || bytes > MOST_JOINED_BYTES) return NULL;
    g_autoptr(GString) joined = g_string_sized_new(bytes);
    gboolean is_command = !tm_text_find(tm_json_text(tm_json_first(array), NULL), " ");
    TM_JSON_EACH (element, array) {
        g_string_append_len(joined, element->as.string.data, (gssize)element->as.string.length);
        g_string_append_c(joined, is_command && element->next ? ' ' : '\n');
    }
    gint64 before = tm_redactor_count(tree->redactor);
    tm_redact(tree->redactor, tm_text_in(joined));
    tree->looks += tm_redactor_count(tree->redactor) - before;
    return tm_redactor_count(tree->redactor) > before ? g_steal_pointer(&joined) : NULL;
}

/* An element is called what its list is, by the word before it, as in ["--token", "..."], or, in a
 * table's row, by the one of `titles` that has its place. */
static TmJson *redact_elements(TmTreeRedactor *tree, const TmJson *array, TmSecretName name,
                               const TmJson *titles) {
    TmJson *clean = tm_json_new(tree->arena, TM_JSON_ARRAY);
    const TmJson *title = tm_json_first(titles);
    const TmJson *header = tm_holds_rows(array) ? tm_header_among(tree->redactor, array) : NULL;
    g_autoptr(GString) joined = joined_if_secret(tree, array);
    TmSecretName flag = no_name;
    guint64 hash = TM_JSON_ARRAY;
    gsize start = 0, done = 0;
    TM_JSON_EACH (element, array) {
        TmJson part = *element;
        if (joined) {
            gsize from = MAX(start, done), end = start + element->as.string.length;
            start = end + 1;
            done = MAX(from, end);
            TmText text = from < end
                              ? tm_redact_part(tree->redactor, tm_text_in(joined), from, &done)
                              : tm_text("");
            part.as.string =
                tm_text_of(tm_arena_copy(tree->arena, text.data, text.length), text.length);
        }
        if (!flag.sign && title) flag = tm_column_name(tree->redactor, title);
        if (title) title = title->next;
        tm_json_link(clean, titles && element->type == TM_JSON_ARRAY
                                ? redact_elements(tree, element, name, titles)
                                : redact_node(tree, &part, flag.sign ? flag : name));
        hash = tm_hash_both(hash, tree->hash);
        if (element == header && !titles) titles = header;
        TmText word = tm_json_text(element, NULL);
        gboolean names_next =
            tm_text_starts(word, "-") ? !tm_text_find(word, "=") : array->count == 2;
        flag = names_next ? tm_redactor_read_name(tree->redactor, word) : no_name;
    }
    tree->hash = hash;
    return clean;
}

static TmJson *redact_node(TmTreeRedactor *tree, const TmJson *node, TmSecretName name) {
    if (node->type == TM_JSON_ARRAY) return redact_elements(tree, node, name, NULL);
    TmJson *clean = tm_json_new(tree->arena, node->type);
    if (node->type == TM_JSON_OBJECT) {
        redact_members(tree, node, name, clean);
    } else if (node->type == TM_JSON_STRING) {
        clean->as.string = redact_text(tree, node->as.string, name);
        tree->longest_text = MAX(tree->longest_text, clean->as.string.length);
    } else {
        clean->as = node->as;
        tree->hash = tm_json_hash(node);
        if (node->type != TM_JSON_INTEGER || !name.sign) return clean;
        TmText digits = tm_text(tm_json_as_string(tree->arena, node, NULL));
        TmText hidden = redact_text(tree, digits, name);
        if (hidden.data != digits.data) clean->type = TM_JSON_STRING, clean->as.string = hidden;
    }
    return clean;
}

TmJson *tm_redact_tree(TmTreeRedactor *tree, const TmJson *node) {
    return redact_node(tree, node, no_name);
}

TmText tm_redact_tree_text(TmTreeRedactor *tree, TmText text) {
    return redact_text(tree, text, no_name);
}
