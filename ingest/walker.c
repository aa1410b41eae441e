#include "ingest/walker.h"

#include "base/error.h"
#include "ingest/unpack.h"

#include <unistd.h>

enum {
    PIECE_BYTES = 384 << 10, /* with what is made of it, it fits a core's own cache */
    MAX_ARCHIVE_DEPTH = 3,
    MOST_NEIGHBOURS = 1000,
    MOST_LEVELS_IN_A_CLAIMED_FOLDER = 6,
};

/* A folder or an archive that is being gone through. */
typedef struct {
    TmEntry *entry;
    GStrv names;
    guint next, count;
    TmUnpacker *unpacker;
    TmFileNote note;
} Frame;

struct TmWalker {
    const TmWalkOptions *options;
    TmStore *store;

    guint next_path, path_count;
    GArray *frames;
    GHashTable *folders_seen; /* by inode: links can lead in a circle */
    TmTask splitting;         /* the file that is being handed out in pieces, if it has an entry */
};

void tm_task_clear(TmTask *task) {
    if (task->input && !task->input->is_piece) tm_input_free(task->input);
    tm_entry_unref(task->entry);
    g_clear_error(&task->fault);
    *task = (TmTask){0};
}

static void frame_clear(void *pointer) {
    Frame *frame = pointer;
    tm_entry_unref(frame->entry);
    g_strfreev(frame->names);
    tm_unpacker_free(frame->unpacker);
}

TmWalker *tm_walker_new(const TmStore *store, const TmWalkOptions *options, GError **error) {
    g_autoptr(TmWalker) walker = g_new0(TmWalker, 1);
    walker->options = options;
    walker->path_count = g_strv_length((char **)options->paths);
    walker->frames = g_array_new(FALSE, FALSE, sizeof(Frame));
    g_array_set_clear_func(walker->frames, frame_clear);
    walker->folders_seen = g_hash_table_new(NULL, NULL);
    if (!(walker->store = tm_store_open_again(store, error))) return NULL;
    return g_steal_pointer(&walker);
}

void tm_walker_free(TmWalker *walker) {
    if (!walker) return;
    tm_task_clear(&walker->splitting);
    g_array_unref(walker->frames);
    g_hash_table_unref(walker->folders_seen);
    tm_store_free(walker->store);
    g_free(walker);
}

/* Fills the task's note, and returns whether the file is as it was when it was last read. */
static gboolean is_unchanged(TmWalker *walker, TmTask *task, guint64 signature, gboolean named) {
    TmFileNote *note = &task->note;
    if (!task->entry->absolute) return FALSE;
    note->path = (gint64)tm_entry_place(task->entry, 0);
    note->signature = signature ? (gint64)(signature ^ walker->options->options_hash) : 0;
    g_autoptr(TmQuery) query = tm_query(walker->store, "ingest/file_note");
    tm_bind_integer(query, ":path", note->path);
    if (!tm_query_next(query)) return FALSE;
    const char *format = tm_column_string(query, 1);
    if (format) note->last_origin = tm_column_integer(query, 3);
    if (walker->options->read_all || !note->signature ||
        note->signature != tm_column_integer(query, 0) || (named && !format))
        return FALSE;
    note->format = g_intern_string(format);
    note->files = tm_column_integer(query, 2);
    task->kind = TM_TASK_UNCHANGED;
    return TRUE;
}

static const TmFormat *claimant_of(const TmEntry *folder) {
    for (const TmFormat *const *format = tm_formats(); *format; format++)
        if ((*format)->claims && (*format)->claims(folder)) return *format;
    return NULL;
}

/* The functions that visit an entry return whether they made a task of it. */
static gboolean visit_folder(TmWalker *walker, TmTask *task) {
    const TmEntry *folder = task->entry;
    if (folder->inode && !g_hash_table_add(walker->folders_seen, GSIZE_TO_POINTER(folder->inode)))
        return FALSE;
    g_auto(GStrv) names = tm_entry_names(folder, &task->fault);
    if (!names) return TRUE;
    if (!(task->format = claimant_of(folder))) {
        Frame frame = {.names = g_steal_pointer(&names)};
        frame.entry = tm_entry_ref(folder);
        frame.count = g_strv_length(frame.names);
        g_array_append_val(walker->frames, frame);
        return FALSE;
    }
    g_autoptr(GPtrArray) files = tm_entry_files(folder);
    guint64 signature = 1;
    for (guint i = 0; i < files->len && signature; i++) {
        const TmEntry *file = files->pdata[i];
        signature =
            file->signature ? tm_hash(tm_text(file->absolute), signature + file->signature) : 0;
    }
    task->note.files = files->len;
    if (!is_unchanged(walker, task, signature, TRUE)) task->kind = TM_TASK_READ;
    return TRUE;
}

