/* Secrets whose name stands on a line above them: CSV, HTML, the tables that databases and tools
 * print, and YAML's lists. A row counts if it has as many cells as the header, so a prefix that
 * every line has, such as grep's or a log's, does no harm. */
#include "ingest/secret_values.h"

enum {
    MAX_CELLS = 64,
    MAX_HEADER_BYTES = 1000,
    MAX_NESTED_BYTES = 1000,
    MAX_ODD_LINES = 2,
};

static const char GAP[] = "  ", BOX_BAR[] = "\xE2\x94\x82", BOX_RULE[] = "\xE2\x94\x80";

typedef struct {
    TmText cells[MAX_CELLS];
    guint count;
} Row;

typedef struct {
    TmSecretSearch *search;
    const char *separator;
    TmSecretName columns[MAX_CELLS];
    guint count;
} Table;

static TmText unquoted(TmText cell) {
    cell = tm_text_trim(cell);
    if (cell.length < 2 || !tm_is_quote(*cell.data) || cell.data[cell.length - 1] != *cell.data)
        return cell;
    return tm_text_of(cell.data + 1, cell.length - 2);
}

/* Where the cell that begins at `at` ends. Quotes hold a cell together. */
static const char *cell_end(const char *at, const char *limit, const char *separator) {
    char quote = *at == '\'' ? *at : '"'; /* further on it would be an apostrophe */
    for (gboolean inside = FALSE; at < limit; at++) {
        inside ^= *at == quote;
        if (!inside && *at == *separator && tm_text_starts(tm_text_between(at, limit), separator))
            break;
    }
    return at;
}

static void split(TmText line, const char *separator, Row *row) {
    if (separator == GAP) line = tm_text_trim(line);
    const char *at = line.data, *limit = at + line.length;
    for (row->count = 0; row->count < MAX_CELLS;) {
        while (at < limit && *at == ' ') at++;
        const char *end = at < limit ? cell_end(at, limit, separator) : limit;
        row->cells[row->count++] = tm_text_between(at, end);
        if (end == limit) return;
        at = end + strlen(separator);
    }
}

static TmText without_line_prefix(TmText cell) {
    cell = tm_text_trim(cell);
    const char *end = cell.data + cell.length, *start = end;
    if (cell.length && end[-1] == '"') start = memchr(cell.data, '"', cell.length);
    while (start > cell.data && !tm_is_among(start[-1], " \t:")) start--;
    return tm_text_between(start + (start < end && tm_is_among(*start, "+-")), end);
}

static TmText written_cell(const Row *row, guint column) {
    return column ? row->cells[column] : without_line_prefix(row->cells[0]);
}

/* TRUE if `line` is a header, and one of its columns holds secrets. */
static gboolean read_header(Table *table, TmText line) {
    Row row;
    split(line, table->separator, &row);
    gboolean has_secrets = FALSE;
    for (guint i = 0; i < row.count; i++) {
        TmText title = unquoted(written_cell(&row, i));
        if (i && !tm_is_title(title)) return FALSE;
        table->columns[i] = tm_secret_name(table->search->rules, title);
        has_secrets |= table->columns[i].sign >= TM_SIGN_TOKEN;
    }
    table->count = row.count;
    return has_secrets && row.count > 1;
}

static void take_cell(const Table *table, TmSecretName column, TmText cell) {
    gboolean quoted = cell.length && tm_is_quote(*cell.data);
    if (column.sign >= TM_SIGN_TOKEN)
        tm_secret_take_value(table->search, column, unquoted(cell),
                             quoted ? TM_VALUE_LITERAL : TM_VALUE_BARE);
}

static gboolean take_row(const Table *table, TmText line) {
    Row row;
    split(line, table->separator, &row);
    if (row.count != table->count) return FALSE;
    for (guint i = 0; i < row.count; i++)
        take_cell(table, table->columns[i], written_cell(&row, i));
    return TRUE;
}

/* The separator that `text` begins with, or ends with. A comma before a space is code or prose. */
static const char *separator_at(TmText text, gboolean at_end) {
    static const char *const separators[] = {",", ";", "\t", "|", BOX_BAR};
    gsize spaces = 0;
    while (spaces < text.length && text.data[at_end ? text.length - spaces - 1 : spaces] == ' ')
        spaces++;
    for (gsize i = 0; i < G_N_ELEMENTS(separators); i++) {
        gsize length = strlen(separators[i]);
        if (spaces + length > text.length || (spaces && tm_is_among(*separators[i], ",;")))
            continue;
        const char *at = text.data + (at_end ? text.length - spaces - length : spaces);
        if (*at == *separators[i] && !memcmp(at, separators[i], length))
            return tm_text_starts(text, ", ") && !at_end ? NULL : separators[i];
    }
    return spaces >= strlen(GAP) ? GAP : NULL;
}

