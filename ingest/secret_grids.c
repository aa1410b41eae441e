/* Tables that are written as lists in brackets: SQL's INSERT, and the columns and rows of JSON or
 * Python, whose titles may stand before the rows, after them, or be the first of them. A row counts
 * unless it has more cells than the header: spreadsheets leave out empty ones at the end. */
#include "ingest/secret_values.h"

enum {
    MAX_CELLS = 64,
    MAX_LIST_BYTES = 16000,
    REACH_BYTES = 1000, /* between a header and its rows */
    MAX_PREFIX_BYTES = 60,
    MAX_PARAMETER_TRIES = 4,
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
    for (guint i = 0; row->count <= grid->count && i < row->count; i++)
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

/* Whether the list that opens at `list` begins with a list or a tuple, on this line or the next. */
static gboolean holds_rows(const Grid *grid, const char *list) {
    const char *row = next_row(grid, list + 1, "[(]\"'{,");
    if (!row || !tm_is_among(*row, "[(")) return FALSE;
    TmText gap = tm_text_between(list + 1, row);
    return !tm_text_trim(gap).length || tm_is_among(*gap.data, "\r\n");
}

/* The values for placeholders are the next list that is as wide, in code and in a driver's log. */
static gsize take_parameters(const Grid *grid, const char *end) {
    const char *at = end;
    for (int tries = 0; tries < MAX_PARAMETER_TRIES && (at = next_row(grid, at, "[("));
         tries++, at++) {
        Row row;
        const char *closing = read_list(grid, at, grid->limit, &row);
        if (closing == grid->limit || !tm_is_among(*closing, ")]")) return closing - grid->first;
        if (row.count == grid->count && !g_ascii_isalpha(at[-1]) && !holds_rows(grid, at))
            return take_rows(grid, at, "[(");
    }
    return end - grid->first;
}

gsize tm_secret_find_inserted(TmSecretSearch *search, gsize looked, gsize hit) {
    Grid grid = grid_in(search);
    const char *from = grid.first + MAX(looked, hit - MIN(hit, REACH_BYTES));
    const char *closing = memrchr(from, ')', grid.first + hit - from);
    const char *opening = closing ? memrchr(from, '(', closing - from) : NULL;
    if (!opening) return hit;
    read_titles(&grid, opening, closing);
    if (!grid.count) return hit;
    const char *row = next_row(&grid, grid.first + hit, "(");
    gsize end = take_rows(&grid, grid.first + hit, "(");
    gboolean has_parameters = row && row + 1 < grid.limit && tm_is_among(row[1], "?$%");
    return has_parameters ? take_parameters(&grid, grid.first + end) : end;
}

/* The quote that opens the string which `closing` ends, or NULL. */
static const char *opening_quote(const Grid *grid, const char *floor, const char *closing) {
    const TmSecretView *view = &grid->search->view;
    gsize depth = tm_secret_view_depth(view, closing);
    for (const char *at = closing; (at = memrchr(floor, *closing, at - floor));)
        if (tm_secret_view_depth(view, at) <= depth) return at;
    return NULL;
}

/* The bracket of the list that is open at `at`, if it is no earlier than `floor`. */
static const char *open_bracket(const Grid *grid, const char *floor, const char *at) {
    for (int depth = 0; at && at > floor;) {
        if (tm_is_quote(*--at))
            at = opening_quote(grid, floor, at);
        else if (!depth && *at == '=')
            break;
        else if ((depth += tm_is_among(*at, ")]}") - tm_is_among(*at, "([{")) < 0)
            return at;
    }
    return NULL;
}

/* As next_row(), backwards from `at`. A string or a brace on the way is no prefix. */
static const char *bracket_before(const char *floor, const char *at, const char *brackets) {
    for (int skipped = 0; at > floor && skipped < MAX_PREFIX_BYTES; skipped += *at != ' ')
        if (tm_is_among(*--at, "[]()\"'{}")) return tm_is_among(*at, brackets) ? at : NULL;
    return NULL;
}

/* Whether an object or a call ends between two places, so that they belong to different tables. */
static gboolean are_apart(const char *at, const char *end) {
    int depth = 0;
    for (; at < end && depth >= 0; at++) depth += tm_is_among(*at, "({") - tm_is_among(*at, ")}");
    return depth < 0;
}

/* Takes the list of rows that ends shortly before `titles`, from its last row up: its start may
 * have been cut off. FALSE if there is none. */
static gboolean take_rows_before(const Grid *grid, const char *floor, const char *titles) {
    const char *from = titles - MIN(titles - floor, REACH_BYTES), *end = titles, *closing = NULL;
    while (!closing && (end = memrchr(from, ']', end - from)))
        closing = bracket_before(floor, end, "])");
    if (!closing || are_apart(end, titles)) return FALSE;
    for (const char *opening; closing && (opening = open_bracket(grid, floor, closing));) {
        Row row;
        read_list(grid, opening, closing + 1, &row);
        take_cells(grid, &row);
        closing = bracket_before(floor, opening, "])");
    }
    return TRUE;
}

gsize tm_secret_find_in_grid(TmSecretSearch *search, gsize looked, gsize hit) {
    Grid grid = grid_in(search);
    const char *titles = grid.first + hit - 1, *end = read_titles(&grid, titles, grid.limit);
    if (!grid.count) return end - grid.first;
    gboolean has_rows = take_rows_before(&grid, grid.first + looked, titles);
    const char *last = end + MIN(grid.limit - end, REACH_BYTES), *at = end;
    while ((at = memchr(at, '[', last - at)) && !holds_rows(&grid, at)) at++;
    return !at || (has_rows && are_apart(end, at)) ? (gsize)(end - grid.first)
                                                   : take_rows(&grid, at + 1, "[(");
}

/* Whether the list at `opening` has only strings, and one of them is the title of secrets. */
static gboolean is_header(const Grid *grid, const char *opening) {
    Row row;
    read_list(grid, opening, grid->limit, &row);
    gboolean has_secrets = FALSE;
    for (guint i = 0; i < row.count; i++) {
        const Cell *cell = &row.cells[i];
        if (!cell->quoted && cell->text.length) return FALSE;
        has_secrets |= tm_heads_secrets(cell->text, grid->columns[i]);
    }
    return has_secrets &&
           (row.count != 2 || !tm_is_pair(row.cells[0].text, grid->columns[0], row.cells[1].text));
}

/* Whether a row that is as wide stands before the one at `opening`. A narrower one is a caption. */
static gboolean follows_row(const Grid *grid, const char *opening) {
    const char *floor = opening - MIN(opening - grid->first, REACH_BYTES);
    const char *closing = bracket_before(floor, opening, *opening == '[' ? "]" : ")");
    const char *before = closing ? open_bracket(grid, floor, closing) : NULL;
    Row row;
    if (before) read_list(grid, before, closing + 1, &row);
    return closing && (!before || row.count >= grid->count);
}

/* Whether what stands before `row` on its line also stands before `header`, numbers aside. */
static gboolean has_same_prefix(const Grid *grid, const char *header, const char *row) {
    static const char varying[] = " 0123456789";
    const char *floor = header - MIN(header - grid->first, REACH_BYTES);
    for (; row[-1] != '\n'; row--) {
        if (tm_is_among(row[-1], varying)) continue;
        while (header > floor && tm_is_among(header[-1], varying)) header--;
        if (header == floor || *--header != row[-1]) return FALSE;
    }
    return TRUE;
}

/* The row on the line after the one that ends at `end`, as a loop or `jq -c` prints them. */
static const char *row_below(const Grid *grid, const char *header, const char *end) {
    const char *line = memchr(end, '\n', MIN(grid->limit - end, (gssize)strlen("]);\r\n")));
    const char *row = NULL;
    for (const char *at = line;
         at && ++at < grid->limit && *at != '\n' && at - line < MAX_PREFIX_BYTES;)
        if (*at == *header && has_same_prefix(grid, header, at)) row = at;
    return row;
}

/* Returns the offset of the end of the rows under the titles from `header` to `end`. */
static gsize take_rows_under(const Grid *grid, const char *header, const char *end) {
    if (grid->limit - end > 1 && end[1] == ',') {
        const char *before = bracket_before(grid->first, header, "[(])");
        if (before && (tm_is_among(*before, "])") || holds_rows(grid, before)))
            return take_rows(grid, end + 1, *header == '[' ? "[" : "(");
    }
    for (const char *opening; (opening = row_below(grid, header, end));) {
        Row row;
        end = read_list(grid, opening, grid->limit, &row);
        take_cells(grid, &row);
    }
    return end - grid->first;
}

void tm_secret_find_under_first_row(TmSecretSearch *search, const char *end) {
    TmText text = search->view.text;
    const char *floor = text.data + (MAX(search->lists_looked, search->base) - search->base);
    if (end < floor) return;
    Grid grid = grid_in(search);
    search->lists_looked = search->base + (++end - text.data);
    const char *header = open_bracket(&grid, end - MIN(end - floor, MAX_LIST_BYTES), end);
    if (!header || *header == '{' || (header > text.data && g_ascii_isalpha(header[-1]))) return;
    const char *closing = read_titles(&grid, header, grid.limit);
    gboolean is_table = grid.count && is_header(&grid, header) && !follows_row(&grid, header);
    gsize done = is_table ? take_rows_under(&grid, header, closing) : (gsize)(closing - text.data);
    search->lists_looked = MAX(search->lists_looked, search->base + done);
}
