/* How a store meets the disk while far more is written than will soon be read. */
#pragma once
#include "store/store.h"

/* Called on the store's thread as it starts and stops waiting for the disk. It may be NULL. */
typedef void (*TmDiskWait)(gboolean waits, void *context);

typedef struct TmStreaming TmStreaming;

/* While this lives, what is added to the store goes to the disk early, and leaves the system's
 * cache once it is synced. The store must be open to write, and be the last of the process's
 * connections to be freed. */
TmStreaming *tm_streaming_new(TmStore *store, TmDiskWait on_wait, void *context);
void tm_streaming_free(TmStreaming *streaming);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmStreaming, tm_streaming_free)
