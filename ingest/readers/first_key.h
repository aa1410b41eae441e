/* For formats whose records come either bare or wrapped in one document. */
#pragma once
#include "ingest/records.h"

/* The first key of the object that the input goes on with, else no text. Nothing is taken. */
TmText tm_first_key(const TmRecords *records);
