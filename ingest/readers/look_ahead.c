#include "ingest/readers/look_ahead.h"

#include "ingest/json_scan.h"

enum { HEAD_BYTES = 4096 };

TmText tm_first_key(const TmRecords *records) {
    TmText head = tm_text_trim(tm_input_peek(records->input, HEAD_BYTES));
    const char *start = tm_text_starts(head, "{") ? memchr(head.data, '"', head.length) : NULL;
    const char *end = start ? memchr(start + 1, '"', head.data + head.length - start - 1) : NULL;
    return end ? tm_text_of(start + 1, end - start - 1) : tm_text(NULL);
}

const TmJson *tm_first_value(TmText head, TmArena *arena, TmText *rest) {
    head = tm_text_trim(head);
    TmJsonScan scan = {0};
    gboolean is_whole = tm_json_scan(&scan, head);
    if (rest)
        *rest = is_whole ? tm_text_of(head.data + scan.at, head.length - scan.at) : tm_text(NULL);
    if (is_whole) return tm_json_read(arena, tm_text_of(head.data, scan.at));
    g_autoptr(GString) closed = g_string_new(NULL);
    tm_json_scan_close(&scan, head, closed);
    return tm_json_read(arena, tm_text_in(closed));
}

TmInput *tm_open_again(const TmEntry *entry) {
    return entry->bytes || (entry->inode && entry->size) ? tm_input_open(entry, NULL) : NULL;
}

static void skip_records(TmRecords *records) {
    TmInput *input = records->input;
    TmJsonScan scan;
    for (TmText held; (held = tm_input_peek(input, 1)).length && *held.data != ']';) {
        scan.at = scan.whole = scan.depth = scan.in_string = 0;
        if (*held.data != '{')
            scan.at = 1;
        else
            while (!tm_json_scan(&scan, tm_input_held(input)) && tm_input_more(input)) continue;
        input->start += MIN(scan.at, tm_input_held(input).length);
    }
    tm_records_next(records, NULL); /* takes the closing bracket */
}

const TmJson *tm_skim_document(TmReader *reader, const char *path) {
    g_autoptr(TmInput) input = tm_open_again(reader->entry);
    TmRecords records = {.input = input, .parser = reader->records.parser};
    const TmJson *document =
        input ? tm_records_enter(&records, path, reader->file_arena, NULL) : NULL;
    if (!document) return NULL;
    skip_records(&records);
    tm_records_leave(&records, reader->file_arena, NULL);
    return document;
}

gboolean tm_file_opens_with_all(const TmEntry *file, gsize bytes, const char *const *texts) {
    g_autoptr(TmInput) input = file && !file->is_folder ? tm_input_open(file, NULL) : NULL;
    if (!input) return FALSE;
    TmText head = tm_input_peek(input, bytes);
    head.length = MIN(head.length, bytes);
    while (*texts && tm_text_find(head, *texts)) texts++;
    return !*texts;
}
