#include "base/output_file.h"

#include "base/error.h"

GOutputStream *tm_output_file_open(const char *path, GFileCreateFlags flags, GError **error) {
    g_autoptr(GFile) place = g_vfs_get_file_for_path(g_vfs_get_local(), path);
    gboolean is_stream =
        g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    return G_OUTPUT_STREAM(is_stream ? g_file_append_to(place, flags, NULL, error)
                                     : g_file_replace(place, NULL, FALSE, flags, NULL, error));
}

gboolean tm_output_file_close(GOutputStream *file, const char *path, gboolean written,
                              GError **error) {
    /* Closing it as cancelled leaves an earlier file of this name as it was. */
    g_autoptr(GCancellable) failed = g_cancellable_new();
    if (!written) g_cancellable_cancel(failed);
    return (g_output_stream_close(file, failed, written ? error : NULL) && written) ||
           tm_fail_within(error, "%s: ", path);
}

gboolean tm_output_file_write(const char *path, TmText content, GError **error) {
    g_autoptr(GOutputStream) file = tm_output_file_open(path, G_FILE_CREATE_NONE, error);
    if (!file) return FALSE;
    gboolean written =
        g_output_stream_write_all(file, content.data, content.length, NULL, NULL, error);
    return tm_output_file_close(file, path, written, error);
}
