/* bench_fingerprint_speed FILE...: processor time to load the rules, to fingerprint short failures,
 * and to scan the given files, which should be source code. */
#include "mine/fingerprint.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 20000, PASSES = 20, EXCERPT_CHARACTERS = 12000 };

static const char *const failures[] = {
    "Traceback (most recent call last):\n  File \"/srv/app/jobs/load.py\", line 3, in <module>\n"
    "    import psycopg2\nModuleNotFoundError: No module named 'psycopg2'\n",
    "bash: line 4: rg: command not found\n",
    "cat: /srv/app/src/orders.py: No such file or directory\n",
    "fatal: pathspec 'src/orders.py' did not match any files\n",
    "src/a.c:4:20: error: 'tally' undeclared (first use in this function)\n"
    "make: *** [Makefile:9: all] Error 1\n",
    "",
};

static double now_us(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static void time_short_failures(const TmFingerprintRules *rules) {
    g_autoptr(TmArena) arena = tm_arena_new();
    for (gsize i = 0; i < G_N_ELEMENTS(failures); i++) {
        TmFingerprint found;
        double start = now_us();
        for (int round = 0; round < ROUNDS; round++) {
            tm_arena_reset(arena);
            tm_fingerprint(rules, tm_text(failures[i]), 1, arena, &found);
        }
        printf("%7.2f us    %s\n", (now_us() - start) / ROUNDS, found.title);
    }
}

static void time_sources(const TmFingerprintRules *rules, const GPtrArray *sources) {
    double bytes = 0, start = now_us();
    guint reported = 0;
    for (guint i = 0; i < sources->len * PASSES; i++) {
        TmText text = tm_text_in(sources->pdata[i % sources->len]);
        reported += tm_text_reports_failure(rules, text);
        bytes += (double)text.length;
    }
    printf("%7.0f MB/s  looking for a failure; %u of %u files report one\n",
           bytes / (now_us() - start), reported / PASSES, sources->len);
    start = now_us();
    for (guint i = 0; i < sources->len; i++) {
        g_autoptr(GString) excerpt = g_string_new(NULL);
        tm_failure_excerpt(rules, tm_text_in(sources->pdata[i]), EXCERPT_CHARACTERS, excerpt);
    }
    printf("%7.0f MB/s  cutting excerpts\n", bytes / PASSES / (now_us() - start));
}

static void free_source(void *source) {
    g_string_free(source, TRUE);
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(free_source);
    for (int i = 1; i < argc && !error; i++) {
        GString *source = tm_config_read_text(argv[i], &error);
        if (source) g_ptr_array_add(sources, source);
    }
    const TmConfig no_settings = {0};
    double start = now_us();
    g_autoptr(TmFingerprintRules) rules =
        error ? NULL : tm_fingerprint_rules_new(&no_settings, &error);
    if (!rules) {
        fprintf(stderr, "%s\n", error->message);
        return EXIT_FAILURE;
    }
    printf("%7.2f ms    loading the rules\n", (now_us() - start) / 1e3);
    time_short_failures(rules);
    if (sources->len) time_sources(rules, sources);
    return EXIT_SUCCESS;
}
