find_package(Threads REQUIRED)

add_library(boss_fight_game OBJECT assets.c boss.c bullets.c cutscene.c drone.c game.c motion.c
  save.c)
target_link_libraries(boss_fight_game PUBLIC framewise::framewise Threads::Threads m
  $<$<BOOL:${MINGW}>:pthread>)

add_executable(boss_fight headless.c replays.c)
target_link_libraries(boss_fight PRIVATE boss_fight_game)
add_test(NAME examples/boss_fight COMMAND boss_fight)

find_package(SDL2 CONFIG QUIET)
if(TARGET SDL2::SDL2 AND NOT CMAKE_CROSSCOMPILING)
  add_executable(boss_fight_sdl draw.c sdl.c)
  target_link_libraries(boss_fight_sdl PRIVATE boss_fight_game SDL2::SDL2)
  add_test(NAME examples/boss_fight_sdl COMMAND boss_fight_sdl --picture phase_3.bmp)
  set_tests_properties(examples/boss_fight_sdl PROPERTIES
    ENVIRONMENT SDL_VIDEODRIVER=dummy
    PASS_REGULAR_EXPRESSION "with 50[0-9][0-9][0-9] bullets")
endif()
