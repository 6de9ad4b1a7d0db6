/// The side of a switch that runs on a coroutine's own stack.
#ifndef FW_BODY_H
#define FW_BODY_H

/// If the caller is a body, fails it for want of memory in `call`, and does not return.
void fw__fail_body_for_memory(const char *call);

#endif
