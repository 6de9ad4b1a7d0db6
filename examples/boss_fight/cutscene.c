// The opening. A skip plays this very code at once, so its end state is written nowhere else.
#include "game.h"

static FW_COROUTINE(hero_arrives) {
    move("enter", &world.player.path, (point){FIELD_WIDTH * 0.3F, FIELD_HEIGHT - 200}, 1.2,
         FW_EASE_OUT_CUBIC);
    fw_once("look", fw_delay(0.8));
    move("take aim", &world.player.path, (point){FIELD_WIDTH * 0.5F, FIELD_HEIGHT - 50}, 1.5,
         FW_EASE_IN_OUT_SINE);
}

static FW_COROUTINE(boss_arrives) {
    fw_once("lurk", fw_delay(1));
    move("descend", &world.boss.path, (point){FIELD_WIDTH * 0.5F, 130}, 1.5, FW_EASE_OUT_BACK);
    fw_spawn(FW_ONCE_TASK("gauge", fw_tween_task(&world.opening.gauge, 1, 1, FW_EASE_OUT_QUAD)));
    for (int roar = 0; roar < 3; roar++) {
        once_in_round("swell", roar, fw_tween_task(&world.boss.size, 1.4F, 0.11, FW_EASE_OUT_QUAD));
        once_in_round("shrink", roar, fw_tween_task(&world.boss.size, 1, 0.33, FW_EASE_IN_QUAD));
    }
}

FW_COROUTINE(opening) {
    fw_once("bars in", fw_tween_task(&world.opening.bars, 1, 0.4, FW_EASE_OUT_CUBIC));
    FW_ALL(hero_arrives(), boss_arrives());
    fw_once("bars out", fw_tween_task(&world.opening.bars, 0, 0.4, FW_EASE_IN_CUBIC));
}

void game_skip_cutscene(void) {
    fw_scope_fast_forward(world.cutscene, 600);
}
