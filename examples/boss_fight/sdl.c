// The fight in a window. The loop is an ordinary SDL loop, and the runner is one line of it.
//
//     boss_fight_sdl                   play
//     boss_fight_sdl --picture FILE    let the autopilot reach phase 3, and save that as a BMP
#include "draw.h"
#include "game.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void read_slow_disk(void) {
    SDL_Delay(1500);
}

#define SAVE_FILE "boss_fight.save"

static void report(const char *fault) {
    if (fault) SDL_ShowSimpleMessageBox(SDL_MESSAGEBOX_ERROR, SAVE_FILE, fault, NULL);
}

static void press(SDL_Keycode key) {
    switch (key) {
    case SDLK_s: report(game_save(SAVE_FILE)); break;
    case SDLK_l: report(game_resume(SAVE_FILE)); break;
    case SDLK_RETURN: game_skip_cutscene(); break;
    case SDLK_SPACE: game_parry(); break;
    case SDLK_b: game_begin_bullet_time(); break;
    case SDLK_ESCAPE: game_toggle_menu(); break;
    case SDLK_r:
        game_unload_level();
        game_load_level(fw_progress_create());
        break;
    default: break;
    }
}

/// Returns false once the window has been closed.
static bool read_input(void) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) return false;
        if (event.type == SDL_KEYDOWN && !event.key.repeat) press(event.key.keysym.sym);
    }
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    world.player.steering.x = (float)(held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT]);
    world.player.steering.y = (float)(held[SDL_SCANCODE_DOWN] - held[SDL_SCANCODE_UP]);
    return true;
}

static void show_title(SDL_Window *window) {
    char title[160];
    snprintf(title, sizeof title,
             "Hits taken: %d | Arrows: move | Space: parry | B: bullet time | Esc: pause | "
             "S: save | L: load | R: restart",
             world.player.hits_taken);
    const char *shown = fw_is_running(world.opening.playing) ? "Enter: skip" : title;
    if (strcmp(shown, SDL_GetWindowTitle(window)) != 0) SDL_SetWindowTitle(window, shown);
}

static void play(fw_runner *runner, SDL_Window *window, SDL_Renderer *renderer) {
    while (read_input()) {
        fw_run_frame(runner);
        draw_game(renderer);
        show_title(window);
        SDL_RenderPresent(renderer);
    }
}

static bool take_picture(fw_runner *runner, SDL_Renderer *renderer, const char *path) {
    game_begin_autopilot();
    game_skip_cutscene();
    for (int left = 3600; left > 0 && world.bullet_count < BLOOM_BULLETS; left--) {
        fw_runner_update(runner, 1.0 / 60);
    }
    draw_game(renderer);
    const Uint32 format = SDL_PIXELFORMAT_RGB24;
    SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, FIELD_WIDTH, FIELD_HEIGHT, 24, format);
    bool saved = picture &&
                 SDL_RenderReadPixels(renderer, &picture->clip_rect, format, picture->pixels,
                                      picture->pitch) == 0 &&
                 SDL_SaveBMP(picture, path) == 0;
    SDL_FreeSurface(picture);
    if (saved) printf("Saved %s, with %d bullets.\n", path, world.bullet_count);
    return saved;
}

static bool run(SDL_Window *window, SDL_Renderer *renderer, const char *picture_path) {
    fw_runner *runner = game_create_runner();
    if (!runner) {
        SDL_OutOfMemory();
        return false;
    }
    world.read_disk = read_slow_disk;
    game_load_level(fw_progress_create());
    bool succeeded = true;
    if (picture_path) {
        succeeded = take_picture(runner, renderer, picture_path);
    } else {
        play(runner, window, renderer);
    }
    game_unload_level();
    fw_runner_destroy(runner);
    assets_settle();
    return succeeded;
}

int main(int argc, char **argv) {
    bool wants_picture = argc == 3 && strcmp(argv[1], "--picture") == 0;
    if (argc != 1 && !wants_picture) {
        fprintf(stderr, "usage: %s [--picture FILE.bmp]\n", argv[0]);
        return EXIT_FAILURE;
    }
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    bool succeeded =
        SDL_Init(SDL_INIT_VIDEO) == 0 &&
        SDL_CreateWindowAndRenderer(FIELD_WIDTH, FIELD_HEIGHT, 0, &window, &renderer) == 0 &&
        run(window, renderer, wants_picture ? argv[2] : NULL);
    if (!succeeded) fprintf(stderr, "%s: %s\n", argv[0], SDL_GetError());
    if (renderer) SDL_DestroyRenderer(renderer);
    if (window) SDL_DestroyWindow(window);
    SDL_Quit();
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
