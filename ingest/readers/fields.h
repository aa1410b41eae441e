/* The usual names under which free-form sources give a run's labels and results. */
#pragma once
#include "ingest/reader.h"

typedef enum {
    TM_FIELD_CASE,
    TM_FIELD_RUN_ID,
    TM_FIELD_OUTCOME,
    TM_FIELD_SCORE,
    TM_FIELD_ERROR,
    TM_FIELD_TRIAL,
    TM_FIELD_HARNESS,
    TM_FIELD_MODEL,
    TM_FIELD_SUITE,
    TM_FIELD_BATCH,
    TM_FIELD_CATEGORY,
    TM_FIELD_DIFFICULTY,
    TM_FIELD_DATE,
    TM_FIELD_COST,
    TM_FIELD_INPUT_TOKENS,
    TM_FIELD_CACHED_TOKENS,
    TM_FIELD_OUTPUT_TOKENS,
    TM_FIELD_DURATION_MS,
    TM_FIELD_DURATION_S,
    TM_FIELDS,
} TmField;

/* Its name in a native payload. */
const char *tm_field_name(TmField field);

/* What --map gives for the field, or NULL. */
const char *tm_field_mapped(const TmReadOptions *options, TmField field);
/* Fails if --map has a key that is no field's, nor (if `event_types`) an event type. */
gboolean tm_fields_check_map(const TmReadOptions *options, gboolean event_types, GError **error);

/* Finds each field among the members of `record`: where --map says, else under the first of its
 * usual names, whatever the letter case and punctuation. A member may be null, and serves one field
 * only. Where `record` has none, the result is NULL. */
void tm_fields_find(const TmReadOptions *options, const TmJson *record,
                    const TmJson *found[TM_FIELDS]);

/* A verdict as people write it: pass, TRUE, y, a tick, "failed: why". FALSE for anything else. */
gboolean tm_verdict_in_words(const TmJson *value, TmOutcome *outcome);
