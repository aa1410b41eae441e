/* A result as bytes. Trace text stays text in each format: it cannot steer a terminal, become
 * markup, or start a spreadsheet formula. */
#pragma once
#include "report/result.h"

typedef enum { TM_OUTPUT_TABLE, TM_OUTPUT_JSON, TM_OUTPUT_CSV, TM_OUTPUT_MARKDOWN } TmOutputFormat;

typedef struct {
    TmOutputFormat format;
    guint width; /* of the terminal, or 0 to cut nothing */
    gboolean colour;
    const char *only_table; /* or NULL. CSV holds one table: this one, else the first */
} TmOutput;

typedef gboolean (*TmWrite)(TmText text, GError **error);

/* Fails only if `only_table` is not in the result, or a pager does. */
gboolean tm_render(GString *out, const TmResult *result, const TmOutput *output, GError **error);

/* The parts of tm_render(), which also serve output that streams. */
void tm_render_text(GString *out, const TmResult *result, const TmOutput *output);
void tm_render_markdown(GString *out, const TmResult *result, const TmOutput *output);
void tm_render_json_row(GString *out, const TmTable *table, guint row);
void tm_render_csv_table(GString *out, const TmTable *table, gboolean with_headings);
void tm_render_markdown_table(GString *out, const TmTable *table, gboolean with_headings);

/* For the formats that people read. */
gboolean tm_part_for_people(const TmPart *part, const TmOutput *output);
gboolean tm_column_for_people(const TmTable *table, guint column);
/* One harmless line, kept in `arena`. */
const char *tm_cell_for_people(TmArena *arena, const TmTable *table, guint row, guint column);
/* The columns of a terminal that this line takes. */
guint tm_cell_width(TmArena *arena, const TmTable *table, guint row, guint column);
