#include "report/result.h"

#include "base/time.h"

TmResult *tm_result_new(void) {
    TmResult *result = g_new(TmResult, 1);
    result->parts = g_array_new(FALSE, FALSE, sizeof(TmPart));
    result->arena = tm_arena_new();
    return result;
}

void tm_result_free(TmResult *result) {
    if (!result) return;
    for (guint i = 0; i < result->parts->len; i++) {
        TmTable *table = g_array_index(result->parts, TmPart, i).table;
        if (!table) continue;
        g_array_unref(table->columns);
        g_ptr_array_unref(table->rows);
    }
    g_array_unref(result->parts);
    tm_arena_free(result->arena);
    g_free(result);
}

void tm_result_say(TmResult *result, TmPartKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    TmPart part = {.kind = kind, .text = tm_arena_strdup(result->arena, valid)};
    g_array_append_val(result->parts, part);
}

TmTable *tm_result_add_table(TmResult *result, const char *name, const char *title,
                             const TmColumn *columns) {
    TmTable *table = tm_arena_alloc(result->arena, sizeof *table);
    *table = (TmTable){.name = tm_arena_strdup(result->arena, name),
                       .title = tm_arena_strdup(result->arena, title),
                       .columns = g_array_new(FALSE, FALSE, sizeof(TmColumn)),
                       .rows = g_ptr_array_new(),
                       .arena = result->arena};
    for (; columns && columns->name; columns++) tm_table_add_column(table, *columns);
    TmPart part = {.kind = TM_PART_TABLE, .table = table};
    g_array_append_val(result->parts, part);
    return table;
}

TmTable *tm_result_table(const TmResult *result, const char *name) {
    for (guint i = 0; i < result->parts->len; i++) {
        TmTable *table = g_array_index(result->parts, TmPart, i).table;
        if (table && g_str_equal(table->name, name)) return table;
    }
    return NULL;
}

void tm_table_add_column(TmTable *table, TmColumn column) {
    g_assert(table->rows->len == 0);
    column.name = tm_arena_strdup(table->arena, column.name);
    column.heading = column.heading ? tm_arena_strdup(table->arena, column.heading) : column.name;
    g_array_append_val(table->columns, column);
}

void tm_table_add_row(TmTable *table) {
    g_ptr_array_add(table->rows, tm_arena_new0(table->arena, const TmJson *, table->columns->len));
}

/* Cells are mostly put in their order, so the search starts after the last one. */
static guint place_of(const TmTable *table, const char *column) {
    for (guint tried = 0, at = table->last_put; tried < table->columns->len; tried++) {
        if (++at == table->columns->len) at = 0;
        if (g_str_equal(g_array_index(table->columns, TmColumn, at).name, column)) return at;
    }
    g_error("the table %s has no column %s", table->name, column);
}

const TmJson *tm_table_get(const TmTable *table, guint row, const char *column) {
    return tm_table_cell(table, row, place_of(table, column));
}

static gboolean same_scalar(const TmJson *a, const TmJson *b) {
    if (!a || !b || a->type != b->type) return FALSE;
    if (a->type == TM_JSON_STRING)
        return a->as.string.length == b->as.string.length &&
               !memcmp(a->as.string.data, b->as.string.data, a->as.string.length);
    return (a->type == TM_JSON_INTEGER && a->as.integer == b->as.integer) ||
           (a->type == TM_JSON_BOOLEAN && a->as.boolean == b->as.boolean);
}

/* Long tables repeat their labels, so a cell shares the value of an equal one shortly above it. */
void tm_table_put(TmTable *table, const char *column, const TmJson *value) {
    enum { ROWS_ABOVE = 8 };
    guint place = table->last_put = place_of(table, column), last = table->rows->len - 1;
    const TmJson **cell = (const TmJson **)table->rows->pdata[last] + place;
    for (guint up = 1; up <= MIN(last, ROWS_ABOVE); up++)
        if (same_scalar(*cell = tm_table_cell(table, last - up, place), value)) return;
    *cell = tm_json_copy(table->arena, tm_json_get(value, NULL));
}

void tm_table_put_kept(TmTable *table, const char *column, const TmJson *value) {
    table->last_put = place_of(table, column);
    ((const TmJson **)table->rows->pdata[table->rows->len - 1])[table->last_put] = value;
}

void tm_table_copy_row(TmTable *table, const TmTable *from, guint row) {
    tm_table_add_row(table);
    for (guint i = 0; i < from->columns->len; i++)
        tm_table_put(table, g_array_index(from->columns, TmColumn, i).name,
                     tm_table_cell(from, row, i));
}

TmTable *tm_result_copy_table(TmResult *result, const TmTable *table) {
    const TmColumn *columns = (const TmColumn *)table->columns->data;
    TmTable *copy = tm_result_add_table(result, table->name, table->title, NULL);
    copy->flags = table->flags;
    for (guint i = 0; i < table->columns->len; i++) tm_table_add_column(copy, columns[i]);
    for (guint row = 0; row < table->rows->len; row++) tm_table_copy_row(copy, table, row);
    return copy;
}

