/* One tree for all that is read, JSON and YAML alike, and for event payloads.
 *
 * Nodes live in an arena. Every accessor takes NULL and a node of the wrong type, and then answers
 * "not given", so that readers need no checks on the way down. */
#pragma once
#include "base/arena.h"
#include "base/text.h"

#include <math.h>
G_BEGIN_DECLS

/* An integer that the source does not give. For a real number it is NAN, for text NULL. */
#define TM_UNKNOWN G_MININT64

typedef enum {
    TM_JSON_NULL,
    TM_JSON_BOOLEAN,
    TM_JSON_INTEGER,
    TM_JSON_REAL,
    TM_JSON_STRING,
    TM_JSON_ARRAY,
    TM_JSON_OBJECT,
} TmJsonType;

typedef struct TmJson TmJson;
struct TmJson {
    const char *key; /* of an object's member; it ends in NUL */
    TmJson *next;
    union {
        gboolean boolean;
        gint64 integer;
        double real;
        TmText string; /* a parser's strings end in NUL */
        struct {
            TmJson *first, *last;
        } children;
    } as;
    guint32 key_length;
    guint32 count; /* of children */
    guint32 line;  /* in a YAML file, else 0 */
    TmJsonType type;
};

static inline gboolean tm_json_is(const TmJson *node, TmJsonType type) {
    return node && node->type == type;
}

static inline const TmJson *tm_json_first(const TmJson *node) {
    return node && node->type >= TM_JSON_ARRAY ? node->as.children.first : NULL;
}

static inline const TmJson *tm_json_last(const TmJson *node) {
    return node && node->type >= TM_JSON_ARRAY ? node->as.children.last : NULL;
}

static inline TmText tm_json_key(const TmJson *member) {
    return tm_text_of(member->key, member->key_length);
}

/* Visits the elements of an array or the members of an object. */
#define TM_JSON_EACH(child, node)                                                                  \
    for (const TmJson *child = tm_json_first(node); child; child = child->next)

/* The member named `key`, dots and all. NULL if it is missing or null. */
static inline const TmJson *tm_json_member(const TmJson *object, const char *key) {
    if (!tm_json_is(object, TM_JSON_OBJECT)) return NULL;
    TM_JSON_EACH (member, object)
        if (tm_text_is(tm_json_key(member), key)) return member->type ? member : NULL;
    return NULL;
}

/* The node at a `path` such as "info.choices.0.text". A NULL path is `node` itself. The result is
 * NULL if it is missing or null. The typed accessors below take the same paths. */
const TmJson *tm_json_get(const TmJson *node, const char *path);
/* Whether `object` has this member, even as null. */
gboolean tm_json_has(const TmJson *object, const char *key);

static inline TmText tm_json_text(const TmJson *node, const char *path) {
    if (path) node = tm_json_get(node, path);
    return tm_json_is(node, TM_JSON_STRING) ? node->as.string : tm_text(NULL);
}

const char *tm_json_string(const TmJson *node, const char *path);
gboolean tm_json_equals(const TmJson *node, const char *path, const char *string);
gboolean tm_json_true(const TmJson *node, const char *path);
/* These two also read a number that was written as a string. Else TM_UNKNOWN, and NAN. */
gint64 tm_json_integer(const TmJson *node, const char *path);
double tm_json_real(const TmJson *node, const char *path);
/* A string as it is; any other value as JSON, kept in `arena`. For ids that may be numbers. */
const char *tm_json_as_string(TmArena *arena, const TmJson *node, const char *path);

static inline TmJson *tm_json_new(TmArena *arena, TmJsonType type) {
    TmJson *node = (TmJson *)memset(tm_arena_alloc(arena, sizeof *node), 0, sizeof *node);
    node->type = type;
    return node;
}

static inline void tm_json_link(TmJson *parent, TmJson *child) {
    child->next = NULL;
    if (parent->count++)
        parent->as.children.last->next = child;
    else
        parent->as.children.first = child;
    parent->as.children.last = child;
}

/* Building. Keys and strings are borrowed, not copied. A value that is not given (NULL, TM_UNKNOWN,
 * NAN) adds nothing. `key` is NULL for an element of an array. */
TmJson *tm_json_add(TmArena *arena, TmJson *parent, const char *key, TmJsonType type);
void tm_json_add_text(TmArena *arena, TmJson *parent, const char *key, TmText text);
void tm_json_add_string(TmArena *arena, TmJson *parent, const char *key, const char *string);
void tm_json_add_integer(TmArena *arena, TmJson *parent, const char *key, gint64 integer);
void tm_json_add_real(TmArena *arena, TmJson *parent, const char *key, double real);
void tm_json_add_boolean(TmArena *arena, TmJson *parent, const char *key, gboolean boolean);
/* Adds a node of another tree, whose children it then shares. */
void tm_json_add_node(TmArena *arena, TmJson *parent, const char *key, const TmJson *node);

/* A copy that depends on nothing but `arena`. */
TmJson *tm_json_copy(TmArena *arena, const TmJson *node);
/* A new object with the members of both; `over` wins, and objects within are joined likewise. */
TmJson *tm_json_overlay(TmArena *arena, const TmJson *under, const TmJson *over);
/* The same for equal values, whatever the order of members. Ids are made of it. */
guint64 tm_json_hash(const TmJson *node);

/* Append compact JSON. Text must be valid UTF-8. A real number that is not finite is null. */
void tm_json_write(GString *out, const TmJson *node);
/* An object, less one member of it (or none, for NULL). */
void tm_json_write_object(GString *out, const TmJson *object, const TmJson *left_out);
void tm_json_write_text(GString *out, TmText text);
void tm_json_write_integer(GString *out, gint64 integer); /* TM_UNKNOWN is null */
void tm_json_write_real(GString *out, double real);

G_END_DECLS
