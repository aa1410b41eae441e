/* What a workspace starts as: a folder, an archive, or a git repository at a revision. */
#pragma once
#include "runner/form.h"

typedef struct {
    const char *path;   /* real; NULL for an empty workspace */
    const char *commit; /* in full, if it is a repository */
    const char *suite;  /* its place in the repository, if the commit's history holds it */
} TmFixture;

/* Reads a path, PATH@REVISION, or {"git": PATH, "revision": REVISION}. */
TmFixture tm_fixture_read(const TmForm *form, const char *key);

/* Fills the new folder `to`. The source is only read. An archive can write nowhere else, and of a
 * repository only the history up to the commit is copied. */
gboolean tm_fixture_unpack(const TmFixture *fixture, const char *to, GError **error);
