/// The standard layer: time, scopes, combinators, signals, animation, saves, the main loop and the
/// trace. Beside each wait stand its `fw_step_` form, for stackless coroutines, and its *task
/// form*: the same wait as a stackless task, for races and timeouts.
#ifndef FRAMEWISE_STANDARD_H
#define FRAMEWISE_STANDARD_H

#include <framewise/standard/combinators.h>
#include <framewise/standard/dump.h>
#include <framewise/standard/future.h>
#include <framewise/standard/lines.h>
#include <framewise/standard/loop.h>
#include <framewise/standard/progress.h>
#include <framewise/standard/scope.h>
#include <framewise/standard/signals.h>
#include <framewise/standard/skip.h>
#include <framewise/standard/time.h>
#include <framewise/standard/tween.h>
#include <framewise/trace.h>

#endif
