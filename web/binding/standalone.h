/// Included ahead of every file of the npm package's own WebAssembly. There the library's only
/// caller is the package, which checks its user's arguments itself, so a misuse would be our fault.
/// It is still reported with the name of the call, but without the advice for C programmers, which
/// would be a thirtieth of the package.
#ifndef FRAMEWISE_BINDING_STANDALONE_H
#define FRAMEWISE_BINDING_STANDALONE_H

#include <framewise/core/extend.h>

void fw__misplaced(const char *call, const char *rule);
void fwjs_misused(const char *call);

#define fw_misuse(call, ...) (0 ? (fw_misuse)(call, __VA_ARGS__) : fwjs_misused(call))
#define fw__misplaced(call, rule) (0 ? (fw__misplaced)(call, rule) : fwjs_misused(call))

#endif
