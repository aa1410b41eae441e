/* The texts of the files of a report's folder. For report/folder*.c alone. */
#pragma once
#include "report/render.h"
#include "stats/cases.h"
#include "store/dossier.h"

extern const char *const tm_exam_scores[];

/* In these files what is not known is written, as null. */
void tm_add_or_null(TmArena *arena, TmJson *to, const char *key, const TmJson *value);
void tm_add_text_or_null(TmArena *arena, TmJson *to, const char *key, const char *text);
void tm_add_exam_scores(TmArena *arena, TmJson *to, const TmRun *run);

void tm_write_events(GString *out, const TmRun *run, const TmDossier *dossier);
void tm_write_judged_text(GString *out, const TmRun *run, const TmDossier *dossier);
void tm_write_score(GString *out, const TmRun *run, const TmDossier *dossier);
void tm_write_review(GString *out, const TmRun *run, const TmDossier *dossier);

/* The three tags, and then "" for none. */
enum { TM_TAGS = 3 };
extern const char *const tm_improvement_tags[TM_TAGS + 1];
/* The place of the tag that `*words` start with, which it moves past. */
guint tm_improvement_tag(const char **words);

/* The improvements that a batch's judges suggested. Those that differ only in letter case, spaces
 * and punctuation are one, and count once a run. */
typedef struct TmInsights TmInsights;

TmInsights *tm_insights_new(void);
void tm_insights_free(TmInsights *insights);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmInsights, tm_insights_free)
void tm_insights_add(TmInsights *insights, const TmRun *run, const TmDossier *dossier);
void tm_write_insights(GString *out, const TmInsights *insights, const char *batch);

/* One row for each question and harness of `runs`, which are one batch of `set`. */
gboolean tm_write_latest(GString *markdown, GString *yaml, const TmRunSet *set, TmRunList runs,
                         GError **error);

/* Appends "# TITLE", and then `result` as Markdown. The title is ours, and is not escaped. */
void tm_write_page(GString *out, const char *title, const TmResult *result);
/* Appends anybody's text as one line of Markdown. */
void tm_write_line(GString *out, const char *text);