/* A trajectory anywhere in a trial's folder belongs to that trial, however it was come to. */
static TmEntry *claimed_folder_around(const TmEntry *file) {
    g_autoptr(TmEntry) folder = tm_entry_find(file, "..");
    for (int level = 0; folder && level < MOST_LEVELS_IN_A_CLAIMED_FOLDER; level++) {
        if (claimant_of(folder)) return g_steal_pointer(&folder);
        g_autoptr(TmEntry) inner = g_steal_pointer(&folder);
        folder = tm_entry_find(inner, "..");
    }
    return NULL;
}

static gboolean visit_archive(TmWalker *walker, TmTask *task) {
    guint depth = 0;
    for (guint i = 0; i < walker->frames->len; i++)
        depth += g_array_index(walker->frames, Frame, i).unpacker != NULL;
    if (depth >= MAX_ARCHIVE_DEPTH)
        return !tm_fail(&task->fault, TM_ERROR_LIMIT,
                        "archives within archives, past the limit of %d levels", MAX_ARCHIVE_DEPTH);
    Frame frame = {.unpacker =
                       tm_unpacker_new(task->entry, g_steal_pointer(&task->input), &task->fault),
                   .note = task->note};
    if (!frame.unpacker) return TRUE;
    frame.entry = tm_entry_ref(task->entry);
    g_array_append_val(walker->frames, frame);
    return FALSE;
}

#define UNKNOWN "not a format that tracemine knows"

static const char *why_unknown(TmText head, const TmReadOptions *options) {
    TmText rest = head, first = {0};
    tm_text_next_line(&rest, &first);
    if (!head.length) return "it is empty";
    if (memchr(head.data, '\0', head.length)) return UNKNOWN ": it holds NUL bytes, and is no text";
    if (!strchr("{[", *head.data) && (tm_text_starts(rest, "{") || tm_text_starts(rest, "[")))
        return UNKNOWN ": line 1 is not JSON. Remove what stands around the JSON";
    if (tm_json_first(options->map))
        return UNKNOWN ", and no table with a case and a verdict in the columns that --map names; "
                       "check them against its header";
    return UNKNOWN ". Name one with --as, or the columns of a result table with --map case=COLUMN "
                   "--map verdict=COLUMN";
}

static void explain_unknown(TmTask *task, const TmReadOptions *options) {
    g_autoptr(TmJsonParser) parser = tm_json_parser_new();
    TmRecords records = {.input = task->input, .parser = parser};
    TmText head = tm_text_trim(tm_input_held(task->input));
    const char *cause = why_unknown(head, options);
    g_autoptr(GError) fault = NULL;
    if (tm_text_starts(head, "{") || tm_text_starts(head, "[")) tm_records_next(&records, &fault);
    if (fault)
        tm_fail(&task->fault, TM_ERROR_PARSE, "line %" G_GINT64_FORMAT ": %s", records.line,
                fault->message);
    else
        tm_fail(&task->fault, TM_ERROR_PARSE, "%s", cause);
}

static gboolean visit_file(TmWalker *walker, TmTask *task, gboolean named) {
    const TmWalkOptions *options = walker->options;
    /* Opening and closing one of its files would drop the store's locks. */
    if (task->entry->inode && tm_store_is_at(walker->store, task->entry->path))
        return named && !tm_fail(&task->fault, TM_ERROR_USAGE, "this is the store itself");
    if (is_unchanged(walker, task, task->entry->signature, named)) return TRUE;
    if (!task->input && !(task->input = tm_input_open(task->entry, &task->fault))) return TRUE;
    TmProbe probe = {.entry = task->entry, .options = options->read, .named = named};
    task->format = tm_format_of(task->input, &probe, options->format);
    task->layout = probe.layout;
    if (!task->format && tm_is_archive(probe.head)) return visit_archive(walker, task);
    if (named && options->format && options->format->recognises) {
        task->format = options->format;
    } else if (task->format ? task->format->joins_folder : named) {
        TmEntry *folder = claimed_folder_around(task->entry);
        if (folder) {
            tm_task_clear(task);
            *task = (TmTask){.kind = TM_TASK_SKIP, .entry = folder, .note.last_origin = TM_UNKNOWN};
            return visit_folder(walker, task);
        }
    }
    if (task->format)
        task->kind = TM_TASK_READ;
    else if (task->input->fault && (named || task->input->fault->code != TM_ERROR_PARSE))
        task->fault = g_error_copy(task->input->fault);
    else if (named)
        explain_unknown(task, options->read);
    return TRUE;
}

static gboolean visit(TmWalker *walker, TmTask *task, gboolean named) {
    return task->entry->is_folder ? visit_folder(walker, task) : visit_file(walker, task, named);
}

static gboolean visit_next_path(TmWalker *walker, TmTask *task) {
    const char *path = walker->options->paths[walker->next_path++];
    task->alone = walker->path_count == 1;
    if (g_str_equal(path, "-")) {
        task->entry = tm_entry_new_stream("stdin", NULL);
        task->input = tm_input_new(tm_source_from_descriptor(STDIN_FILENO));
    } else if (!(task->entry = tm_entry_new(path, &task->fault))) {
        return TRUE;
    }
    return visit(walker, task, TRUE);
}

