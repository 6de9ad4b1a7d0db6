/// The JavaScript half of the WebAssembly back end; emscripten.c alone includes it.
///
/// A fiber swap unwinds every call back to JavaScript, and rewinds them later. Left to itself that
/// would include the host's calls, whose caller would get a result of 0. So a resumer does not
/// swap. It calls an import, which hides the calls below from Asyncify and calls an export that
/// swaps. Only that export is unwound, and the import returns once a body has switched back.
///
/// This depends on Emscripten's internals, which tests/native/programs/web_host.c pins.
#ifndef FW_ASYNCIFY_H
#define FW_ASYNCIFY_H

#include "context.h"

#ifdef BACK_END_FIBERS

#include <emscripten.h>

// clang-format off
EM_JS_DEPS(fw__asyncify, "$UTF8ToString,$Fibers,$stackSave,$runtimeKeepaliveCounter,"
                         "$runtimeKeepalivePop,$stackRestore,$callUserCallback")

/// Sets up `Fibers.framewise`, the state of the calls below. Returns whether the program can catch
/// C++ exceptions. Addresses come as doubles, which are the same in every size of memory.
///
/// A call that may throw goes through a JavaScript wrapper, which notes the stack pointer in order
/// to restore it for the handler. When the wrapper is rewound it would note the deepest call's, and
/// each catch would lose the difference. So it is given the one that it noted the first time.
///
/// Emscripten 5 treats each rewind as a callback from the event loop: it swallows an `exit`, and
/// ends the program if nothing keeps it alive. The rewind of a fiber has the host's calls below it,
/// so it is made a plain call, as it was before.
EM_JS(bool, fw__prepare_asyncify, (void), {
    const state = (Fibers.framewise = { noted: [], suspended: new Map(), exceptions: new Map() });
    state.stackRestore = stackRestore;
    const readPointer = stackSave;
    stackSave = () => {
        const pointer = readPointer();
        const depth = Asyncify.exportCallStack.length;
        if (Asyncify.state == Asyncify.State.Normal) return (state.noted[depth] = pointer);
        if (Asyncify.state == Asyncify.State.Rewinding) {
            const own = state.suspended.get(Asyncify.currData);
            return (state.noted[depth] = own?.pointer == pointer ? own.noted[depth] : pointer);
        }
        if (depth > 1) state.suspended.set(Asyncify.currData, { pointer, noted: [...state.noted] });
        else if (state.suspended.size) state.suspended.delete(Asyncify.currData);
        return pointer;
    };
    const callFromLoop = callUserCallback;
    callUserCallback = (call) =>
        Fibers.trampolineRunning && Asyncify.state == Asyncify.State.Rewinding
            ? call()
            : callFromLoop(call);
    return typeof exceptionCaught != "undefined";
})

/// Whether only WebAssembly lies between the caller and the base of its stack.
EM_JS(bool, fw__is_called_directly, (void), { return Asyncify.exportCallStack.length == 1; })

/// Runs `fw__swap(from, to)` out of sight of the caller. `buffer` is the Asyncify data of `from`.
/// The prefix tells Asyncify that this import may suspend, as it does if a body goes to sleep. The
/// caller is then unwound too, into `buffer` after the export's calls, and so the swap back to
/// `from` rewinds it.
EM_JS(void, __asyncjs__fw_swap_apart, (void *from, void *to, double buffer), {
    const state = Fibers.framewise;
    if (Asyncify.state == Asyncify.State.Rewinding) return _fw__swap(from, to);
    // Emptied in place, since a new array would slow every call of an export.
    const calls = Asyncify.exportCallStack.splice(0);
    const { noted } = state;
    const wasRunning = Fibers.trampolineRunning;
    state.noted = [];
    Fibers.trampolineRunning = false;
    state.keepalives = runtimeKeepaliveCounter;
    try {
        _fw__swap(from, to);
    } catch (ending) {
        // An `exit` is on its way out, with the limits of the body's stack still in force. Wrappers
        // below would restore the host's stack pointer, and that would be taken for an overflow.
        stackRestore = () => {};
        Promise.resolve().then(() => { stackRestore = state.stackRestore; });
        throw ending;
    } finally {
        Fibers.trampolineRunning = wasRunning;
        state.noted = noted;
        Asyncify.exportCallStack.length = 0;
        Asyncify.exportCallStack.push(...calls);
    }
    if (!Asyncify.currData || ABORT) return;
    // One sleep unwinds twice. If it counted twice, an `exit` after it would leave the runtime alive.
    if (state.countsUnwinds) runtimeKeepalivePop();
    Asyncify.setDataRewindFunc(buffer);
    Asyncify.state = Asyncify.State.Unwinding;
    _asyncify_start_unwind(buffer);
})

