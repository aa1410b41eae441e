#include "ingest/member_names.h"

#include "ingest/secret_values.h"

enum {
    MAX_TITLE_BYTES = 200, /* a title is read again for each row */
    MAX_PAIR_MEMBERS = 64, /* and these for each value */
    TITLES_DEPTH = 2,      /* as in schema.fields */
};

/* Every key of a night is asked this, and its last letter mostly settles it. */
static inline gboolean ends_in(TmText key, const char *word) {
    gsize length = strlen(word);
    return key.length >= length && (key.data[key.length - 1] | 0x20) == word[length - 1] &&
           !g_ascii_strncasecmp(key.data + key.length - length, word, length);
}

static gboolean is_one_of(TmText key, const char *const *names) {
    for (; *names; names++)
        if (key.length == strlen(*names) && ends_in(key, *names)) return TRUE;
    return FALSE;
}

gboolean tm_key_names_environment(TmText key) {
    static const char *const names[] = {"env",      "environ", "environment",
                                        "env_vars", "envVars", NULL};
    return is_one_of(key, names);
}

/* Members that are secret in a Kubernetes Secret, or in a JSON Web Key. */
static gboolean may_be_key_material(TmText key) {
    static const char *const names[] = {"data", "stringData", "k",  "d",  "p",
                                        "q",    "dp",         "dq", "qi", NULL};
    return g_strv_contains(names, key.data);
}

gboolean tm_key_may_matter(TmText key) {
    return tm_key_names_environment(key) || ends_in(key, "value") || may_be_key_material(key);
}

TmSecretName tm_column_name(const TmRedactor *redactor, const TmJson *title) {
    TmText name = tm_json_text(title, tm_json_first(title) ? "name" : NULL);
    return tm_redactor_read_name(redactor, name.length > MAX_TITLE_BYTES ? tm_text(NULL) : name);
}

const TmJson *tm_header_among(const TmRedactor *redactor, const TmJson *rows) {
    const TmJson *row = tm_json_first(rows);
    while (row->count < 2 && row->next && row->count < tm_json_last(rows)->count) row = row->next;
    if (row->type != TM_JSON_ARRAY) return NULL;
    gboolean has_secrets = FALSE;
    TM_JSON_EACH (cell, row) {
        if (cell->type != TM_JSON_STRING) return NULL;
        TmSecretName meaning = tm_column_name(redactor, cell);
        if (row->count == 2 && cell->next &&
            tm_is_pair(cell->as.string, meaning, tm_json_text(cell->next, NULL)))
            return NULL;
        has_secrets |= tm_heads_secrets(cell->as.string, meaning);
    }
    return has_secrets ? row : NULL;
}

/* A list in `object` that has a title for each of `width` cells, and a secret's among them. */
static const TmJson *titles_in(const TmRedactor *redactor, const TmJson *object, guint width,
                               int depth) {
    const TmJson *titles = NULL;
    TM_JSON_EACH (member, object) {
        if (member->type == TM_JSON_ARRAY && member->count >= width)
            TM_JSON_EACH (title, member)
                if (tm_column_name(redactor, title).sign) return member;
        if (!titles && member->type == TM_JSON_OBJECT && depth > 1)
            titles = titles_in(redactor, member, width, depth - 1);
    }
    return titles;
}

static gboolean is_password_field(const TmRedactor *redactor, const TmJson *node,
                                  const char *path) {
    return tm_redactor_is_password_field(redactor, tm_json_text(node, path));
}

/* The keys of what is to be typed, if `member` chooses a password field. */
static const char *const *typed_keys(const TmRedactor *redactor, const TmJson *object,
                                     const TmJson *member) {
    static const char *const typed[] = {"value", "text", "keys", NULL};
    TmText key = tm_json_key(member);
    if (ends_in(key, "selector") || ends_in(key, "element") || ends_in(key, "locator"))
        return is_password_field(redactor, member, NULL) ? typed : NULL;
    /* Beside "by", as in Selenium, the "value" is the selector. */
    gboolean is_by =
        key.length == strlen("by") && ends_in(key, "by") && object->count <= MAX_PAIR_MEMBERS;
    return is_by && is_password_field(redactor, object, "value") ? typed + 1 : NULL;
}

TmSiblings tm_siblings_in(const TmRedactor *redactor, const TmJson *object, TmSecretName name) {
    TmSiblings siblings = {.object = object, .name = name};
    const TmJson *row = NULL;
    TM_JSON_EACH (member, object) {
        if (member->type == TM_JSON_STRING && !siblings.typed_keys)
            siblings.typed_keys = typed_keys(redactor, object, member);
        else if (!row && tm_holds_rows(member))
            row = tm_json_first(member);
    }
    if (row) siblings.titles = titles_in(redactor, object, row->count, TITLES_DEPTH);
    return siblings;
}

static const TmSecretName TYPED = {TM_SIGN_TYPED, FALSE, "password"};

/* What the "value" of `object` is called by a sibling. */
static TmSecretName name_in_pair(const TmRedactor *redactor, const TmJson *object) {
    if (tm_json_equals(object, "type", "textbox") && is_password_field(redactor, object, "name"))
        return TYPED;
    TmSecretName name = {0};
    TM_JSON_EACH (sibling, object) {
        TmText key = tm_json_key(sibling);
        if (!name.sign && (ends_in(key, "name") || ends_in(key, "key") || ends_in(key, "label")))
            name = tm_redactor_read_name(redactor, tm_json_text(sibling, NULL));
    }
    return name;
}

TmSecretName tm_member_name(const TmRedactor *redactor, const TmSiblings *siblings, TmText key) {
    if (siblings->typed_keys && is_one_of(key, siblings->typed_keys)) return TYPED;
    const TmJson *object = siblings->object;
    TmSecretName own = tm_redactor_read_name(redactor, key);
    if (ends_in(key, "value")) {
        if (!own.sign && object->count <= MAX_PAIR_MEMBERS) own = name_in_pair(redactor, object);
        return own.sign ? own : siblings->name;
    }
    if (may_be_key_material(key) &&
        (tm_json_has(object, "kty") || tm_json_equals(object, "kind", "Secret")))
        return (TmSecretName){TM_SIGN_PASSWORD, FALSE, "secret"};
    if (own.sign || !siblings->name.sign || ends_in(key, "id") || ends_in(key, "name") ||
        ends_in(key, "hash"))
        return own;
    return (TmSecretName){TM_SIGN_FAINT, FALSE, "secret"};
}
