/* Text that a converter wrote with Python's str() where it meant to write the text itself. */
#pragma once
#include "base/arena.h"
#include "base/text.h"

/* For a list of parts such as [{'type': 'input_text', 'text': 'a\nb'}], their texts, kept in
 * `arena`. Anything else is returned as it is. */
TmText tm_python_parts_text(TmArena *arena, TmText text);
