#include "mine/remedy.h"

#include "mine/naming.h"

#include <fnmatch.h>

enum { MOST_SUBJECTS = 12, CALL_CHARACTERS = 90 };

static gboolean allows(const TmJson *remedy, const char *key, const char *value) {
    const char *wanted = tm_json_string(remedy, key);
    return !wanted || fnmatch(wanted, value, FNM_EXTMATCH) == 0;
}

const TmJson *tm_remedy_for(const TmConfig *remedies, const TmPattern *pattern,
                            const TmExample *example) {
    TM_JSON_EACH (remedy, remedies->root)
        if (allows(remedy, "kind", tm_pattern_kind_names[pattern->kind]) &&
            allows(remedy, "rule", pattern->rule) && allows(remedy, "title", pattern->title) &&
            (!tm_json_true(remedy, "command") || (example && example->is_command)) &&
            allows(remedy, "class", tm_class_names[pattern->class]))
            return remedy;
    g_return_val_if_reached(NULL);
}

static int by_runs(const void *left, const void *right) {
    guint a = (*(TmMined *const *)left)->runs, b = (*(TmMined *const *)right)->runs;
    return (a < b) - (a > b);
}

/* Remarks that were grouped say one thing, so the first speaks for all. */
static void append_subjects(GString *out, const TmMined *mined) {
    if (!mined->members || tm_pattern_is_remark(&mined->pattern)) {
        g_string_append(out,
                        mined->pattern.subject ? mined->pattern.subject : mined->pattern.title);
        return;
    }
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    g_ptr_array_extend(members, mined->members, NULL, NULL);
    g_ptr_array_sort(members, by_runs);
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    guint named = 0;
    for (; named < members->len && subjects->len < MOST_SUBJECTS; named++) {
        const TmMined *member = members->pdata[named];
        /* Beside what recurs, what one run asked for once is likely a slip. */
        if (member->runs == 1 && ((const TmMined *)members->pdata[0])->runs > 1) break;
        const char *subject =
            member->pattern.subject ? member->pattern.subject : member->pattern.title;
        if (!g_ptr_array_find_with_equal_func(subjects, subject, g_str_equal, NULL))
            g_ptr_array_add(subjects, (char *)subject);
    }
    for (guint i = 0; i < subjects->len; i++)
        g_string_append_printf(out, "%s%s",
                               !i                      ? ""
                               : i + 1 < subjects->len ? ", "
                                                       : " and ",
                               (const char *)subjects->pdata[i]);
    if (named < members->len && subjects->len == MOST_SUBJECTS)
        g_string_append_printf(out, " (and %u rarer)", members->len - named);
}

static const char *word_for(TmText name, const TmMined *mined, const TmExample *example,
                            TmArena *arena) {
    if (tm_text_is(name, "title"))
        return strchr(mined->pattern.title, '*') ? example->quote : mined->pattern.title;
    if (tm_text_is(name, "tool")) return example->tool ? example->tool : "the tool";
    if (tm_text_is(name, "check")) return example->check ? example->check : "of the judge";
    if (tm_text_is(name, "quote")) return example->quote;
    g_assert(tm_text_is(name, "call"));
    return tm_one_line(arena, tm_text(example->call ? example->call : example->quote),
                       CALL_CHARACTERS);
}

const char *tm_remedy_fill(const char *template, const TmMined *mined, const TmExample *example,
                           TmArena *arena) {
    g_autoptr(GString) out = g_string_new(NULL);
    for (const char *open; (open = strchr(template, '{')); template = strchr(open, '}') + 1) {
        g_string_append_len(out, template, open - template);
        TmText name = tm_text_of(open + 1, strcspn(open + 1, "}"));
        if (tm_text_is(name, "subjects"))
            append_subjects(out, mined);
        else
            g_string_append(out, word_for(name, mined, example, arena));
    }
    g_string_append(out, template);
    return tm_arena_copy(arena, out->str, out->len);
}
