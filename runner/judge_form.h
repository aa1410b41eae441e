/* A judge that is not held to the schema by its API often says the right things in a slightly other
 * form. Private to the judge. */
#pragma once
#include "base/json.h"

/* `reply` rearranged towards `schema`, by which it is then to be checked: criteria as a list,
 * "PASS" or true for "pass", "[tag] text" for an improvement, one quote for a list of them. No
 * result, decision or score is ever filled in. */
const TmJson *tm_fit_reply(TmArena *arena, const TmJson *schema, const TmJson *reply);
