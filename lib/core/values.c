/// The calls on plain values, which need no runner: hashing a handle, naming a status, and adding
/// to a sum that keeps its precision as it grows.
#include <framewise/core/runner.h>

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

/// `trunc`, which would bring in libm. From 2^52 on, every double is an integer.
static double whole_part(double value) {
    return value > -0x1p52 && value < 0x1p52 ? (double)(int64_t)value : value;
}

fw_sum fw_sum_add(fw_sum sum, double term) {
    double whole = whole_part(term);
    sum.whole += whole;
    sum.fraction += term - whole;
    if (sum.fraction < 0) {
        sum.fraction += 1;
        sum.whole -= 1;
    }
    // Not an `else`: a tiny negative fraction has just been rounded to 1.
    if (sum.fraction >= 1) {
        sum.fraction -= 1;
        sum.whole += 1;
    }
    return sum;
}
