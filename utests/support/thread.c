#include "support/thread.h"

#include "utests/test.h"

enum { STACK_BYTES = 32 << 20 };

static void *note_stack_size(void *size)
{
    pthread_attr_t attributes;

    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstacksize(&attributes, size);
    pthread_attr_destroy(&attributes);
    return NULL;
}

TEST(a_thread_gets_the_stack_that_is_asked_for)
{
    pthread_t thread;
    size_t size = 0;

    ck_assert(start_thread(&thread, STACK_BYTES, note_stack_size, &size));
    pthread_join(thread, NULL);
    ck_assert_uint_ge(size, STACK_BYTES);
}
