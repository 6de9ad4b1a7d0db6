/// Running tweens. The wait for a tween is here called a *motion*. Its coroutine sleeps until the
/// tween's timer rings. Meanwhile the motion is in a list that belongs to its clock, and the value
/// is written only at these times:
///
/// - In a pass as each frame begins, for the frame's end.
/// - In a second pass at that end, if it has begun or its clock has changed since the first.
/// - For the present moment, as a newer tween takes its value over or a deadline cuts it short.
/// - At its own deadline, which alone tells its writer that it has ended.
///
/// So a stop or a pause never touches the value, which may have been freed already.
#ifndef FRAMEWISE_MOTION_H
#define FRAMEWISE_MOTION_H

#include "scopes.h"

#include <framewise/standard/tween.h>

static inline fw_clock_kind fw__tween_clock(const fw_tween *tween) {
    return tween->options_.unscaled ? FW_CLOCK_UNSCALED : FW_CLOCK_SCALED;
}

static inline bool fw__tween_is_over(const fw_tween *tween, double passed) {
    return passed >= tween->seconds_ - FW_CLOCK_TIE;
}

/// The tween's value when that much of its time has passed.
double fw__tween_value(const fw_tween *tween, double passed);

/// Makes the tween that is moving that value, if any, run on without it. If the value is still what
/// that tween wrote, the tween first brings it to the present moment.
void fw__motion_release_target(fw_scope_table *table, void *address, size_t size);

/// Puts the calling coroutine in the wait for a tween. `scope` is its scope, or NULL if there was
/// no memory for that. With no writer, the tween's target is a float or a double.
fw_step fw__motion_arm(fw_scope_record *scope, const fw_tween *tween, fw_tween_writer *write,
                       void *user, const char *call);

/// Makes sure that the next pass over the tweens comes to this scope.
void fw__scope_note(fw_scope_record *record, fw_scope_news news);

/// A pass over the tweens of `top` and of the scopes inside it that are not paused: of all those
/// scopes, or only of those with news. Each tween writes its value for the end of the frame.
void fw__motions_write(fw_scope_record *top, const fw_sources *sources, bool in_all);

/// Cutting tweens short is done in two steps, since a writer may stop anything. The first adds to a
/// list the running tweens of a coroutine and of all that it owns. The second has each in that list
/// write its value for the present moment.
void fw__motions_collect(list_node *list, const fw_coroutine *top);
void fw__motions_write_now(list_node *list);

#endif
