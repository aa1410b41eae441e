#include "ingest/member_names.h"

TmText tm_name_if_suspected(TmRedactor *redactor, TmText name) {
    return name.data && tm_redactor_suspects_name(redactor, name) ? name : tm_text(NULL);
}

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

TmSiblings tm_siblings_in(const TmJson *object, TmText name) {
    static const char *const titles[] = {"columns", "column_names", "columnNames", "fields",
                                         "header",  "headers",      NULL};
    TmSiblings siblings = {.object = object, .name = name};
    TM_JSON_EACH (member, object) {
        TmText key = tm_json_key(member);
        if (ends_in(key, "selector") || ends_in(key, "element") || ends_in(key, "locator"))
            siblings.field = member;
        if (member->type == TM_JSON_ARRAY && is_one_of(key, titles)) siblings.titles = member;
    }
    return siblings;
}

static gboolean is_typed_password(const TmSiblings *siblings, TmText key) {
    static const char *const typed[] = {"text", "keys", "value", NULL};
    static const char *const words[] = {"passw", "pwd", "passcode", "passphrase"};
    const char *field = tm_json_string(siblings->field, NULL);
    if (!field || !is_one_of(key, typed) || strcasestr(field, "passwordless")) return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        if (strcasestr(field, words[i])) return TRUE;
    return FALSE;
}

TmText tm_member_name(TmRedactor *redactor, const TmSiblings *siblings, TmText key) {
    if (is_typed_password(siblings, key)) return tm_text("password");
    const TmJson *object = siblings->object;
    TmText own = tm_name_if_suspected(redactor, key);
    if (ends_in(key, "value")) {
        TM_JSON_EACH (sibling, own.data ? NULL : object)
            if (sibling->type == TM_JSON_STRING &&
                (ends_in(tm_json_key(sibling), "name") || ends_in(tm_json_key(sibling), "key")))
                own = own.data ? own : tm_name_if_suspected(redactor, sibling->as.string);
        return own.data ? own : siblings->name;
    }
    if (may_be_key_material(key) &&
        (tm_json_has(object, "kty") || tm_json_equals(object, "kind", "Secret")))
        return tm_text("secret");
    if (own.data || !siblings->name.data || ends_in(key, "id") || ends_in(key, "name") ||
        ends_in(key, "hash"))
        return own;
    return tm_text("session"); /* a name that takes only long random values */
}
