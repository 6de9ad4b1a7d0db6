/// Included ahead of every file of the npm package's own WebAssembly. There the library's only
/// caller is the package, which checks its user's arguments itself, so a misuse would be our fault.
/// It is still reported, with a stack trace, but without the names of calls and the advice for C
/// programmers, which would be a twentieth of the package.
#ifndef FRAMEWISE_BINDING_STANDALONE_H
#define FRAMEWISE_BINDING_STANDALONE_H

#include <framewise/core/extend.h>

#define FW_HAS_REWIND_ 0

void fw__misplaced(const char *call, const char *rule);
void fwjs_misused(void);

#define fw_misuse(call, ...) (0 ? (fw_misuse)(call, __VA_ARGS__) : fwjs_misused())
#define fw__misplaced(call, rule) (0 ? (fw__misplaced)(call, rule) : fwjs_misused())

#endif
