/* Tables that are written as lists in brackets: SQL's INSERT, and the columns and rows of JSON or
 * Python. A row counts if it has as many cells as the header. */
#include "ingest/secret_values.h"

enum {
    MAX_CELLS = 64,
    MAX_LIST_BYTES = 16000,
    REACH_BYTES = 1000, /* between a header and its rows */
    MAX_PREFIX_BYTES = 60,
};

typedef struct {
    TmText text;
    gboolean quoted;
} Cell;

typedef struct {
    Cell cells[MAX_CELLS];
    guint count;
} Row;

typedef struct {
    TmSecretSearch *search;
    const char *first, *limit; /* of the whole text */
    TmSecretName columns[MAX_CELLS];
    guint count;
} Grid;

static Grid grid_in(TmSecretSearch *search) {
    TmText text = search->view.text;
    return (Grid){.search = search, .first = text.data, .limit = text.data + text.length};
}

/* The quote that closes the one at `opening`, or `limit`. One that is escaped more deeply is text.
 */
static const char *closing_quote(const Grid *grid, const char *opening, const char *limit) {
    const TmSecretView *view = &grid->search->view;
    gsize depth = tm_secret_view_depth(view, opening);
    for (const char *at = opening + 1; (at = memchr(at, *opening, limit - at)); at++) {
        if (tm_secret_view_depth(view, at) > depth) continue;
        if (at + 1 == limit || at[1] != *opening) return at;
        at++; /* SQL doubles it */
    }
    return limit;
}

/* Reads the cell at `start`, and returns the comma or bracket after it, or `limit`. A cell that has
 * a string is that string, whatever stands around it: a log's prefix, a cast. */
static const char *read_cell(const Grid *grid, const char *start, const char *limit, Cell *cell) {
    const char *at = start;
    cell->quoted = FALSE;
    for (int depth = 0; at < limit && (depth || !tm_is_among(*at, ",)]}")); at++) {
        depth += tm_is_among(*at, "([{") - tm_is_among(*at, ")]}");
        if (!tm_is_quote(*at)) continue;
        const char *opening = at;
        if ((at = closing_quote(grid, opening, limit)) == limit) break;
        if (!depth) *cell = (Cell){tm_text_between(opening + 1, at), TRUE};
    }
    if (!cell->quoted) cell->text = tm_text_trim(tm_text_between(start, at));
    return at;
}

/* Returns the closing bracket. A list that has none was cut off, and hides little that follows. */
static const char *read_list(const Grid *grid, const char *opening, const char *limit, Row *row) {
    const char *at = opening;
    limit = at + MIN(limit - at, MAX_LIST_BYTES);
    row->count = 0;
    do {
        Cell cell;
        at = read_cell(grid, at + 1, limit, &cell);
        if (row->count < MAX_CELLS) row->cells[row->count++] = cell;
    } while (at < limit && *at == ',');
    return at < limit ? at : opening + MIN(limit - opening, REACH_BYTES);
}

/* A column may be described by an object, as in {"name": "password", "type": "text"}. */
static TmText title_in(const Grid *grid, Cell cell) {
    const char *key = cell.quoted ? NULL : tm_text_find(cell.text, "\"name\":");
    if (key) read_cell(grid, key, cell.text.data + cell.text.length, &cell);
    return cell.text;
}

/* Returns where the header ends. `count` stays 0 unless one of its columns holds secrets. */
static const char *read_titles(Grid *grid, const char *opening, const char *limit) {
    Row row;
    const char *end = read_list(grid, opening, limit, &row);
    for (guint i = 0; i < row.count; i++) {
        grid->columns[i] = tm_secret_name(grid->search->rules, title_in(grid, row.cells[i]));
        if (grid->columns[i].sign >= TM_SIGN_TOKEN) grid->count = row.count;
    }
    return end;
}

static void take_cells(const Grid *grid, const Row *row) {
    for (guint i = 0; row->count == grid->count && i < row->count; i++)
        if (grid->columns[i].sign >= TM_SIGN_TOKEN)
            tm_secret_take_value(grid->search, grid->columns[i], row->cells[i].text,
                                 row->cells[i].quoted ? TM_VALUE_LITERAL : TM_VALUE_BARE);
}

/* The next of `brackets`, if no more than indentation and a line's prefix stand before it. */
static const char *next_row(const Grid *grid, const char *at, const char *brackets) {
    for (int skipped = 0; at < grid->limit && skipped < MAX_PREFIX_BYTES && *at != ';'; at++) {
        if (tm_is_among(*at, brackets)) return at;
        skipped += *at != ' ';
    }
    return NULL;
}

/* Takes the rows from `at` on, for as long as commas join them. Returns the offset of their end. */
static gsize take_rows(const Grid *grid, const char *at, const char *brackets) {
    for (const char *opening; (opening = next_row(grid, at, brackets));) {
        Row row;
        at = read_list(grid, opening, grid->limit, &row);
        take_cells(grid, &row);
        if (grid->limit - at < 2 || at[1] != ',') break;
    }
    return at - grid->first;
}

gsize tm_secret_find_inserted(TmSecretSearch *search, gsize looked, gsize hit) {
    Grid grid = grid_in(search);
    const char *from = grid.first + MAX(looked, hit - MIN(hit, REACH_BYTES));
    const char *closing = memrchr(from, ')', grid.first + hit - from);
    const char *opening = closing ? memrchr(from, '(', closing - from) : NULL;
    if (!opening) return hit;
    read_titles(&grid, opening, closing);
    return grid.count ? take_rows(&grid, grid.first + hit, "(") : hit;
}

/* Whether the list that opens at `list` begins with a list or a tuple, on this line or the next. */
static gboolean holds_rows(const Grid *grid, const char *list) {
    const char *row = next_row(grid, list + 1, "[(]\"'{,");
    if (!row || !tm_is_among(*row, "[(")) return FALSE;
    TmText gap = tm_text_between(list + 1, row);
    return !tm_text_trim(gap).length || tm_is_among(*gap.data, "\r\n");
}

gsize tm_secret_find_in_grid(TmSecretSearch *search, gsize hit) {
    Grid grid = grid_in(search);
    const char *end = read_titles(&grid, grid.first + hit - 1, grid.limit);
    const char *last = end + MIN(grid.limit - end, REACH_BYTES);
    for (const char *at = end; grid.count && (at = memchr(at, '[', last - at)); at++)
        if (holds_rows(&grid, at)) return take_rows(&grid, at + 1, "[(");
    return end - grid.first;
}
