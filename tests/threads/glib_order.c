/* GLib locks with futexes, which the thread sanitizer cannot see. `./dev threads` links these
 * wrappers in, and they tell it of the order that GLib guarantees, and of no more. */
#include <glib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
void __tsan_acquire(void *address);
void __tsan_release(void *address);

#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

WRAP(void, g_mutex_lock, (GMutex * mutex)) {
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(void, g_mutex_unlock, (GMutex * mutex)) {
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(void, g_cond_wait, (GCond * condition, GMutex *mutex)) {
    __tsan_release(mutex);
    __real_g_cond_wait(condition, mutex);
    __tsan_acquire(mutex);
}

WRAP(gboolean, g_cond_wait_until, (GCond * condition, GMutex *mutex, gint64 end)) {
    __tsan_release(mutex);
    gboolean signalled = __real_g_cond_wait_until(condition, mutex, end);
    __tsan_acquire(mutex);
    return signalled;
}

WRAP(gboolean, g_once_init_enter, (void *location)) {
    gboolean first = __real_g_once_init_enter(location);
    __tsan_acquire(location);
    return first;
}

WRAP(void, g_once_init_leave, (void *location, gsize value)) {
    __tsan_release(location);
    __real_g_once_init_leave(location, value);
}

WRAP(void, g_async_queue_push, (GAsyncQueue * queue, void *item)) {
    __tsan_release(queue);
    __real_g_async_queue_push(queue, item);
}

WRAP(void *, g_async_queue_try_pop, (GAsyncQueue * queue)) {
    void *item = __real_g_async_queue_try_pop(queue);
    __tsan_acquire(queue);
    return item;
}

static _Thread_local GDestroyNotify clear_box;

static void clear_in_order(void *box) {
    __tsan_acquire(box);
    clear_box(box);
}

WRAP(void, g_atomic_rc_box_release_full, (void *box, GDestroyNotify clear)) {
    __tsan_release(box);
    clear_box = clear;
    __real_g_atomic_rc_box_release_full(box, clear_in_order);
}

typedef struct {
    GFunc work;
    void *data;
} Pool;

static void work_in_order(void *task, void *data) {
    __tsan_acquire(task);
    Pool *pool = data;
    pool->work(task, pool->data);
    __tsan_release(pool);
}

WRAP(GThreadPool *, g_thread_pool_new,
     (GFunc work, void *data, int threads, gboolean exclusive, GError **error)) {
    Pool *pool = g_memdup2(&(Pool){work, data}, sizeof(Pool));
    return __real_g_thread_pool_new(work_in_order, pool, threads, exclusive, error);
}

WRAP(gboolean, g_thread_pool_push, (GThreadPool * threads, void *task, GError **error)) {
    __tsan_release(task);
    return __real_g_thread_pool_push(threads, task, error);
}

WRAP(void, g_thread_pool_free, (GThreadPool * threads, gboolean immediate, gboolean wait)) {
    Pool *pool = threads->user_data;
    __real_g_thread_pool_free(threads, immediate, wait);
    if (!wait) return;
    __tsan_acquire(pool);
    g_free(pool);
}
/* NOLINTEND(bugprone-reserved-identifier) */