/* Adds the unchanged files of its format that follow to an unchanged file's task. Handing each to
 * the writer, and locking the store for each, would take longer than looking at them. */
static void add_unchanged_neighbours(TmWalker *walker, Frame *frame, TmTask *task) {
    if (!tm_store_script(walker->store, "store/read_mode", NULL)) return;
    for (guint end = MIN(frame->count, frame->next + MOST_NEIGHBOURS); frame->next < end;) {
        g_autoptr(TmEntry) file = tm_entry_find(frame->entry, frame->names[frame->next]);
        TmTask neighbour = {.entry = file};
        if (!file || file->is_folder || !is_unchanged(walker, &neighbour, file->signature, FALSE) ||
            neighbour.note.format != task->note.format)
            break;
        task->note.files += neighbour.note.files;
        frame->next++;
    }
    tm_store_commit(walker->store, NULL);
}

static gboolean visit_next_in_frame(TmWalker *walker, TmTask *task) {
    Frame *frame = &g_array_index(walker->frames, Frame, walker->frames->len - 1);
    if (frame->unpacker) {
        task->entry = tm_unpacker_next(frame->unpacker, &task->input, &task->fault);
        task->holds_walker = task->input != NULL;
        if (task->entry) return visit(walker, task, FALSE);
        task->kind = TM_TASK_ARCHIVE_END;
        task->entry = tm_entry_ref(frame->entry);
        task->note = frame->note;
        task->note.format = "archive";
    } else if (frame->next < frame->count) {
        const char *name = frame->names[frame->next++];
        task->entry = g_str_equal(name, ".git") ? NULL : tm_entry_find(frame->entry, name);
        if (!task->entry || !visit(walker, task, FALSE)) return FALSE;
        if (task->kind == TM_TASK_UNCHANGED && task->note.format && !task->entry->is_folder)
            add_unchanged_neighbours(walker, frame, task);
        return TRUE;
    }
    g_array_set_size(walker->frames, walker->frames->len - 1);
    return task->entry != NULL;
}

static double progress_of(const TmWalker *walker) {
    const TmTask *file = &walker->splitting;
    double within = 0;
    if (file->entry && file->entry->size)
        within = (double)file->input->source->raw_bytes / (double)file->entry->size;
    for (guint i = walker->frames->len; i--;) {
        const Frame *frame = &g_array_index(walker->frames, Frame, i);
        within = frame->unpacker ? tm_unpacker_progress(frame->unpacker)
                                 : (MAX(frame->next, 1) - 1 + within) / MAX(frame->count, 1);
    }
    return (walker->next_path - 1 + within) / walker->path_count;
}

static void take_piece(TmWalker *walker, TmInput *piece, TmTask *task) {
    TmTask *file = &walker->splitting;
    tm_input_take_lines(file->input, piece, PIECE_BYTES, file->format->sign_of_request);
    *task = *file;
    task->entry = tm_entry_ref(file->entry);
    task->input = piece;
    task->holds_walker = FALSE;
    task->ends_file = !piece->continues;
    task->progress = progress_of(walker);
    file->starts_file = FALSE;
    if (!task->ends_file) return;
    piece->fault = g_steal_pointer(&file->input->fault);
    tm_task_clear(file);
}

/* Files of one run each make a batch of their folder, so such a file is read whole. */
static gboolean is_read_in_pieces(const TmTask *task) {
    const TmFormat *format = task->format;
    if (!task->input || !format->independent_lines || task->layout != TM_LAYOUT_LINES) return FALSE;
    TmText head = tm_input_peek(task->input, PIECE_BYTES);
    return head.length >= PIECE_BYTES &&
           (task->alone || !format->may_be_one_run ||
            !format->may_be_one_run(tm_text_of(head.data, PIECE_BYTES)));
}

gboolean tm_walker_next(TmWalker *walker, TmInput *piece, TmTask *task) {
    g_clear_error(&piece->fault);
    while (!walker->splitting.entry) {
        if (!walker->frames->len && walker->next_path == walker->path_count) return FALSE;
        *task = (TmTask){.kind = TM_TASK_SKIP, .note = {.files = 1, .last_origin = TM_UNKNOWN}};
        if (!(walker->frames->len ? visit_next_in_frame(walker, task)
                                  : visit_next_path(walker, task))) {
            tm_task_clear(task);
            continue;
        }
        task->starts_file = task->ends_file = TRUE;
        task->progress = progress_of(walker);
        if (task->kind != TM_TASK_READ) return TRUE;
        task->note.format = task->format->name;
        if (task->format->changes_unseen) task->note.signature = 0;
        if (!is_read_in_pieces(task)) return TRUE;
        walker->splitting = *task;
    }
    take_piece(walker, piece, task);
    return TRUE;
}
