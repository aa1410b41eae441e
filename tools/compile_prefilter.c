/* compile_prefilter RULES.yaml GENERIC_OUT AVX2_OUT: the build-time half of base/prefilter.h.
 *
 * ^ and $ match at every line. What Vectorscan cannot do, such as lookaround, it widens, so a
 * trigger may match more than it says but never less. */
#include "base/config.h"
#include "base/error.h"

#include <hs.h>
#include <stdio.h>
#include <stdlib.h>

static gboolean compile(const TmConfig *file, unsigned long long features, const char *out,
                        GError **error) {
    const TmJson *rules = tm_config_get(file->root, "rules");
    if (!tm_json_first(rules)) return tm_config_fail(file, NULL, error, "no rules");
    const char **triggers = tm_arena_new0(file->arena, const char *, rules->count);
    const TmJson **nodes = tm_arena_new0(file->arena, const TmJson *, rules->count);
    unsigned *flags = tm_arena_new0(file->arena, unsigned, rules->count);
    unsigned *ids = tm_arena_new0(file->arena, unsigned, rules->count);
    unsigned count = 0;
    TM_JSON_EACH (rule, rules) {
        if (!tm_config_string(file, rule, "pattern", &triggers[count], error) ||
            !tm_config_string(file, rule, "trigger", &triggers[count], error))
            return FALSE;
        if (!triggers[count]) return tm_config_fail(file, rule, error, "no trigger or pattern");
        flags[count] = HS_FLAG_PREFILTER | HS_FLAG_MULTILINE;
        ids[count] = count;
        nodes[count++] = rule;
    }
    hs_platform_info_t platform = {.tune = HS_TUNE_FAMILY_GENERIC, .cpu_features = features};
    hs_database_t *database = NULL;
    hs_compile_error_t *fault = NULL;
    if (hs_compile_multi(triggers, flags, ids, count, HS_MODE_BLOCK, &platform, &database,
                         &fault) != HS_SUCCESS) {
        tm_config_fail(file, fault->expression < 0 ? NULL : nodes[fault->expression], error, "%s",
                       fault->message);
        hs_free_compile_error(fault);
        return FALSE;
    }
    g_autofree char *bytes = NULL;
    size_t length = 0;
    hs_serialize_database(database, &bytes, &length);
    hs_free_database(database);
    return g_file_set_contents(out, bytes, (gssize)length, error);
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_autoptr(TmConfig) file = argc == 4 ? tm_config_load(argv[1], &error) : NULL;
    if (file && compile(file, 0, argv[2], &error) &&
        compile(file, HS_CPU_FEATURES_AVX2, argv[3], &error))
        return EXIT_SUCCESS;
    fprintf(stderr, "%s\n", error ? error->message : "usage: RULES.yaml GENERIC_OUT AVX2_OUT");
    return EXIT_FAILURE;
}
