#include "base/json.h"

static const TmJson *child_named(const TmJson *node, const char *name, gsize length) {
    if (tm_json_is(node, TM_JSON_ARRAY)) {
        if (!g_ascii_isdigit(*name)) return NULL;
        guint64 index = g_ascii_strtoull(name, NULL, 10);
        TM_JSON_EACH (element, node)
            if (index-- == 0) return element;
        return NULL;
    }
    TM_JSON_EACH (member, node)
        if (member->key_length == length && !memcmp(member->key, name, length)) return member;
    return NULL;
}

const TmJson *tm_json_get(const TmJson *node, const char *path) {
    while (node && path) {
        const char *end = strchrnul(path, '.');
        node = child_named(node, path, end - path);
        path = *end ? end + 1 : NULL;
    }
    return tm_json_is(node, TM_JSON_NULL) ? NULL : node;
}

gboolean tm_json_has(const TmJson *object, const char *key) {
    return tm_json_is(object, TM_JSON_OBJECT) && child_named(object, key, strlen(key));
}

const char *tm_json_string(const TmJson *node, const char *path) {
    return tm_json_text(node, path).data;
}

gboolean tm_json_equals(const TmJson *node, const char *path, const char *string) {
    return tm_text_is(tm_json_text(node, path), string);
}

gboolean tm_json_true(const TmJson *node, const char *path) {
    node = tm_json_get(node, path);
    return tm_json_is(node, TM_JSON_BOOLEAN) && node->as.boolean;
}

double tm_json_real(const TmJson *node, const char *path) {
    node = tm_json_get(node, path);
    if (tm_json_is(node, TM_JSON_REAL)) return node->as.real;
    if (tm_json_is(node, TM_JSON_INTEGER)) return (double)node->as.integer;
    TmText text = tm_json_text(node, NULL);
    if (!text.length) return NAN;
    char *end = NULL;
    double real = g_ascii_strtod(text.data, &end);
    return end == text.data + text.length && isfinite(real) ? real : NAN;
}

gint64 tm_json_integer(const TmJson *node, const char *path) {
    node = tm_json_get(node, path);
    if (!node) return TM_UNKNOWN;
    if (node->type == TM_JSON_INTEGER) return node->as.integer;
    gint64 exact = 0; /* nanosecond times come as strings, and a double would round them */
    if (node->type == TM_JSON_STRING &&
        g_ascii_string_to_signed(node->as.string.data, 10, G_MININT64, G_MAXINT64, &exact, NULL))
        return exact;
    double real = tm_json_real(node, NULL);
    return fabs(real) < (double)G_MAXINT64 ? llround(real) : TM_UNKNOWN;
}

const char *tm_json_as_string(TmArena *arena, const TmJson *node, const char *path) {
    node = tm_json_get(node, path);
    if (!node || node->type == TM_JSON_STRING) return tm_json_string(node, NULL);
    g_autoptr(GString) written = g_string_new(NULL);
    tm_json_write(written, node);
    return tm_arena_copy(arena, written->str, written->len);
}

TmJson *tm_json_add(TmArena *arena, TmJson *parent, const char *key, TmJsonType type) {
    TmJson *child = tm_json_new(arena, type);
    child->key = key;
    child->key_length = tm_text(key).length;
    tm_json_link(parent, child);
    return child;
}

void tm_json_add_text(TmArena *arena, TmJson *parent, const char *key, TmText text) {
    if (text.data) tm_json_add(arena, parent, key, TM_JSON_STRING)->as.string = text;
}

void tm_json_add_string(TmArena *arena, TmJson *parent, const char *key, const char *string) {
    tm_json_add_text(arena, parent, key, tm_text(string));
}

void tm_json_add_integer(TmArena *arena, TmJson *parent, const char *key, gint64 integer) {
    if (integer != TM_UNKNOWN)
        tm_json_add(arena, parent, key, TM_JSON_INTEGER)->as.integer = integer;
}

void tm_json_add_real(TmArena *arena, TmJson *parent, const char *key, double real) {
    if (isfinite(real)) tm_json_add(arena, parent, key, TM_JSON_REAL)->as.real = real;
}

void tm_json_add_boolean(TmArena *arena, TmJson *parent, const char *key, gboolean boolean) {
    tm_json_add(arena, parent, key, TM_JSON_BOOLEAN)->as.boolean = boolean;
}

void tm_json_add_node(TmArena *arena, TmJson *parent, const char *key, const TmJson *node) {
    if (!node) return;
    TmJson *child = tm_json_add(arena, parent, key, node->type);
    child->as = node->as;
    child->count = node->count;
    child->line = node->line;
}

TmJson *tm_json_copy(TmArena *arena, const TmJson *node) {
    if (!node) return NULL;
    TmJson *copy = tm_json_new(arena, node->type);
    copy->line = node->line;
    copy->key = node->key ? tm_arena_copy(arena, node->key, node->key_length) : NULL;
    copy->key_length = node->key_length;
    if (node->type < TM_JSON_ARRAY) copy->as = node->as;
    if (node->type == TM_JSON_STRING)
        copy->as.string.data = tm_arena_copy(arena, node->as.string.data, node->as.string.length);
    TM_JSON_EACH (child, node) tm_json_link(copy, tm_json_copy(arena, child));
    return copy;
}

TmJson *tm_json_overlay(TmArena *arena, const TmJson *under, const TmJson *over) {
    TmJson *both = tm_json_new(arena, TM_JSON_OBJECT);
    if (!tm_json_is(under, TM_JSON_OBJECT)) under = NULL;
    if (!tm_json_is(over, TM_JSON_OBJECT)) over = NULL;
    TM_JSON_EACH (member, under) {
        const TmJson *winner = tm_json_member(over, member->key);
        if (member->type == TM_JSON_OBJECT && tm_json_is(winner, TM_JSON_OBJECT))
            winner = tm_json_overlay(arena, member, winner);
        tm_json_add_node(arena, both, member->key, winner ? winner : member);
    }
    TM_JSON_EACH (member, over)
        if (!tm_json_has(under, member->key)) tm_json_add_node(arena, both, member->key, member);
    return both;
}

static guint64 hash_number(guint64 number, guint64 seed) {
    number = GUINT64_TO_LE(number);
    return tm_hash(tm_text_of((const char *)&number, sizeof number), seed);
}

/* 1.0 and 1 are one value: tools that copy JSON write either. */
static guint64 hash_real(double real) {
    if (fabs(real) < (double)G_MAXINT64 && real == trunc(real))
        return hash_number((guint64)(gint64)real, TM_JSON_INTEGER);
    guint64 bits;
    memcpy(&bits, &real, sizeof bits);
    return hash_number(bits, TM_JSON_REAL);
}

guint64 tm_json_hash(const TmJson *node) {
    guint64 hash = node ? node->type : TM_JSON_NULL;
    switch ((TmJsonType)hash) {
    case TM_JSON_NULL: break;
    case TM_JSON_BOOLEAN: return hash_number(node->as.boolean != FALSE, hash);
    case TM_JSON_INTEGER: return hash_number(node->as.integer, hash);
    case TM_JSON_REAL: return hash_real(node->as.real);
    case TM_JSON_STRING: return tm_hash(node->as.string, 0);
    case TM_JSON_ARRAY:
        TM_JSON_EACH (element, node) hash = hash_number(tm_json_hash(element), hash);
        break;
    case TM_JSON_OBJECT:
        TM_JSON_EACH (member, node) hash += tm_hash(tm_json_key(member), tm_json_hash(member));
        break;
    }
    return hash;
}
