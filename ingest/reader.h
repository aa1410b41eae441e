/* What a reader of one format is, and what it works with. A reader turns a file or a folder into
 * events; it knows nothing of redaction or the store. It is `const TmFormat tm_format_NAME` in a
 * file of ingest/readers/, listed in formats.c. Most go like this:
 *
 *     for (const TmJson *row; (row = tm_reader_next(reader));) {
 *         tm_emit_id(reader, tm_json_string(row, "id"));
 *         tm_set(reader, reader->started, "case_id", tm_json_get(row, "task"));
 *         tm_emit_message(reader, TM_UNKNOWN, "user", tm_json_text(row, "prompt"));
 *         tm_emit_score(reader, tm_json_real(row, "reward"));
 *         tm_emit_end(reader);
 *     }
 */
#pragma once
#include "base/time.h"
#include "ingest/records.h"
#include "ingest/sink.h"

/* A result table as it was read. See the table `table_file`. */
typedef struct {
    gint64 content, lineage, name;
    const TmJson *sample;
    gint64 batch; /* under --batch a hash of it, which is mixed into `content` and `name`; else 0 */
    gboolean is_taken; /* of a known one: it judges another batch than `verdicts_for` */
} TmTableFile;

typedef struct {
    double pass_at;             /* a score passes from here */
    const char *scorer;         /* the one to use of several, or NULL */
    const TmJson *map;          /* --map: the source's name for each of ours; may be NULL */
    const char *batch;          /* --batch, or NULL */
    const char *verdicts_for;   /* --verdicts-for, or NULL */
    char decimal_mark;          /* in tables: ',' or '.', or 0 if the table itself must show it */
    TmDateOrder date_order;     /* likewise */
    const GArray *known_tables; /* of TmTableFile; may be NULL */
} TmReadOptions;

/* The start of a file, to recognise it by. */
typedef struct {
    const TmEntry *entry;
    const TmReadOptions *options;
    gboolean named; /* outright, not found by walking */
    TmText head;
    TmLayout layout;
    /* Its first records: lines, values, or the elements of an array. One that goes on past the head
     * is there as far as it goes; while no format knows it, the head is made longer. */
    const TmJson *records;
    const TmJson *first;
    gboolean first_is_whole;
} TmProbe;

typedef struct TmReader TmReader;

typedef struct {
    const char *name;
    const char *summary; /* one line */
    gboolean (*recognises)(const TmProbe *probe);
    /* For a format that is a folder: whether this one is. Everything below is then its reader's.
     * It is asked of every folder, so it should first look for a file's name. */
    gboolean (*claims)(const TmEntry *folder);
    /* An error loses the rest of the file. For a fault in one run, use tm_reader_problem(). */
    gboolean (*read)(TmReader *reader, GError **error);
    gboolean independent_lines;  /* so that pieces of one file may be read at once */
    const char *sign_of_request; /* in such a line, which had better stay with the next */
    /* Whether such lines may all be of one run. No piece could tell that the whole file is. */
    gboolean (*may_be_one_run)(TmText lines);
    gboolean joins_folder;   /* a file of it that lies within a claimed folder belongs to that */
    gboolean told_by_little; /* so it is asked only when a longer head would show no more */
    gboolean changes_unseen; /* a file of it can change and keep its size and times */
} TmFormat;

/* In the order in which they are tried, then NULL. */
const TmFormat *const *tm_formats(void);
const TmFormat *tm_format_named(const char *name, GError **error);
/* The format of the input, or NULL; `preferred` (or NULL) is asked first. The caller sets the
 * probe's entry, options and named, and gets its layout. Nothing is taken from the input. */
const TmFormat *tm_format_of(TmInput *input, TmProbe *probe, const TmFormat *preferred);

struct TmReader {
    const TmFormat *format;
    const TmReadOptions *options;
    TmSink *sink;
    const TmEntry *entry; /* the file or the claimed folder */
    gboolean alone;       /* it is the only path that was named, and was not found by walking */
    TmRecords records;    /* `records.input` has the file's bytes; it is NULL for a folder */
    TmArena *file_arena;
    void *state;       /* the reader's own, for one file; NULL at first */
    TmTableFile table; /* set by a reader of result tables */

    /* The run being read. tm_emit_end() sends it on and starts the next. */
    TmArena *arena;
    TmJson *started, *finished; /* the payloads of run_started and run_finished */
    TmJson *defaults;           /* labels that come from the path, and so are no part of the run */
    gint64 started_ms, finished_ms;
    TmRunHead head; /* a reader may set rank, origin and verdict */
    const char
        *id_space; /* formats that tell of the same runs share one; the format's name at first */
    const char *agent; /* while it is set, events are marked as this sub-agent's */
    guint64 identity;
    gint64 sequence;
};

