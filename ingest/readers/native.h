/* The envelope of a native event, for the readers of other containers that hold the same. */
#pragma once
#include "ingest/reader.h"

/* Sends one native event on. Those of one run that follow each other are closed together, so the
 * last call is with NULL. A faulty one is reported. */
void tm_native_emit(TmReader *reader, const TmJson *record);
