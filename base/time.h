/* Moments, as milliseconds since 1970 in UTC. TM_UNKNOWN stands for none. */
#pragma once
#include "base/json.h"

/* Reads a date with an optional time and offset: 2027-01-31, 2027/1/31 8:05, 20270131,
 * 2027-01-31T08:05:00.5+02:00, 31.01.2027, 31 Jan 2027, January 31, 2027 8:05 PM. Without an offset
 * it is UTC. 01/02/2027 is refused as ambiguous. */
gboolean tm_time_parse(const char *text, gint64 *time_ms, GError **error);

typedef enum { TM_DATE_ORDER_UNKNOWN, TM_DAY_FIRST, TM_MONTH_FIRST } TmDateOrder;

/* The same, where `*order` settles 01/02/2027. If it is unknown, a date that shows it sets it. */
gboolean tm_time_parse_in(const char *text, TmDateOrder *order, gint64 *time_ms, GError **error);

/* A date as above, or a number of seconds, milli-, micro- or nanoseconds, told apart by size. */
gint64 tm_json_time(const TmJson *node, const char *path);

/* As g_date_time_format() in UTC; NULL for TM_UNKNOWN or a year outside 1 to 9999. */
char *tm_time_format(gint64 time_ms, const char *format);

gint64 tm_time_now(void);
