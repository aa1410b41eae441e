/* Which table this is, and which run each row. Rows have no ids, so theirs are made from the
 * table's and their own content. A table keeps its id when it is saved again, mended or grown. */
#pragma once
#include "ingest/reader.h"

typedef struct TmTableIdentity TmTableIdentity;

TmTableIdentity *tm_table_identity_new(void);
void tm_table_identity_free(TmTableIdentity *identity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmTableIdentity, tm_table_identity_free)

/* First give it every row that can be read, in any order. */
void tm_table_identity_add(TmTableIdentity *identity, const TmJson *record);
/* Then this sets `reader->table`, */
void tm_table_identify(TmTableIdentity *identity, TmReader *reader);
/* and this, for each row in turn, the identity of the run that `reader` is at. */
void tm_table_identify_row(TmTableIdentity *identity, TmReader *reader, const TmJson *record);
