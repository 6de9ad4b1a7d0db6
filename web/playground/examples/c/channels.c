// A channel passes items between coroutines. Receivers sleep while it is
// empty and senders while it is full, at no cost per frame.
#include <framewise/framewise.h>
#include <stage.h>

static fw_channel *orders;

static FW_COROUTINE(cook, (uint32_t, color)) {
    stage_shape *dish = stage_circle(70, 180, 12, color);
    fw_tween_float(&dish->x, 200, 0.25, FW_EASE_OUT_QUAD);
    fw_channel_send(orders, &color);
}

static FW_COROUTINE(kitchen) {
    for (int order = 1;; order++) {
        fw_await(cook(stage_hue(order * 37)));
        if (order % 14 == 0) fw_wait_seconds(3);
    }
}

static FW_COROUTINE(serve, (float, y), (uint32_t, color)) {
    stage_shape *dish = stage_circle(380, 180, 12, color);
    fw_spawn(fw_tween_task(&dish->y, y, 0.4, FW_EASE_IN_OUT_QUAD));
    fw_tween_float(&dish->x, 550, 0.4, FW_EASE_IN_OUT_QUAD);
    fw_tween_float(&dish->size, 0, stage_random(1, 2), FW_EASE_LINEAR);
}

static FW_COROUTINE(waiter, (float, y)) {
    stage_ring(550, y, 20, 0xdfe4f2);
    uint32_t color;
    while (fw_channel_receive(orders, &color) == FW_OK) {
        fw_await(serve(y, color));
    }
}

static FW_COROUTINE(gauge) {
    stage_shape *places[5];
    for (int i = 0; i < 5; i++)
        places[i] = stage_box(350 - 30 * i, 168, 24, 24, 0xdfe4f2);
    stage_shape *caption = stage_label(302, 220, "Empty");
    for (;; fw_yield()) {
        int count = (int)fw_channel_count(orders);
        for (int i = 0; i < 5; i++)
            places[i]->alpha = i < count ? 1 : 0.15F;
        stage_set_text(caption, "%d of 5 buffered", count);
    }
}

int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    orders = fw_channel_create(sizeof(uint32_t), 5);
    fw_channel_set_name(orders, "orders");
    fw_start(kitchen());
    fw_start(gauge());
    for (int y = 90; y <= 270; y += 90) fw_start(waiter(y));
    fw_run(runner);
    fw_runner_destroy(runner);
    fw_channel_destroy(orders);
}
