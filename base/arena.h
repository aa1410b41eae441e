/* Memory that is handed out piece by piece and given back all at once. One thread at a time. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* Its members are private, and shown so that the usual allocation can be inlined. */
typedef struct {
    char *next;
    gsize room, used;
    guint blocks_in_use;
    GPtrArray *blocks;
    GPtrArray *large; /* one for each large piece, so that a single giant is not kept */
} TmArena;

TmArena *tm_arena_new(void);
void tm_arena_free(TmArena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmArena, tm_arena_free)

/* Ends the life of all that was handed out, and keeps the ordinary blocks for reuse. */
void tm_arena_reset(TmArena *arena);

void *tm_arena_alloc_elsewhere(TmArena *arena, gsize size) G_GNUC_MALLOC;

/* `size` bytes, not zeroed, aligned for any type of this program. */
static inline void *tm_arena_alloc(TmArena *arena, gsize size) {
    size = (MAX(size, 1) + sizeof(gint64) - 1) & ~(sizeof(gint64) - 1);
    arena->used += size;
    if (G_UNLIKELY(size > arena->room)) return tm_arena_alloc_elsewhere(arena, size);
    arena->room -= size;
    return (arena->next += size) - size;
}

void *tm_arena_alloc0(TmArena *arena, gsize size) G_GNUC_MALLOC;
#define tm_arena_new0(arena, Type, count) ((Type *)tm_arena_alloc0(arena, sizeof(Type) * (count)))

/* Copies of text, with a closing NUL. tm_arena_strdup(NULL) is NULL. */
char *tm_arena_copy(TmArena *arena, const char *text, gsize length);
char *tm_arena_strdup(TmArena *arena, const char *text);
char *tm_arena_printf(TmArena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Bytes handed out since the last reset. */
gsize tm_arena_used(const TmArena *arena);

G_END_DECLS