TmReader *tm_reader_new(TmSink *sink, const TmReadOptions *options);
void tm_reader_free(TmReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmReader, tm_reader_free)

/* Has `format` read `input` (NULL for a folder), and reports every fault to the sink. */
void tm_reader_read(TmReader *reader, const TmFormat *format, const TmEntry *entry, TmInput *input,
                    TmLayout layout);

/* The next JSON object of the file, or NULL at its end. Bad ones are reported and passed over. */
const TmJson *tm_reader_next(TmReader *reader);
/* The same from another file, with `records` set up by the caller. */
const TmJson *tm_reader_next_in(TmReader *reader, TmRecords *records, const TmEntry *file);

/* Another file, whole, kept in the run's arena. If `file` is NULL so is the result; if it cannot be
 * read that is reported too. Text need not be valid UTF-8 when it is read; it is when returned. */
const TmJson *tm_reader_json(TmReader *reader, const TmEntry *file);
TmText tm_reader_text(TmReader *reader, const TmEntry *file);

/* Reports a problem at the current record. It must not quote trace text. */
void tm_reader_problem(TmReader *reader, TmProblemLevel level, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The keys of `scores`, for a message. */
const char *tm_reader_scorer_names(TmReader *reader, const TmJson *scores);
/* Tells the user that `used` gives the verdict, if `scores` has others and none was asked for. */
void tm_reader_note_scorer(TmReader *reader, const TmJson *scores, const char *used);

/* Identity: the source's own id, else content such as case, trial and record; never a path. Each
 * call adds to it. A run that grows must keep its identity. */
void tm_emit_id(TmReader *reader, const char *id);
void tm_emit_id_from(TmReader *reader, const TmJson *content);

/* Set or change a field of run_started, run_finished or the defaults. The value is copied; one that
 * is not given (NULL, empty, TM_UNKNOWN, NAN) changes nothing. */
void tm_set(TmReader *reader, TmJson *payload, const char *field, const TmJson *value);
void tm_set_string(TmReader *reader, TmJson *payload, const char *field, const char *value);
void tm_set_integer(TmReader *reader, TmJson *payload, const char *field, gint64 value);
void tm_set_real(TmReader *reader, TmJson *payload, const char *field, double value);
/* Adds to a total of run_finished, such as input_tokens or cost_usd. */
void tm_add_total(TmReader *reader, const char *field, double amount);

/* The source's verdict. Without one, the outcome follows from the fields `limit` (time, steps,
 * context or cost: the agent's own, so it failed) and `error` (it is invalid) of run_finished. */
void tm_emit_outcome(TmReader *reader, TmOutcome outcome);
gboolean tm_score_passes(const TmReadOptions *options, double score);
/* Keeps the score and gives the outcome that it means; NAN does neither. */
void tm_emit_score(TmReader *reader, double score);

/* Names the batch after the file (0; so it is at first), its folder (1) and so on. */
void tm_emit_origin(TmReader *reader, guint levels_up);
/* For a file with one run: after its folder, unless the file was named alone. */
void tm_emit_origin_of_single_run(TmReader *reader);

/* Events go out at once, so their arguments need last for the call alone. Times may be TM_UNKNOWN,
 * and also widen `started_ms` and `finished_ms`. */
void tm_emit(TmReader *reader, TmEventType type, gint64 time_ms, TmJson *payload);
/* Nothing for an empty text. Never pass a model's private reasoning. */
void tm_emit_message(TmReader *reader, gint64 time_ms, const char *role, TmText text);
/* An `input` that is a string holding a JSON object is stored as that object. */
void tm_emit_call(TmReader *reader, gint64 time_ms, const char *call_id, const char *tool,
                  const TmJson *input);

typedef struct {
    gint64 time_ms, exit_code, duration_ms;
    const char *call_id, *tool;
    TmText output;
    gboolean is_error; /* the source says so */
    gboolean denied;   /* by policy: it becomes policy_denied, with the output as its reason */
} TmToolResult;
#define TM_TOOL_RESULT                                                                             \
    { .time_ms = TM_UNKNOWN, .exit_code = TM_UNKNOWN, .duration_ms = TM_UNKNOWN }

void tm_emit_result(TmReader *reader, const TmToolResult *result);
/* A check by the source's judge, with its output as the evidence. */
void tm_emit_check(TmReader *reader, gint64 time_ms, const char *check, gboolean passed,
                   TmText output);

/* Adds run_started, and run_finished if that has a field, and closes the run. */
void tm_emit_end(TmReader *reader);
/* Forgets the run. */
void tm_emit_drop(TmReader *reader);
