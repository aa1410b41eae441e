/* What `manual` prints. Each appends a whole file, made from the command table. */
#pragma once
#include <glib.h>

void tm_manual_roff(GString *out);
void tm_manual_markdown(GString *out);
void tm_completion_bash(GString *out);
void tm_completion_zsh(GString *out);
void tm_completion_fish(GString *out);
