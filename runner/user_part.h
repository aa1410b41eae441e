/* The user's part of an exam question, from its task.md. */
#pragma once
#include "base/arena.h"

typedef struct {
    const char *text;     /* all of it: for the examiner alone */
    const char *opening;  /* the first message, word for word; NULL if the examiner must write it */
    const char **replies; /* fixed ones, then NULL; NULL if the examiner answers */
} TmUserPart;

/* The agent must never see the script, so the request is taken as it stands only where nothing
 * else can be in it. `replies` (or NULL) are fixed replies that were given elsewhere. The result is
 * kept in `arena`. */
TmUserPart tm_user_part_parse(TmArena *arena, const char *markdown, const char **replies);