static const char *separator_beside(TmText line, TmText name) {
    const char *start = name.data, *end = start + name.length, *limit = line.data + line.length;
    if (end < limit && *end == '"') end++;
    if (tm_text_trim(tm_text_between(end, limit)).length)
        return separator_at(tm_text_between(end, limit), FALSE);
    if (start > line.data && start[-1] == '"') start--;
    const char *separator = separator_at(tm_text_between(line.data, start), TRUE);
    if (separator) return separator;
    if (start - line.data < 2 || start[-1] != ' ' || !g_ascii_isalpha(start[-2])) return NULL;
    start--; /* a title of two words: API key */
    while (start > line.data && g_ascii_isalpha(start[-1])) start--;
    return separator_at(tm_text_between(line.data, start), TRUE);
}

/* A table inside a string of JSON or Python ends at a quote that is escaped less deeply than the
 * table's line ends are. */
static gboolean is_outer_quote(const Table *table, const char *at, const char *line_end) {
    const TmSecretView *view = &table->search->view;
    return tm_is_quote(*at) &&
           tm_secret_view_depth(view, at) < tm_secret_view_depth(view, line_end);
}

static TmText row_within_string(const Table *table, TmText line, const char *header_end) {
    for (gsize i = 0; i < line.length; i++)
        if (is_outer_quote(table, line.data + i, header_end) &&
            (line.data[i] == '"' || i + 1 == line.length || !g_ascii_isalpha(line.data[i + 1])))
            return tm_text_of(line.data, i);
    return line;
}

/* A table that is laid out for the eye may as well have its names down the side, so its header must
 * stand out: by capitals, or by a rule below it. Commas with spaces are code. */
static gboolean stands_out(const Table *table, TmText header, TmText name, TmText rest) {
    if (*table->separator == ',') return !tm_text_find(header, ", ");
    if (tm_is_among(*table->separator, ";\t")) return TRUE;
    if (*table->separator == '|' && !tm_text_find(header, " | ")) return TRUE;
    TmText below = {0};
    rest.length = MIN(rest.length, MAX_HEADER_BYTES);
    return g_ascii_isupper(name.data[name.length - 1]) ||
           (tm_text_next_line(&rest, &below) &&
            (tm_text_find(below, "---") || tm_text_find(below, BOX_RULE)));
}

/* Takes the rows under the header that ends at `end`, and returns where the last of them ends. */
static const char *take_rows(const Table *table, const char *end) {
    TmText rest = tm_text_between(end + 1, tm_text_end(table->search->view.text)), line;
    const char *done = end;
    for (int odd_lines = 0; odd_lines < MAX_ODD_LINES && tm_text_next_line(&rest, &line);) {
        gboolean fits = take_row(table, row_within_string(table, line, end));
        odd_lines = fits ? 0 : odd_lines + 1;
        if (fits) done = line.data + line.length;
        if (!line.length) break;
    }
    return done;
}

/* Whether `line` is as long as `header`, and has a number where that has no title. */
static gboolean is_numbered_row(TmText header, TmText line) {
    for (gsize i = 0; line.length == header.length && i + strlen(GAP) < line.length; i++)
        if (g_ascii_isdigit(line.data[i]) && !memcmp(header.data + i, GAP, strlen(GAP)) &&
            !memcmp(line.data + i + 1, GAP, strlen(GAP)))
            return TRUE;
    return FALSE;
}

static TmText word_before(TmText line, gsize end) {
    const char *start = line.data + end;
    while (start > line.data && start[-1] != ' ') start--;
    return tm_text_between(start, line.data + end);
}

/* As pandas prints a table: rows are numbered, and each cell ends under the end of its title. */
static const char *take_aligned(const Table *table, TmText header) {
    const char *end = tm_text_end(header), *done = end;
    TmText rest = tm_text_between(end + 1, tm_text_end(table->search->view.text)), line;
    header.length -= tm_text_ends(header, "\r");
    while (tm_text_next_line(&rest, &line)) {
        line = row_within_string(table, line, end);
        if (!is_numbered_row(header, line)) break;
        for (gsize i = 1; i <= header.length; i++)
            if (header.data[i - 1] != ' ' && (i == header.length || header.data[i] == ' '))
                take_cell(table, tm_secret_name(table->search->rules, word_before(header, i)),
                          word_before(line, i));
        done = tm_text_end(line);
    }
    return done;
}

static const char *start_of_tagged_row(TmText text, TmText name) {
    gsize at = name.data - text.data, first = at - MIN(at, MAX_HEADER_BYTES);
    while (at > first && memcmp(text.data + at, "<tr", strlen("<tr")) != 0) at--;
    return text.data + at;
}

