/// The calls on plain values, which need no runner: hashing a handle, naming a status, and adding
/// to a sum that keeps its precision as it grows.
#include "../base/sum.h"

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

fw_sum fw_sum_add(fw_sum sum, double term) {
    return sum_add(sum, term);
}
