/* Finds where the secrets of a text are. Private to redaction.
 *
 * Vectorscan reports triggers, and a finder confirms each near the hit. Every rule remembers how
 * far it has looked and never looks there again, which keeps time linear in the text. */
#pragma once
#include "ingest/secret_rules.h"
#include "ingest/secret_view.h"

/* A secret's place in the source. */
typedef struct {
    gsize start, end;
    const char *kind;
    guint rank; /* where spans overlap, the lowest names the kind */
} TmSpan;

typedef struct {
    guint64 hash;
    TmSecretName meaning;
} TmKnownName;

typedef struct {
    const TmSecretRules *rules;
    TmSecretView view;
    GArray *spans;   /* of TmSpan */
    guint rank;      /* of the rule at work */
    gsize *looked;   /* for each rule, how far; counted from the start of the first text */
    gsize base;      /* where the present text begins in that count */
    GArray *encoded; /* of TmText: the parts of the source that hold web escapes */
    gsize tables_looked, lists_looked, tags_looked; /* as `looked` */
    guint dropped_lines;
    gboolean gave_up;
    TmKnownName names[512];
} TmSecretSearch;

void tm_secret_search_init(TmSecretSearch *search, const TmSecretRules *rules);
void tm_secret_search_clear(TmSecretSearch *search);

/* Leaves `spans` sorted and apart. If a limit is hit, a span covers the line, or the whole text
 * where a secret might reach beyond that. */
void tm_secret_search(TmSecretSearch *search, TmText text);
/* Makes that so again after more secrets were found. */
void tm_secret_search_settle(TmSecretSearch *search);
/* Widens each span to its lines. */
void tm_secret_search_drop_lines(TmSecretSearch *search);

/* For the finders. `secret` lies in the view's text. */
void tm_secret_found(TmSecretSearch *search, TmText secret, const char *kind);
/* As tm_regex_search(), but notes a limit in `gave_up`. */
gboolean tm_secret_match(TmSecretSearch *search, TmRegex *regex, TmText text, gsize from,
                         TmMatch *match);

/* The finders that are written in C. `hit` is where the trigger ends, and nothing before `looked`
 * is to be read again; both are offsets in the view's text. Each returns how far it has looked. */
gsize tm_secret_find_named(TmSecretSearch *search, gsize hit);
gsize tm_secret_find_key_after(TmSecretSearch *search, gsize hit, const char *kind);
gsize tm_secret_find_key_before(TmSecretSearch *search, gsize looked, gsize hit, const char *kind);
gsize tm_secret_find_inserted(TmSecretSearch *search, gsize looked, gsize hit);
gsize tm_secret_find_copied(TmSecretSearch *search, gsize looked, gsize hit);
gsize tm_secret_find_in_grid(TmSecretSearch *search, gsize looked, gsize hit);
/* `name`, in the view's text, may head a column. */
gsize tm_secret_find_column(TmSecretSearch *search, TmText name);
/* The quote at `end`, in the view's text, closes a secret's name, which may be one of the titles.
 */
void tm_secret_find_under_first_row(TmSecretSearch *search, const char *end);
/* `name`, in the view's text, ends its line with a colon. */
void tm_secret_find_nested(TmSecretSearch *search, TmText name);
/* The first long, random-looking word of `text` from `from` on. `data` is NULL if there is none. */
TmText tm_secret_next_odd_word(TmText text, gsize from);
/* Reports such a word if it has the form of a token. */
void tm_secret_find_prefixed(TmSecretSearch *search, TmText word);
