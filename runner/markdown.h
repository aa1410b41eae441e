/* As much of Markdown as it takes to find the parts of a question: sections and lists, in the ways
 * that people write them. Fenced code is never taken for either. Text is valid UTF-8, and results
 * are kept in `arena`. */
#pragma once
#include "base/arena.h"

enum { TM_SECTION_UNKNOWN = -1 };

typedef struct {
    const char *heading; /* its line as it was written; "" for what comes before any */
    const char *title;   /* the same without markup */
    const char *body;    /* up to the next heading, trimmed */
    int kind;            /* the place of its title's pattern, or TM_SECTION_UNKNOWN */
    gboolean inherits;   /* it has the kind of the section that it lies in */
    gboolean is_phrase;  /* its title has more words than the name of a part has */
    gboolean names_document;
} TmMarkdownSection;

/* What "Label: more words" is below a heading of a known kind. */
typedef enum { TM_LABEL_STARTS_A_SECTION, TM_LABEL_IS_PROSE } TmLabelRule;

/* Of TmMarkdownSection. `titles` (then NULL) are patterns of whole words in any case; a title has
 * the kind whose pattern comes earliest in it. Besides # and underlined headings, a bold or bare
 * line or a label ("Script:", "- [hard] ...") starts a section if it is short and of a known kind.
 * A first-level heading with others below it is the document's name, and hands no kind down. HTML
 * comments that start a line are left out. */
GArray *tm_markdown_sections(TmArena *arena, const char *text, const char *const *titles,
                             TmLabelRule rule);

gboolean tm_markdown_has_list(const char *text);
/* The outermost items of its lists, each with what is nested in it, and the rows of its tables; or,
 * if it has neither, its paragraphs. Then NULL. */
const char **tm_markdown_items(TmArena *arena, const char *text);
