/* Which models there are, and how each is reached: `models:` in tracemine.yaml, and the options
 * that override it. Nothing here touches the network. */
#pragma once
#include "base/price_list.h"

typedef enum { TM_API_OPENAI, TM_API_ANTHROPIC } TmApi;

typedef struct {
    TmApi api;
    const char *url;    /* of the call itself */
    const char *origin; /* its scheme, host and port, which is all that messages show */
    const char *model;
    const TmPrice *price;     /* or NULL */
    const char *key_variable; /* or NULL */
    const char *key;          /* its value; NULL if there is none */
    gint64 timeout_ms, pause_ms;
    const TmJson *parameters; /* laid over each request; may be NULL */
    double least_likeness;    /* of embeddings: the cosine from which two texts say the same */
} TmEndpoint;

enum { TM_MAX_JUDGES = 2 };

typedef struct TmModels {
    const TmEndpoint *judges[TM_MAX_JUDGES];
    guint judge_count;
    const TmEndpoint *examiner;   /* the first judge, as far as nothing else is said; or NULL */
    const TmEndpoint *embeddings; /* or NULL */
    double least_confidence;      /* a review below it waits for a person */
    double review_share;          /* of the runs that could be reviewed */
    TmPriceList prices;           /* of these models, and of agents' */
    const char **key_variables;   /* the variables of all keys that are set; then NULL */
    TmArena *arena;
} TmModels;

/* `overrides` (or NULL) has the form of `models:`, and may give `reviewSample`. Its `judge` is laid
 * over the first judge of the settings, and a second judge stays unless it names another model or
 * address. A key is never inherited by another origin. Both arguments must outlive the result. */
TmModels *tm_models_new(const TmConfig *settings, const TmJson *overrides, GError **error);
void tm_models_free(TmModels *models);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmModels, tm_models_free)

/* Fails if the endpoint names a key that is not there to be sent. */
gboolean tm_endpoint_check(const TmEndpoint *endpoint, GError **error);
