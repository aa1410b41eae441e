#include "base/prefilter.h"

#include "base/error.h"
#include "base/resource.h"

#include <hs.h>

struct TmPrefilter {
    hs_database_t *database;
    guint serial; /* unlike an address, never used again */
};

typedef struct {
    TmPrefilterHit hit;
    void *context;
} Callback;

/* Vectorscan wants scratch space for each thread, and one piece grows to fit every database.
 * Fitting it checks the whole database, so the latest that it fits are remembered. */
typedef struct {
    hs_scratch_t *space;
    guint fits[8];
} Scratch;

static gint last_serial;

static void scratch_free(void *scratch) {
    hs_free_scratch(((Scratch *)scratch)->space);
    g_free(scratch);
}

static hs_scratch_t *scratch_for(const TmPrefilter *prefilter) {
    static GPrivate key = G_PRIVATE_INIT(scratch_free);
    Scratch *scratch = g_private_get(&key);
    if (!scratch) g_private_set(&key, scratch = g_new0(Scratch, 1));
    guint *fit = &scratch->fits[prefilter->serial % G_N_ELEMENTS(scratch->fits)];
    if (*fit != prefilter->serial &&
        hs_alloc_scratch(prefilter->database, &scratch->space) != HS_SUCCESS)
        return NULL;
    *fit = prefilter->serial;
    return scratch->space;
}

TmPrefilter *tm_prefilter_load(const char *name, GError **error) {
    /* The build makes a database for each, so that a package runs on any processor. */
    static const char *const processors[] = {"avx2", "generic"};
    g_autoptr(TmPrefilter) prefilter = g_new0(TmPrefilter, 1);
    prefilter->serial = g_atomic_int_add(&last_serial, 1) + 1;
    for (gsize i = 0; i < G_N_ELEMENTS(processors); i++) {
        g_autofree char *file = g_strdup_printf("%s.%s.hs", name, processors[i]);
        TmText bytes = tm_resource(file);
        if (hs_deserialize_database(bytes.data, bytes.length, &prefilter->database) == HS_SUCCESS)
            return g_steal_pointer(&prefilter);
    }
    tm_fail(error, TM_ERROR_IO,
            "the built-in rules do not fit this processor or this version of Vectorscan; "
            "build tracemine again");
    return NULL;
}

void tm_prefilter_free(TmPrefilter *prefilter) {
    if (!prefilter) return;
    hs_free_database(prefilter->database);
    g_free(prefilter);
}

static int pass_on(unsigned rule, G_GNUC_UNUSED unsigned long long start, unsigned long long end,
                   G_GNUC_UNUSED unsigned flags, void *context) {
    const Callback *callback = context;
    return !callback->hit(rule, end, callback->context);
}

gboolean tm_prefilter_scan(const TmPrefilter *prefilter, TmText text, TmPrefilterHit hit,
                           void *context) {
    if (!text.length) return TRUE;
    hs_scratch_t *scratch = scratch_for(prefilter);
    if (!scratch || text.length > G_MAXUINT) return FALSE;
    hs_error_t status = hs_scan(prefilter->database, text.data, text.length, 0, scratch, pass_on,
                                &(Callback){hit, context});
    return status == HS_SUCCESS || status == HS_SCAN_TERMINATED;
}
