#ifndef DRAW_H
#define DRAW_H

#include <SDL.h>

/// Draws the game as it stands.
void draw_game(SDL_Renderer *renderer);

#endif
