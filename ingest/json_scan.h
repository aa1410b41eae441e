/* Finds where a JSON value ends without parsing it, so that a long array is parsed an element at a
 * time and a format is recognised from the start of a file. */
#pragma once
#include "base/json_parse.h"

/* All zero starts a scan. */
typedef struct {
    gsize at;
    gsize whole; /* up to here the text needs nothing but closing brackets */
    guint depth;
    gboolean in_string;
    char closers[TM_JSON_MAX_DEPTH];
} TmJsonScan;

/* `text` starts with the value. TRUE if that ends at `scan->at`; else call again with more text. */
gboolean tm_json_scan(TmJsonScan *scan, TmText text);

/* After a scan that returned FALSE: appends as much of the value as is whole, and closes it. */
void tm_json_scan_close(const TmJsonScan *scan, TmText text, GString *out);
