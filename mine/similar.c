#include "mine/similar.h"

#include "mine/naming.h"
#include "mine/population.h"
#include "model/embeddings.h"

/* A newcomer is held against a group's first few members only, so that groups do not drift. */
enum { MEMBERS_COMPARED = 3, STEM_CHARACTERS = 6 };

static const double LEAST_WORD_LIKENESS = 0.45;

void tm_likeness_clear(TmLikeness *likeness) {
    if (likeness->free) likeness->free(likeness->data);
    *likeness = (TmLikeness){0};
}

GPtrArray *tm_things_to_compare(const TmCatalog *catalog) {
    GPtrArray *things = g_ptr_array_new();
    for (guint i = 0; i < catalog->families->len; i++) {
        TmMined *family = catalog->families->pdata[i];
        if (family->members->len == 1 ||
            (tm_pattern_is_remark(&family->pattern) && !family->family_by_person))
            g_ptr_array_extend(things, family->members, NULL, NULL);
        else
            g_ptr_array_add(things, family);
    }
    return things;
}

const char **tm_pattern_texts(const GPtrArray *patterns, TmArena *arena) {
    guint count = MIN(patterns->len, TM_MOST_COMPARED);
    const char **texts = tm_arena_new0(arena, const char *, count + 1);
    for (guint i = 0; i < count; i++) {
        const TmPattern *pattern = &((const TmMined *)patterns->pdata[i])->pattern;
        texts[i] =
            tm_pattern_is_remark(pattern) && pattern->subject ? pattern->subject : pattern->title;
    }
    return texts;
}

/* Empty for a word that says nothing by itself. */
static TmText stem_of(const char *word) {
    static const char *const empty[] = {
        "a",      "an",   "and",   "are",    "as",   "at",   "be",     "by",   "for",
        "from",   "in",   "is",    "it",     "must", "of",   "on",     "or",   "s",
        "should", "so",   "that",  "the",    "to",   "was",  "we",     "when", "its",
        "this",   "with", "error", "always", "you",  "your", "please", NULL};
    static const char *const endings[] = {"ing", "ed", "es", "ly", "s", "e"};
    if (g_strv_contains(empty, word)) return tm_text("");
    TmText stem = tm_text(word);
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++)
        if (stem.length >= strlen(endings[i]) + 3 && g_str_has_suffix(word, endings[i])) {
            stem.length -= strlen(endings[i]);
            break;
        }
    return tm_text_head(stem, STEM_CHARACTERS);
}

typedef struct {
    guint word;
    double weight;
} Term;

static int by_word(const void *left, const void *right) {
    guint a = ((const Term *)left)->word, b = ((const Term *)right)->word;
    return (a > b) - (a < b);
}

/* Each stem once, in the order of their numbers. */
static GArray *terms_of(const char *text, GHashTable *numbers) {
    GArray *terms = g_array_new(FALSE, FALSE, sizeof(Term));
    g_auto(GStrv) words = g_str_tokenize_and_fold(text, NULL, NULL);
    for (char **word = words; *word; word++) {
        TmText stem = stem_of(*word);
        if (!stem.length) continue;
        Term term = {tm_number_of(numbers, tm_hash(stem, 0)), 1};
        if (g_array_binary_search(terms, &term, by_word, NULL)) continue;
        g_array_append_val(terms, term);
        g_array_sort(terms, by_word);
    }
    return terms;
}

static double cosine(const void *data, guint a, guint b) {
    const GArray *left = ((const GPtrArray *)data)->pdata[a];
    const GArray *right = ((const GPtrArray *)data)->pdata[b];
    double sum = 0;
    for (guint i = 0, j = 0; i < left->len && j < right->len;) {
        const Term *x = &g_array_index(left, Term, i), *y = &g_array_index(right, Term, j);
        if (x->word == y->word) sum += x->weight * y->weight;
        i += x->word <= y->word;
        j += y->word <= x->word;
    }
    return sum;
}

/* Rarity counts less than is usual, or an idea that many judges share would lose its own words. */
static void weigh(GArray *terms, const guint *texts_with, guint text_count) {
    double squares = 0;
    for (guint i = 0; i < terms->len; i++) {
        Term *term = &g_array_index(terms, Term, i);
        term->weight = sqrt(1 + log((1.0 + text_count) / (1.0 + texts_with[term->word])));
        squares += term->weight * term->weight;
    }
    for (guint i = 0; i < terms->len; i++) g_array_index(terms, Term, i).weight /= sqrt(squares);
}

TmLikeness tm_likeness_by_words(const char *const *texts) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    GPtrArray *vectors = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (; *texts; texts++) g_ptr_array_add(vectors, terms_of(*texts, numbers));
    g_autofree guint *texts_with = g_new0(guint, g_hash_table_size(numbers) + 1);
    for (guint i = 0; i < vectors->len; i++) {
        const GArray *terms = vectors->pdata[i];
        for (guint j = 0; j < terms->len; j++) texts_with[g_array_index(terms, Term, j).word]++;
    }
    for (guint i = 0; i < vectors->len; i++) weigh(vectors->pdata[i], texts_with, vectors->len);
    return (TmLikeness){cosine, vectors, (GDestroyNotify)g_ptr_array_unref, LEAST_WORD_LIKENESS};
}

gboolean tm_likeness_of(const TmConfig *settings, const char *const *texts, TmLikeness *likeness,
                        GError **error) {
    g_autoptr(TmModels) models = tm_models_new(settings, NULL, error);
    if (!models) return FALSE;
    const TmEndpoint *endpoint = *texts ? models->embeddings : NULL;
    if (!endpoint) return *likeness = tm_likeness_by_words(texts), TRUE;
    TmEmbeddings *vectors =
        tm_endpoint_check(endpoint, error) ? tm_embed(endpoint, texts, error) : NULL;
    if (!vectors) return FALSE;
    *likeness =
        (TmLikeness){tm_embeddings_cosine, vectors, tm_embeddings_free, endpoint->least_likeness};
    return TRUE;
}

static void similar_clear(void *group) {
    g_ptr_array_unref(((TmSimilar *)group)->members);
}

GArray *tm_group_similar(const GPtrArray *patterns, const TmLikeness *likeness) {
    typedef struct {
        guint text, group;
    } Anchor;
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(TmSimilar));
    g_array_set_clear_func(groups, similar_clear);
    g_autoptr(GArray) anchors = g_array_new(FALSE, FALSE, sizeof(Anchor));
    for (guint i = 0; i < MIN(patterns->len, TM_MOST_COMPARED); i++) {
        Anchor joined = {i, groups->len};
        double best = 0;
        for (guint j = 0; j < anchors->len; j++) {
            const Anchor *anchor = &g_array_index(anchors, Anchor, j);
            double found = likeness->between(likeness->data, i, anchor->text);
            if (found >= likeness->least && found > best)
                best = found, joined.group = anchor->group;
        }
        if (joined.group == groups->len)
            g_array_append_vals(groups, &(TmSimilar){g_ptr_array_new(), best = 1}, 1);
        TmSimilar *group = &g_array_index(groups, TmSimilar, joined.group);
        g_ptr_array_add(group->members, patterns->pdata[i]);
        group->likeness = fmin(group->likeness, best);
        if (group->members->len <= MEMBERS_COMPARED) g_array_append_val(anchors, joined);
    }
    return groups;
}
