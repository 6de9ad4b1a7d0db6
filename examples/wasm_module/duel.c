// The rules of a duel are in C. JavaScript starts it, and supplies the player's moves.
#include <framewise/js.h>

enum { ERROR_BAD_MOVE = 1, STRONGEST_BLOW = 50 };

static FW_COROUTINE(strike, (int *, health), (int, damage)) {
    fw_wait_seconds(0.5);
    *health -= damage;
}

/// Gives the number of rounds that it took.
FW_JS_COROUTINE_OF(int, duel, (int, health)) {
    int rounds = 0;
    while (health > 0) {
        double damage = FW_AWAIT(double, FW_JS_TASK("chooseBlow", health));
        if (!(damage >= 1 && damage <= STRONGEST_BLOW)) {
            fw_fail(ERROR_BAD_MOVE, "a blow of %g is against the rules", damage);
        }
        fw_await(strike(&health, (int)damage));
        rounds++;
    }
    return rounds;
}