/* HTML, from the row that has the title `name` on. Returns where the last cell ends. */
static const char *take_tagged(Table *table, TmText name) {
    TmText text = table->search->view.text;
    const char *done = start_of_tagged_row(text, name), *limit = tm_text_end(text);
    guint column = table->count = 0;
    for (const char *at = done; at < limit && at - done < MAX_HEADER_BYTES; at++) {
        if (*at != '<') continue;
        TmText tag = tm_text_between(at, limit);
        if (tm_text_starts(tag, "</table")) break;
        if (tm_text_starts(tag, "</tr")) column = 0;
        gboolean is_title = tm_text_starts(tag, "</th>");
        if (!is_title && !tm_text_starts(tag, "</td>")) continue;
        if (!is_title && column && column == table->count) break; /* titles down the side */
        const char *opened = memrchr(done, '>', at - done);
        TmText content = tm_text_between(opened ? opened + 1 : at, at);
        if (is_title && column == table->count && column < MAX_CELLS)
            table->columns[table->count++] = tm_secret_name(table->search->rules, content);
        else if (column < table->count)
            take_cell(table, table->columns[column], content);
        column++;
        done = at;
    }
    return MAX(done, tm_text_end(name));
}

gsize tm_secret_find_column(TmSecretSearch *search, TmText name) {
    TmText text = search->view.text;
    const char *limit = text.data + text.length, *start = name.data;
    Table table;
    table.search = search;
    if (tm_text_starts(tm_text_between(tm_text_end(name), limit), "</th>")) {
        /* HTML may be cut off, so what it passes over is still searched for other tables. */
        if (search->base + (start - text.data) >= search->tags_looked)
            search->tags_looked = search->base + (take_tagged(&table, name) - text.data);
        return start - text.data;
    }
    const char *end = memchr(start, '\n', MIN(limit - start, MAX_HEADER_BYTES));
    if (!end) return MIN(text.length, (gsize)(start - text.data) + MAX_HEADER_BYTES);
    while (start > text.data && end - start < MAX_HEADER_BYTES && start[-1] != '\n' &&
           !is_outer_quote(&table, start - 1, end))
        start--;
    TmText header = tm_text_between(start, end), rest = tm_text_between(end + 1, limit);
    table.separator = separator_beside(header, name);
    if (table.separator && stands_out(&table, header, name, rest) && read_header(&table, header))
        return take_rows(&table, end) - text.data;
    return (table.separator == GAP ? take_aligned(&table, header) : end) - text.data;
}

gsize tm_secret_find_copied(TmSecretSearch *search, gsize looked, gsize hit) {
    TmText text = search->view.text;
    const char *from = text.data + MAX(looked, hit - MIN(hit, MAX_HEADER_BYTES)),
               *at = text.data + hit;
    const char *opening = memrchr(from, '(', at - from);
    const char *closing = opening ? memchr(opening, ')', at - opening) : NULL;
    const char *end = memchr(at, '\n', MIN(text.length - hit, strlen("\r\n")));
    Table table = {.search = search, .separator = ","};
    if (!closing || !end || !read_header(&table, tm_text_between(opening + 1, closing))) return hit;
    table.separator = "\t";
    return take_rows(&table, end) - text.data;
}

/* The value on a line of YAML: "- value", "value" or, if `named`, "name: value". */
static TmText nested_value(const TmSecretRules *rules, TmText line, gboolean named) {
    line = tm_text_trim(line);
    const char *end = line.data + line.length, *space = memchr(line.data, ' ', line.length);
    if (!space) return line;
    TmText first = tm_text_between(line.data, space);
    gboolean is_item = tm_text_is(first, "-");
    if (!is_item && (!named || space[-1] != ':' || tm_secret_name_describes(rules, first)))
        return (TmText){0};
    return tm_text_between(space + 1, end);
}

void tm_secret_find_nested(TmSecretSearch *search, TmText name) {
    TmText text = search->view.text, line;
    const char *limit = text.data + text.length, *start = name.data;
    while (start > text.data && name.data - start < MAX_HEADER_BYTES && start[-1] != '\n') start--;
    gsize column = name.data - start;
    gboolean is_plural = g_ascii_tolower(name.data[name.length - 1]) == 's';
    TmText rest = tm_text_of(name.data, MIN(limit - name.data, MAX_NESTED_BYTES));
    tm_text_next_line(&rest, &line);
    while (tm_text_next_line(&rest, &line) && line.length > column &&
           tm_is_among(line.data[column], " -")) {
        if (column && (line.data[column - 1] == ':') != (name.data[-1] == ':')) break;
        line = tm_text_of(line.data + column, line.length - column);
        TmText value = nested_value(search->rules, line, is_plural);
        if (!value.length) continue;
        value = unquoted(value);
        if (tm_secret_judge(search, value, TM_SIGN_FAINT, TM_VALUE_SETTING))
            tm_secret_found(search, value, "secret");
    }
}
