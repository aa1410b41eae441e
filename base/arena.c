#include "base/arena.h"

#include <string.h>

enum { BLOCK_BYTES = 64 * 1024, OWN_BLOCK_FROM_BYTES = BLOCK_BYTES / 4 };

TmArena *tm_arena_new(void) {
    TmArena *arena = g_new0(TmArena, 1);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    arena->large = g_ptr_array_new_with_free_func(g_free);
    return arena;
}

void tm_arena_free(TmArena *arena) {
    if (!arena) return;
    g_ptr_array_unref(arena->blocks);
    g_ptr_array_unref(arena->large);
    g_free(arena);
}

void tm_arena_reset(TmArena *arena) {
    if (arena->large->len) g_ptr_array_set_size(arena->large, 0);
    arena->room = arena->used = arena->blocks_in_use = 0;
}

void *tm_arena_alloc_elsewhere(TmArena *arena, gsize size) {
    if (size >= OWN_BLOCK_FROM_BYTES) {
        void *piece = g_malloc(size);
        g_ptr_array_add(arena->large, piece);
        return piece;
    }
    if (arena->blocks_in_use == arena->blocks->len)
        g_ptr_array_add(arena->blocks, g_malloc(BLOCK_BYTES));
    char *block = arena->blocks->pdata[arena->blocks_in_use++];
    arena->next = block + size;
    arena->room = BLOCK_BYTES - size;
    return block;
}

void *tm_arena_alloc0(TmArena *arena, gsize size) {
    return memset(tm_arena_alloc(arena, size), 0, size);
}

char *tm_arena_copy(TmArena *arena, const char *text, gsize length) {
    char *copy = tm_arena_alloc(arena, length + 1);
    if (length) memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *tm_arena_strdup(TmArena *arena, const char *text) {
    return text ? tm_arena_copy(arena, text, strlen(text)) : NULL;
}

char *tm_arena_printf(TmArena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    arena->used += strlen(text);
    g_ptr_array_add(arena->large, text);
    return text;
}

gsize tm_arena_used(const TmArena *arena) {
    return arena->used;
}
