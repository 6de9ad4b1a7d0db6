/// Watches: how awaiters, joiners and combinators learn that a coroutine has ended, and receive its
/// outcome. A frame stays in its slot for as long as it has any.
#ifndef FW_WATCH_H
#define FW_WATCH_H

#include "frame.h"

typedef enum watch_role {
    WATCH_JOINER,
    WATCH_AWAITER,
    WATCH_BYSTANDER, ///< Receives nothing, and is detached as soon as the frame has ended.
} watch_role;

struct fw_watch {
    fw_frame *frame; ///< NULL once detached.
    list_node node; ///< A ring through all of the frame's watches; those yet to be told come first.
    void (*ended)(void *user, fw_status status);
    void *user;
    watch_role role;
    bool told;
};

/// Whether anybody new may receive the frame's outcome.
static inline bool is_joinable(const fw_frame *frame) {
    return frame && (is_alive(frame) || frame->kept);
}

static inline bool is_collectable(const fw_frame *frame) {
    return frame->phase >= PHASE_ENDED && !frame->holding;
}

/// Attaches a watch whose callback and role have been set.
void fw__watch_attach(fw_watch *watch, fw_frame *frame);

/// Gives up the claim, if the watch still has one. The frame may be gone afterwards.
void fw__watch_detach(fw_watch *watch);

/// The first watch in that role, or NULL.
fw_watch *fw__find_watch(const fw_frame *frame, watch_role role);

bool fw__has_receiver(const fw_frame *frame);

/// Tells the watches of an ended frame, as far as it does not hold them back. It must be pinned.
void fw__notify_watches(fw_frame *frame);

/// Hands a collectable outcome to one receiver. The frame may be gone afterwards.
fw_status fw__collect(fw_frame *frame, void *out, size_t size, fw_error *error);

/// As `fw_result_fits`.
bool fw__frame_result_fits(const fw_frame *frame, const void *out, size_t size, const char *call);

#endif
