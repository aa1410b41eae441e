/* JSON text to the tree of json.h.
 *
 * Real logs hold what strict JSON forbids. NaN and Infinity read as null, half a surrogate pair
 * and invalid UTF-8 as U+FFFD, and a number too large for 64 bits as a string. */
#pragma once
#include "base/json.h"
G_BEGIN_DECLS

enum {
    TM_JSON_MAX_DEPTH = 500,         /* half of what SQLite's JSON functions take */
    TM_JSON_MAX_MILLION_VALUES = 30, /* as trees they take what the largest record may: 4 GB */
    TM_JSON_PADDING = 64,
};

typedef struct TmJsonParser TmJsonParser;

TmJsonParser *tm_json_parser_new(void);
void tm_json_parser_free(TmJsonParser *parser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmJsonParser, tm_json_parser_free)

/* Both return a tree that lasts until the parser's next use; tm_json_copy() keeps it. The second
 * saves a copy of the text, but TM_JSON_PADDING readable bytes must follow it. The error is
 * TM_ERROR_PARSE, TM_ERROR_CUT_SHORT or TM_ERROR_LIMIT, and does not quote the text. */
const TmJson *tm_json_parse(TmJsonParser *parser, TmText text, GError **error);
const TmJson *tm_json_parse_padded(TmJsonParser *parser, TmText text, GError **error);

/* The line within the text, from 1, of the last error. */
guint tm_json_parser_error_line(const TmJsonParser *parser);

/* For small texts: a tree that depends on `arena` alone, or NULL if `text` is not JSON. */
TmJson *tm_json_read(TmArena *arena, TmText text);

G_END_DECLS
