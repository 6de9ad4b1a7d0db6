/// Calls on the thread's own stack. That stack is suspended at the switch to the outermost body.
/// Natively the caller switches back there with a request; in WebAssembly, where JavaScript may lie
/// between the two, the back end borrows the stack's unused part instead.
#include "site.h"

#include <framewise/core/coroutine.h>

typedef struct host_call {
    void (*function)(void *argument);
    void *argument;
    context *host, caller;
} host_call;

static FW_THREAD_LOCAL_ host_call *requested_call;

static void make_host_call(void *request) {
    const host_call *call = request;
    site_call(here()->runner, here()->coro, SITE_HOST_CALL, call->function, call->argument);
}

void fw__serve_host_calls(void) {
    while (here()->left_with == STEP_HOST_CALL) {
        host_call *call = requested_call;
        make_host_call(call);
        context_switch(call->host, call->caller);
    }
}

static void call_from_body(host_call *call) {
#ifdef BACK_END_FIBERS
    fw__context_borrow(*call->host, make_host_call, call);
#else
    requested_call = call;
    site_ask_for_host_call(&call->caller, *call->host);
    requested_call = NULL;
#endif
}

void fw_call_on_host_stack(void (*function)(void *argument), void *argument) {
    if (!function) {
        fw_misuse(__func__, "the function is NULL");
    } else if (here()->kind == SITE_BODY) {
        call_from_body(&(host_call){function, argument, site_host_context(), NULL});
    } else {
        function(argument);
    }
}
