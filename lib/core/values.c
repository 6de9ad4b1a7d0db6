/// The calls on plain values, which need no runner: hashing a handle, and naming a status.
#include <framewise/core/base.h>

uint64_t fw_handle_hash(fw_handle handle) {
    // The finishing step of SplitMix64: no two ids collide.
    uint64_t bits = handle.id;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

const char *fw_status_name(fw_status status) {
    static const char *const names[] = {
        [FW_OK] = "FW_OK",           [FW_PENDING] = "FW_PENDING", [FW_FAILED] = "FW_FAILED",
        [FW_STOPPED] = "FW_STOPPED", [FW_STALE] = "FW_STALE",     [FW_TIMEOUT] = "FW_TIMEOUT",
        [FW_CLOSED] = "FW_CLOSED",   [FW_MISUSE] = "FW_MISUSE",
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "unknown status";
}
