/// Tells ASan and TSan of every switch. With either, a context wraps the back end's own.
#include "source.h"

#ifdef ANNOTATED_SWITCH

/// The annotation of the stack being left. Only the other side of a switch learns its bounds.
static _Thread_local annotation *leaving;
static _Thread_local const annotation *arriving;

UNSANITIZED static void arrive(void) {
#if WITH_ASAN
    __sanitizer_finish_switch_fiber(arriving->fake_stack, &leaving->low, &leaving->size);
#endif
}

UNSANITIZED static void annotated_entry(void) {
    arrive();
    arriving->entry();
}

context fw__annotated_begin(stack *taken, void (*entry)(void), const char *name) {
    taken->start = (annotation){
        .inner = fw__context_begin(taken, annotated_entry, name),
        .entry = entry,
        .low = taken->low,
        .size = (size_t)((char *)taken - taken->low),
    };
#if WITH_TSAN
    taken->start.thread_fiber = __tsan_create_fiber(0);
    __tsan_set_fiber_name(taken->start.thread_fiber, name);
#endif
    return &taken->start;
}

UNSANITIZED void fw__annotated_switch(context *save, context to) {
    annotation here = {0};
    *save = leaving = &here;
    arriving = to;
#if WITH_ASAN
    __sanitizer_start_switch_fiber(&here.fake_stack, arriving->low, arriving->size);
#endif
#if WITH_TSAN
    here.thread_fiber = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(arriving->thread_fiber, 0);
#endif
    fw__context_switch(&here.inner, arriving->inner);
    arrive();
}

UNSANITIZED void fw__annotated_discard(stack *taken, context suspended) {
    const annotation *left = suspended;
#if WITH_ASAN
    if (left->fake_stack) {
        // ASan frees a fake stack only as its fiber leaves for good, so act out a last visit.
        annotation here;
        __sanitizer_start_switch_fiber(&here.fake_stack, left->low, left->size);
        __sanitizer_finish_switch_fiber(left->fake_stack, &here.low, &here.size);
        __sanitizer_start_switch_fiber(NULL, here.low, here.size);
        __sanitizer_finish_switch_fiber(here.fake_stack, NULL, NULL);
    }
#endif
#if WITH_TSAN
    __tsan_destroy_fiber(left->thread_fiber);
#endif
    // The calls that were in progress never got to clear their red zones.
    ASAN_UNPOISON_MEMORY_REGION(taken->low, (size_t)((char *)taken - taken->low));
}

#endif
