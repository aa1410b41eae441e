#include "base/time.h"

#include "base/error.h"

#include <time.h>

/* strptime() with month names in English: only LC_CTYPE is ever taken from the user's locale. */
static const char *read_first_of(const char *text, const char *const *formats, struct tm *fields) {
    for (; *formats; formats++) {
        struct tm tried = *fields;
        const char *rest = strptime(text, *formats, &tried);
        if (rest && tried.tm_year >= 0 && !g_ascii_isdigit(*rest)) return *fields = tried, rest;
    }
    return NULL;
}

static const char *read_date(const char *text, struct tm *fields, TmDateOrder *order,
                             gboolean *ambiguous) {
    static const char *const formats[] = {"%Y-%m-%d", "%Y/%m/%d",     "%Y.%m.%d",    "%d.%m.%Y",
                                          "%d %b %Y", "%d-%b-%Y",     "%b %d %Y",    "%b %d, %Y",
                                          "%Y%m%d",   "%a, %d %b %Y", "%a %b %d %Y", NULL};
    static const char *const day_first[] = {"%d/%m/%Y", "%d-%m-%Y", NULL};
    static const char *const month_first[] = {"%m/%d/%Y", "%m-%d-%Y", NULL};
    /* The commonest by far, and no other format starts so. */
    if (strspn(text, G_CSET_DIGITS) == strlen("2027")) return read_first_of(text, formats, fields);
    struct tm american = *fields;
    const char *american_rest =
        *order == TM_DAY_FIRST ? NULL : read_first_of(text, month_first, &american);
    const char *rest = *order == TM_MONTH_FIRST ? NULL : read_first_of(text, day_first, fields);
    *ambiguous = rest && american_rest && american.tm_mon != fields->tm_mon;
    if (!rest != !american_rest) *order = rest ? TM_DAY_FIRST : TM_MONTH_FIRST;
    if (rest) return rest;
    if (american_rest) return *fields = american, american_rest;
    return read_first_of(text, formats, fields);
}

/* Reads what follows the date, and adds its fraction and offset to `shift_ms`. */
static const char *read_clock(const char *text, struct tm *fields, gint64 *shift_ms) {
    static const char *const half_day[] = {"%I:%M:%S %p", "%I:%M %p", NULL};
    static const char *const whole_day[] = {"%H:%M:%S", "%H:%M", "%H%M%S", NULL};
    text += strspn(text, "Tt, ");
    if (!g_ascii_isdigit(*text)) return text;
    const char *rest = strpbrk(text, "AaPp") ? read_first_of(text, half_day, fields) : NULL;
    if (!(text = rest ? rest : read_first_of(text, whole_day, fields))) return NULL;
    if (*text == '.' || *text == ',')
        for (int weight = 100; g_ascii_isdigit(*++text); weight /= 10)
            *shift_ms += (*text - '0') * weight;
    text += strspn(text, " ");
    if (!g_ascii_strncasecmp(text, "UTC", 3) || !g_ascii_strncasecmp(text, "GMT", 3)) text += 3;
    if (*text == 'z' || *text == 'Z') return text + 1;
    struct tm zone = {0};
    if (*text && (text = strptime(text, "%z", &zone))) *shift_ms -= zone.tm_gmtoff * 1000;
    return text;
}

gboolean tm_time_parse(const char *text, gint64 *time_ms, GError **error) {
    return tm_time_parse_in(text, &(TmDateOrder){TM_DATE_ORDER_UNKNOWN}, time_ms, error);
}

gboolean tm_time_parse_in(const char *text, TmDateOrder *order, gint64 *time_ms, GError **error) {
    struct tm fields = {0};
    gboolean ambiguous = FALSE;
    gint64 shift_ms = 0;
    const char *rest = read_date(text, &fields, order, &ambiguous);
    if (rest) rest = read_clock(rest, &fields, &shift_ms);
    if (!rest || rest[strspn(rest, " ")] ||
        !g_date_valid_dmy(fields.tm_mday, fields.tm_mon + 1, fields.tm_year + 1900))
        return tm_fail(error, TM_ERROR_PARSE,
                       "not a date; write it as 2027-01-31 or 2027-01-31T08:05:00+02:00");
    if (ambiguous)
        return tm_fail(error, TM_ERROR_AMBIGUOUS,
                       "the day or the month may come first in this date; write it as 2027-01-31");
    *time_ms = (gint64)timegm(&fields) * 1000 + shift_ms;
    return TRUE;
}

gint64 tm_json_time(const TmJson *node, const char *path) {
    /* As seconds this is the year 5138, as milliseconds 1973. */
    const double smallest_ms = 1e11;
    node = tm_json_get(node, path);
    gint64 time_ms = TM_UNKNOWN;
    const char *text = tm_json_string(node, NULL);
    if (text && tm_time_parse(text, &time_ms, NULL)) return time_ms;
    double number = tm_json_real(node, NULL);
    if (!(number > 0)) return TM_UNKNOWN;
    if (number < smallest_ms) return llround(number * 1000);
    time_ms = tm_json_integer(node, NULL);
    while ((double)time_ms >= smallest_ms * 1000) time_ms /= 1000;
    return time_ms;
}

char *tm_time_format(gint64 time_ms, const char *format) {
    if (time_ms == TM_UNKNOWN) return NULL;
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(time_ms / 1000);
    return moment ? g_date_time_format(moment, format) : NULL;
}

gint64 tm_time_now(void) {
    return g_get_real_time() / 1000;
}
