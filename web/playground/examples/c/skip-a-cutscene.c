// A skip plays the rest of a scope at once, so the scene ends just as
// if it had been watched. There is no end state to write twice.
#include <framewise/framewise.h>
#include <stage.h>
#include <stdio.h>

static stage_shape *gate, *hero, *line;

static FW_COROUTINE(cutscene) {
    stage_set_text(line, "A rider comes to the gate");
    fw_tween_float(&hero->x, 340, 2, FW_EASE_IN_OUT_QUAD);
    stage_set_text(line, "“Open, in the queen's name!”");
    fw_wait_seconds(1);
    // A skipped scene should make no sound.
    if (!fw_is_fast_forwarding()) puts("the gate creaks");
    fw_tween_float(&gate->height, 20, 1.5, FW_EASE_OUT_BOUNCE);
    fw_tween_float(&hero->x, 540, 1.5, FW_EASE_IN_OUT_QUAD);
    stage_set_text(line, "The game begins");
}

static FW_COROUTINE(director, (fw_scope, scope)) {
    for (;;) {
        hero->x = 80;
        gate->height = 130;
        stage_shape *hint = stage_label(320, 305, "Click or tap to skip");
        fw_handle scene = fw_scope_start(scope, cutscene());
        while (fw_is_running(scene) && !stage_pointer_down()) fw_yield();
        const char *how = fw_is_running(scene) ? "Skipped" : "Watched";
        fw_scope_fast_forward(scope, 600);
        fw_wait_for(scene);
        char text[48];
        snprintf(text, sizeof text, "%s: hero at %g, gate at %g", how,
                 hero->x, gate->height);
        stage_set_text(hint, "%s", text);
        puts(text);
        fw_wait_seconds(2);
        stage_remove(hint);
    }
}

int main(void) {
    stage_box(40, 240, 560, 3, 0x262c47);
    gate = stage_box(380, 110, 14, 130, stage_hue(40));
    hero = stage_circle(80, 224, 16, stage_hue(200));
    line = stage_label(320, 60, " ");
    fw_runner *runner = fw_runner_create(NULL);
    fw_scope scope = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_set_name(scope, "cutscene");
    fw_start(director(scope));
    fw_run(runner);
    fw_runner_destroy(runner);
}
