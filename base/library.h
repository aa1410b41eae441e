/* Libraries that are loaded on first use. Linking libcurl and libarchive would triple the start-up
 * time of every command, and most commands need neither. */
#pragma once
#include <glib.h>

/* A module lists the functions that it needs in a macro, NEEDED(X), as X(name) X(name), and has
 *
 *     static struct { NEEDED(TM_LIBRARY_FIELD) } curl;
 *     tm_library_load("libcurl.so.4", NEEDED(TM_LIBRARY_NAME), &curl, error)
 *
 * Loading again does nothing, and any thread may ask. */
#define TM_LIBRARY_FIELD(name) __typeof__(name) *name;
#define TM_LIBRARY_NAME(name) #name "\0"

gboolean tm_library_load(const char *soname, const char *names, void *functions, GError **error);
