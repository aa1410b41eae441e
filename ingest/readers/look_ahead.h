/* For readers that must know something of what is to come before they take anything. */
#pragma once
#include "ingest/reader.h"

/* The first key of the object that the input goes on with, else no text. Nothing is taken. */
TmText tm_first_key(const TmRecords *records);

/* The JSON value that `head` starts with, as far as it goes, kept in `arena`; NULL if there is
 * none. `rest`, which may be NULL, gets what follows it: no text if it goes on past the head. */
const TmJson *tm_first_value(TmText head, TmArena *arena, TmText *rest);

/* A second input from the start of `entry`. NULL if it can be read only once, like a pipe. */
TmInput *tm_open_again(const TmEntry *entry);

/* The reader's file without the records at `path`, so also with what stands behind them. It is kept
 * in the file's arena. NULL if the file can be read only once. */
const TmJson *tm_skim_document(TmReader *reader, const char *path);

/* Whether `file`, which may be NULL, has all of the texts within its first `bytes`. */
#define tm_file_opens_with(file, bytes, ...)                                                       \
    tm_file_opens_with_all(file, bytes, (const char *const[]){__VA_ARGS__, NULL})
gboolean tm_file_opens_with_all(const TmEntry *file, gsize bytes, const char *const *texts);
