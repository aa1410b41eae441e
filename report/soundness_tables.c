#include "report/soundness_tables.h"

#include "report/coverage.h"

static void append_fault(TmArena *arena, GString *faults, guint count, const char *noun,
                         const char *rest) {
    if (count) g_string_append_printf(faults, "; %s%s", tm_format_count(arena, count, noun), rest);
}

const char *tm_soundness_words(TmArena *arena, const TmSoundness *soundness) {
    const TmNightHealth *total = &soundness->total;
    g_autoptr(GString) faults = g_string_new(NULL);
    append_fault(arena, faults, total->invalid, "invalid run", "");
    append_fault(arena, faults, total->unjudged, "unjudged run", "");
    append_fault(arena, faults, total->missing_trials, "missing trial", "");
    append_fault(arena, faults, total->missing_cases, "case", " missing from a harness or model");
    append_fault(arena, faults, total->copies, "copy", " of another trial");
    append_fault(arena, faults, soundness->changed_cases, "case", " run in several versions");
    for (guint i = 0; i < soundness->mixed_count; i++) {
        const TmMixedHarness *mixed = &soundness->mixed[i];
        g_string_append_printf(faults, "; mixed versions under the harness name %s (%s %s)",
                               mixed->harness ? mixed->harness : "-", mixed->key,
                               tm_format_names(arena, mixed->versions));
    }
    if (!faults->len) return "The runs are sound: none is invalid, unjudged, missing or copied.";
    return tm_arena_printf(arena, "Mind:%s.", faults->str + 1);
}

void tm_add_soundness(TmResult *result, const TmSoundness *soundness) {
    static const TmColumn columns[] = {{"suite", NULL, TM_STYLE_TEXT, TM_IF_GIVEN | TM_IF_ROOM},
                                       {"batch", NULL, TM_STYLE_TEXT, 0},
                                       {"harness", NULL, TM_STYLE_TEXT, 0},
                                       {"model", NULL, TM_STYLE_TEXT, TM_IF_GIVEN | TM_IF_ROOM},
                                       {"cases", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
                                       {"runs", NULL, TM_STYLE_NUMBER, 0},
                                       {"usual_trials", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
                                       {"invalid", NULL, TM_STYLE_NUMBER, 0},
                                       {"unjudged", NULL, TM_STYLE_NUMBER, 0},
                                       {"missing_trials", "missing", TM_STYLE_NUMBER, 0},
                                       {"missing_cases", "absent cases", TM_STYLE_NUMBER, 0},
                                       {"copies", NULL, TM_STYLE_NUMBER, 0},
                                       {"harness_versions", NULL, TM_STYLE_TEXT, TM_IF_GIVEN},
                                       {0}};
    tm_result_say(result, TM_PART_SENTENCE, "%s", tm_soundness_words(result->arena, soundness));
    TmTable *table = tm_result_add_table(result, "soundness", NULL, columns);
    table->flags = TM_FOR_SCRIPTS;
    for (guint i = 0; i < soundness->night_count; i++) {
        const TmNightHealth *night = &soundness->nights[i];
        tm_table_add_row(table);
        tm_table_put_text(table, "suite", night->cohort->suite);
        tm_table_put_text(table, "batch", night->cohort->batch);
        tm_table_put_text(table, "harness", night->cohort->harness);
        tm_table_put_text(table, "model", night->cohort->model);
        tm_table_put_integer(table, "cases", night->cases);
        tm_table_put_integer(table, "runs", night->runs);
        tm_table_put_integer(table, "usual_trials", night->usual_trials);
        tm_table_put_integer(table, "invalid", night->invalid);
        tm_table_put_integer(table, "unjudged", night->unjudged);
        tm_table_put_integer(table, "missing_trials", night->missing_trials);
        tm_table_put_integer(table, "missing_cases", night->missing_cases);
        tm_table_put_integer(table, "copies", night->copies);
        for (guint j = 0; j < soundness->mixed_count; j++)
            if (g_strcmp0(soundness->mixed[j].harness, night->cohort->harness) == 0)
                tm_table_put_text(table, "harness_versions",
                                  tm_format_names(result->arena, soundness->mixed[j].versions));
    }
}
