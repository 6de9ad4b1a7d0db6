/// The core of Framewise: tasks, the runner, its waits, custom frames and inspection.
/// It has no notion of seconds; <framewise/standard.h> adds time and everything built on it.
#ifndef FRAMEWISE_CORE_H
#define FRAMEWISE_CORE_H

#include <framewise/core/base.h>
#include <framewise/core/coroutine.h>
#include <framewise/core/extend.h>
#include <framewise/core/frame.h>
#include <framewise/core/inspect.h>
#include <framewise/core/lines.h>
#include <framewise/core/rewind.h>
#include <framewise/core/runner.h>
#include <framewise/core/step.h>
#include <framewise/core/task.h>
#include <framewise/core/wait.h>

#endif
