/* What a command answers: sentences and named tables of typed cells, in reading order. One result
 * is rendered as text, JSON, CSV or Markdown, so no command aligns or escapes anything itself. */
#pragma once
#include "base/json.h"

/* How a value reads in text and Markdown. JSON and CSV always hold it unrounded. */
typedef enum {
    TM_STYLE_TEXT,
    TM_STYLE_NUMBER,       /* 1,204 and 3.14 */
    TM_STYLE_RATE,         /* 0.42 as 42.0% */
    TM_STYLE_POINTS,       /* a difference of rates: -0.05 as -5.0 pts */
    TM_STYLE_CHANGE,       /* a relative change: 0.15 as +15.0% */
    TM_STYLE_P_VALUE,      /* 0.25 and <0.001 */
    TM_STYLE_DOLLARS,      /* $0.042 */
    TM_STYLE_DURATION,     /* milliseconds as 1m 05s */
    TM_STYLE_TIME,         /* milliseconds since 1970 as 2027-01-01 08:05 */
    TM_STYLE_PLAIN_NUMBER, /* of unknown meaning: 1204 and 3.14159 */
} TmStyle;

typedef enum {
    TM_FOR_SCRIPTS = 1 << 0, /* a column, or a table, of JSON and CSV alone */
    TM_FOR_PEOPLE = 1 << 1,  /* one of text and Markdown alone, such as an interval in words */
    TM_IF_GIVEN = 1 << 2,    /* people see it only if some row has a value */
    TM_IF_ROOM = 1 << 3,     /* a narrow terminal drops such columns, the last one first */
    TM_NEVER_CUT = 1 << 4,   /* an id that people type back */
    TM_WRAPPED = 1 << 5,     /* text that is too wide goes on below, in place of being cut */
} TmColumnFlags;

typedef struct {
    const char *name;
    const char *heading; /* for people; NULL for the name */
    TmStyle style;
    guint flags;
} TmColumn;

typedef struct TmPager TmPager;

typedef struct {
    const char *name;
    const char *title; /* for people; may be NULL */
    guint flags;       /* TM_FOR_SCRIPTS or TM_FOR_PEOPLE; people never see an empty table */
    GArray *columns;   /* of TmColumn */
    GPtrArray *rows;   /* each is a `const TmJson *` for every column, NULL where unknown */
    TmArena *arena;
    TmPager *pager; /* or NULL */
    guint last_put; /* private */
} TmTable;

/* Gives the rows of a table that is too long to hold, while it is rendered. The table's own rows
 * are then a sample: of each column the widest cell, and two that differ if any do. */
struct TmPager {
    /* Writes `out` and empties it, then gives the next rows. NULL at the end, or after a fault. */
    const TmTable *(*next)(TmPager *pager, GString *out);
    GError *fault;
};

/* Any table's rows: `for (const TmTable *page = NULL; tm_next_page(table, &page, out);)` */
static inline gboolean tm_next_page(const TmTable *table, const TmTable **page, GString *out) {
    *page = table->pager ? table->pager->next(table->pager, out) : *page ? NULL : table;
    return *page != NULL;
}

typedef enum {
    TM_PART_HEADLINE, /* the answer */
    TM_PART_SENTENCE,
    TM_PART_HINT,     /* what the result covers, or what to type next */
    TM_PART_VERBATIM, /* lines that keep their layout, such as a diff; for people alone */
    TM_PART_TABLE,
} TmPartKind;

typedef struct {
    TmPartKind kind;
    const char *text;
    TmTable *table;
} TmPart;

typedef struct {
    GArray *parts; /* of TmPart */
    TmArena *arena;
} TmResult;

TmResult *tm_result_new(void);
void tm_result_free(TmResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmResult, tm_result_free)

/* Adds words. JSON has them in a last table, `notes`. They may hold trace text. */
void tm_result_say(TmResult *result, TmPartKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Adds a table, which the result owns. `columns` ends with {0}, or is NULL. */
TmTable *tm_result_add_table(TmResult *result, const char *name, const char *title,
                             const TmColumn *columns);
TmTable *tm_result_table(const TmResult *result, const char *name);

/* Adds a copy of another result's table. */
TmTable *tm_result_copy_table(TmResult *result, const TmTable *table);

/* All columns come before the first row. */
void tm_table_add_column(TmTable *table, TmColumn column);
void tm_table_add_row(TmTable *table);

/* Adds a copy of a row of a table that has the same columns. */
void tm_table_copy_row(TmTable *table, const TmTable *from, guint row);

/* Each copies a value into the named column of the last row; NULL, TM_UNKNOWN and NAN stay null. */
void tm_table_put(TmTable *table, const char *column, const TmJson *value);
void tm_table_put_text(TmTable *table, const char *column, const char *text);
void tm_table_put_integer(TmTable *table, const char *column, gint64 integer);
void tm_table_put_real(TmTable *table, const char *column, double real);
void tm_table_put_boolean(TmTable *table, const char *column, gboolean boolean);

/* The same for a value that is in the table's arena already. */
void tm_table_put_kept(TmTable *table, const char *column, const TmJson *value);

static inline const TmJson *tm_table_cell(const TmTable *table, guint row, guint column) {
    return ((const TmJson **)table->rows->pdata[row])[column];
}

/* The same by the column's name, which the table must have. */
const TmJson *tm_table_get(const TmTable *table, guint row, const char *column);

/* For sentences. The text is kept in `arena`; NAN reads as "-". */
const char *tm_format(TmArena *arena, TmStyle style, double value);
/* "35.1% to 49.0%" */
const char *tm_format_interval(TmArena *arena, TmStyle style, double low, double high);
/* "1 run", "3,000 runs", "2 batches" */
const char *tm_format_count(TmArena *arena, gint64 count, const char *noun);
