#include "base/text.h"

#ifdef TM_XXHASH_DISPATCHES
#define XXH_DISPATCH_DISABLE_REPLACE
#include <xxh_x86dispatch.h>
#endif
#define XXH_INLINE_ALL
#include <xxhash.h>

guint64 tm_hash(TmText text, guint64 seed) {
    const char *data = text.data ? text.data : "";
#ifdef TM_XXHASH_DISPATCHES
    /* The same hash, by the widest instructions that the processor has. */
    if (text.length > XXH3_MIDSIZE_MAX)
        return XXH3_64bits_withSeed_dispatch(data, text.length, seed);
#endif
    /* The two agree for seed 0, and the plain one is faster. */
    return seed ? XXH3_64bits_withSeed(data, text.length, seed) : XXH3_64bits(data, text.length);
}
