/* The starting points of a night's trials. Each fixture is unpacked once, and set up once for each
 * distinct `setup`; trials copy the result. Any thread may ask. */
#pragma once
#include "runner/glob.h"
#include "runner/sandbox.h"
#include "runner/suite.h"

typedef struct {
    const TmFiles *original;      /* the fixture as it came */
    const TmIgnoreRules *ignored; /* by that */
    const TmFiles *workspace;     /* after set-up */
    const TmFiles *home;          /* likewise: the caches of package managers */
} TmStart;

typedef struct TmStock TmStock;

/* `mounts` are shown to set-up commands and checks besides each item's own. Both are borrowed. */
TmStock *tm_stock_new(const TmIsolation *isolation, const char *const *mounts);
void tm_stock_free(TmStock *stock);

/* The item's starting point, which lasts as long as the stock. Making it is tried at most `tries`
 * times in the night; after that the last error is returned. */
const TmStart *tm_stock_get(TmStock *stock, const TmItem *item, guint tries, GError **error);

/* A sandbox for an item's own programs, as opposed to the agent. `arena` must outlive it. */
TmSandbox *tm_stock_sandbox(const TmStock *stock, const TmItem *item, const char *workspace,
                            const char *folder, const char *const *hosts, TmArena *arena,
                            GError **error);
