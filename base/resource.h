/* Files embedded at build time: SQL, rules, templates and the report's page. */
#pragma once
#include "base/text.h"

/* The file with this path in the source tree, such as "sql/schema/001.sql". It ends in NUL and
 * lasts as long as the program. Asking for one that is not embedded is a bug. */
TmText tm_resource(const char *name);

/* The sorted names within an embedded folder; those of folders end in "/". */
GStrv tm_resource_list(const char *folder);