/// Where the runtime can exit, Emscripten keeps it alive from each unwind until the next rewind. A
/// new fiber is entered with no rewind, which would keep it alive for good. The first entry shows
/// whether this is such a runtime.
EM_JS(void, fw__note_new_fiber, (void), {
    const state = Fibers.framewise;
    state.countsUnwinds = state.countsUnwinds ?? runtimeKeepaliveCounter > state.keepalives;
    if (state.countsUnwinds) runtimeKeepalivePop();
})

/// Moves aside the C++ exceptions that are being thrown or handled. Returns whether there were any.
EM_JS(bool, fw__put_exceptions_aside, (void *owner), {
    if (typeof exceptionCaught == "undefined") return false;
    if (!exceptionCaught.length && !uncaughtExceptionCount) return false;
    const own = [exceptionCaught.splice(0), uncaughtExceptionCount, exceptionLast];
    Fibers.framewise.exceptions.set(owner, own);
    uncaughtExceptionCount = exceptionLast = 0;
    return true;
})

EM_JS(void, fw__bring_exceptions_back, (void *owner), {
    const [caught, uncaught, last] = Fibers.framewise.exceptions.get(owner);
    Fibers.framewise.exceptions.delete(owner);
    exceptionCaught.push(...caught);
    uncaughtExceptionCount = uncaught;
    exceptionLast = last;
})

/// Gives the module `framewiseExplain(reason)`, which describes an overflow or returns undefined,
/// and prints that when the program aborts. Wasm may be unfit to run by then, so it reads memory.
EM_JS(void, fw__explain_aborts, (double running_at, double host_at, int data, int size, int name), {
    if (Module["framewiseExplain"]) return;
    const word = (address) => HEAPU32[address >>> 2];
    const isTooDeep = (reason) => /call stack size|too much recursion/.test(reason);
    const explain = (reason) => {
        const own = word(running_at);
        // A fiber with no name is a call on the host's stack.
        const isCoroutine = own && HEAPU8[own + name];
        if (isCoroutine && isTooDeep(reason)) {
            return 'stack overflow in coroutine "' + UTF8ToString(own + name) + '": its calls ' +
                "nest deeper than the JavaScript engine allows; optimise the build, or in Node " +
                "raise --stack-size";
        }
        const buffer = (own || host_at) + data;
        const full = word(buffer) > word(buffer + 4);
        if (!full && !/stack overflow/i.test(reason)) return undefined;
        const cause = full ? " (the Asyncify buffer in it is full)" : "";
        if (!isCoroutine) return "stack overflow outside any coroutine" + cause + "; raise -sSTACK_SIZE";
        return 'stack overflow in coroutine "' + UTF8ToString(own + name) + '", whose stack is ' +
            word(own + size) + " bytes" + cause +
            "; raise it with fw_with_stack or the stack_size option";
    };
    const former = Module["onAbort"];
    Module["framewiseExplain"] = explain;
    Module["onAbort"] = (reason) => {
        const message = explain(reason);
        if (message) err("framewise: " + message);
        if (former) former(reason);
    };
    // The engine's own limit is an ordinary exception, which would leave the program half alive.
    const trampoline = Fibers.trampoline;
    Fibers.trampoline = () => {
        try {
            trampoline();
        } catch (error) {
            if (!ABORT && isTooDeep(error)) abort(error);
            throw error;
        }
    };
})

#ifdef FW_SWAP_CALLBACK
/// Lets a host keep the stack limits of its side modules in step.
EM_JS(void, fw__before_swap, (void *base, void *limit), {
    if (Module["framewiseBeforeSwap"]) Module["framewiseBeforeSwap"](base, limit);
})
#else
#define fw__before_swap(base, limit) ((void)0)
#endif
// clang-format on

#endif
#endif
