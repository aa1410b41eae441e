/* simdjson behind C. For json_parse.c alone. */
#pragma once
#include "base/json.h"
G_BEGIN_DECLS

typedef struct TmSimdjson TmSimdjson;

TmSimdjson *tm_simdjson_new(void);
void tm_simdjson_free(TmSimdjson *parser);

/* NULL if `text` is not strict JSON. The tree's strings last until the next call. */
TmJson *tm_simdjson_parse(TmSimdjson *parser, TmArena *arena, TmText text, gboolean padded,
                          gboolean *too_deep);

gboolean tm_simdjson_is_utf8(TmText text);

G_END_DECLS
