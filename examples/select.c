// A select: a guard takes whichever comes first of an order and an alarm, or dozes off after a
// second. Both are waiting at the start, and the one that loses stays in its channel.
#include <framewise/framewise.h>
#include <stdio.h>

static FW_COROUTINE(guard, (fw_channel *, alarms), (fw_channel *, orders)) {
    for (;;) {
        int room, post, winner;
        fw_branch either[] = {{fw_channel_receive_task(alarms), FW_OUT(room)},
                              {fw_channel_receive_task(orders), FW_OUT(post)}};
        if (fw_timeout(1, fw_race_branches_task(either, 2), FW_OUT(winner), NULL) != FW_OK) break;
        if (winner == 0) printf("runs to room %d\n", room);
        if (winner == 1) printf("walks to post %d\n", post);
    }
    puts("dozes off");
}

int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    fw_channel *alarms = fw_channel_create(sizeof(int), 4);
    fw_channel *orders = fw_channel_create(sizeof(int), 4);
    fw_channel_try_send(orders, &(int){2});
    fw_channel_try_send(alarms, &(int){13});
    fw_start(guard(alarms, orders));
    while (fw_runner_count(runner) > 0) fw_runner_update(runner, 1.0 / 60);
    fw_channel_destroy(alarms);
    fw_channel_destroy(orders);
    fw_runner_destroy(runner);
}