void tm_table_put_text(TmTable *table, const char *column, const char *text) {
    g_autofree char *mended =
        text && !g_utf8_validate(text, -1, NULL) ? g_utf8_make_valid(text, -1) : NULL;
    TmJson value = {.type = TM_JSON_STRING, .as.string = tm_text(mended ? mended : text)};
    tm_table_put(table, column, text ? &value : NULL);
}

void tm_table_put_integer(TmTable *table, const char *column, gint64 integer) {
    TmJson value = {.type = TM_JSON_INTEGER, .as.integer = integer};
    tm_table_put(table, column, integer == TM_UNKNOWN ? NULL : &value);
}

void tm_table_put_real(TmTable *table, const char *column, double real) {
    TmJson value = {.type = TM_JSON_REAL, .as.real = real};
    tm_table_put(table, column, isfinite(real) ? &value : NULL);
}

void tm_table_put_boolean(TmTable *table, const char *column, gboolean boolean) {
    tm_table_put(table, column, &(TmJson){.type = TM_JSON_BOOLEAN, .as.boolean = boolean});
}

static const char *format_number(TmArena *arena, double value) {
    double size = fabs(value);
    int decimals = value == round(value) || size >= 100 ? 0 : size >= 10 ? 1 : 2;
    if (size > 0 && size < 0.01) return tm_arena_printf(arena, "%.2g", value);
    g_autoptr(GString) digits = g_string_new(NULL);
    g_string_printf(digits, "%.*f", decimals, size);
    for (gssize at = (gssize)strcspn(digits->str, ".") - 3; at > 0; at -= 3)
        g_string_insert_c(digits, at, ',');
    return tm_arena_printf(arena, "%s%s", value < 0 ? "-" : "", digits->str);
}

static const char *format_duration(TmArena *arena, double ms) {
    double seconds = round(ms / 1000), minutes = round(seconds / 60);
    if (ms < 1000) return tm_arena_printf(arena, "%.0f ms", ms);
    if (seconds < 60) return tm_arena_printf(arena, "%.1f s", ms / 1000);
    if (seconds < 3600)
        return tm_arena_printf(arena, "%.0fm %02.0fs", floor(seconds / 60), fmod(seconds, 60));
    return tm_arena_printf(arena, "%.0fh %02.0fm", floor(minutes / 60), fmod(minutes, 60));
}

/* Percent with a sign, and never "-0.0". */
static const char *format_signed(TmArena *arena, double share, const char *unit) {
    double percent = fabs(share) < 0.0005 ? 0 : share * 100;
    return tm_arena_printf(arena, "%s%.1f%s", percent > 0 ? "+" : "", percent, unit);
}

const char *tm_format(TmArena *arena, TmStyle style, double value) {
    if (!isfinite(value) || value == (double)TM_UNKNOWN) return "-";
    switch (style) {
    case TM_STYLE_TEXT: return tm_arena_printf(arena, "%.15g", value);
    case TM_STYLE_PLAIN_NUMBER:
        return tm_arena_printf(arena, "%.*g", fabs(value) < 1e5 ? 6 : 15, value);
    case TM_STYLE_NUMBER: return format_number(arena, value);
    case TM_STYLE_RATE: return tm_arena_printf(arena, "%.1f%%", value * 100);
    case TM_STYLE_POINTS: return format_signed(arena, value, " pts");
    case TM_STYLE_CHANGE: return format_signed(arena, value, "%");
    case TM_STYLE_P_VALUE:
        return value < 0.001 ? "<0.001"
                             : tm_arena_printf(arena, "%.*f", value < 0.1 ? 3 : 2, value);
    case TM_STYLE_DOLLARS:
        return tm_arena_printf(arena, "$%.*f", value < 0.01 ? 4 : value < 1 ? 3 : 2, value);
    case TM_STYLE_DURATION: return format_duration(arena, value);
    case TM_STYLE_TIME: break;
    }
    g_autofree char *moment = tm_time_format((gint64)value, "%F %R");
    return moment ? tm_arena_strdup(arena, moment) : "-";
}

const char *tm_format_interval(TmArena *arena, TmStyle style, double low, double high) {
    if (isnan(low) || isnan(high)) return "-";
    const char *from =
        style == TM_STYLE_POINTS ? format_signed(arena, low, "") : tm_format(arena, style, low);
    return tm_arena_printf(arena, "%s to %s", from, tm_format(arena, style, high));
}

const char *tm_format_count(TmArena *arena, gint64 count, const char *noun) {
    const char *number = format_number(arena, (double)count);
    int stem = (int)strlen(noun);
    const char *ending = count == 1 ? "" : "s";
    if (count != 1 && (g_str_has_suffix(noun, "ch") || g_str_has_suffix(noun, "s"))) ending = "es";
    if (count != 1 && g_str_has_suffix(noun, "y") && !strchr("aeo", noun[stem - 2]))
        stem--, ending = "ies";
    return tm_arena_printf(arena, "%s %.*s%s", number, stem, noun, ending);
}
