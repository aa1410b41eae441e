/* libarchive's functions, loaded on first use: tm_libarchive.archive_read_new(). */
#pragma once
#include "base/library.h"

#include <archive.h>
#include <archive_entry.h>

// clang-format off
#define TM_LIBARCHIVE(X) \
    X(archive_read_new) X(archive_read_free) X(archive_error_string) X(archive_filter_bytes) \
    X(archive_read_support_format_tar) X(archive_read_support_format_zip) \
    X(archive_read_support_filter_all) \
    X(archive_read_open) X(archive_read_open_filename) X(archive_read_open_memory) \
    X(archive_read_next_header) X(archive_read_data) X(archive_read_extract2) \
    X(archive_write_disk_new) X(archive_write_disk_set_options) X(archive_write_close) \
    X(archive_write_free) \
    X(archive_entry_pathname) X(archive_entry_pathname_utf8) X(archive_entry_set_pathname) \
    X(archive_entry_hardlink) X(archive_entry_set_hardlink) X(archive_entry_filetype) \
    X(archive_entry_perm) X(archive_entry_set_perm) X(archive_entry_size) \
    X(archive_entry_size_is_set)
// clang-format on

extern struct TmLibarchive { TM_LIBARCHIVE(TM_LIBRARY_FIELD) } tm_libarchive;

gboolean tm_libarchive_load(GError **error);
