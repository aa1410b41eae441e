/* Groups patterns that say the same in other words. */
#pragma once
#include "base/config.h"
#include "mine/catalog.h"

/* A measure of how alike the texts of a list are. */
typedef struct {
    double (*between)(const void *data, guint a, guint b); /* 1 for the same text */
    void *data;
    GDestroyNotify free;
    double least; /* from here on, two texts are taken to say the same */
} TmLikeness;

void tm_likeness_clear(TmLikeness *likeness);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmLikeness, tm_likeness_clear)

/* Comparing all with all takes the square of their number, so only this many are looked at. */
enum { TM_MOST_COMPARED = 2000 };

/* Of TmMined, in the order of a ranked catalog: each family, but each of a judge's remarks by
 * itself, as those share a family by their category alone. */
GPtrArray *tm_things_to_compare(const TmCatalog *catalog);

/* What the first of `patterns` (TmMined) say, then NULL. The list is kept in `arena`. */
const char **tm_pattern_texts(const GPtrArray *patterns, TmArena *arena);

/* The cosine of their word stems, weighted by rarity (TF-IDF). */
TmLikeness tm_likeness_by_words(const char *const *texts);
/* That of their embeddings if the settings name `models.embeddings`, and else the above. */
gboolean tm_likeness_of(const TmConfig *settings, const char *const *texts, TmLikeness *likeness,
                        GError **error);

typedef struct {
    GPtrArray *members; /* of TmMined, in the order given */
    double likeness;    /* of the member that fits least; 1 for a group of one */
} TmSimilar;

/* Of TmSimilar. Each pattern that has a text joins the group that it is most like, or starts one.
 * `likeness` is of tm_pattern_texts(patterns). */
GArray *tm_group_similar(const GPtrArray *patterns, const TmLikeness *likeness);
