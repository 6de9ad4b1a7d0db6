// Drawing only reads the game, so it can happen at any point between two updates.
#include "draw.h"

#include "game.h"

#include <math.h>

static const SDL_Color NIGHT = {14, 16, 30, 255};
static const SDL_Color SLOW_NIGHT = {12, 30, 48, 255};
static const SDL_Color SLATE = {58, 62, 88, 255};
static const SDL_Color WHITE = {238, 240, 250, 255};
static const SDL_Color CYAN = {94, 218, 236, 255};
static const SDL_Color AMBER = {255, 186, 84, 255};
static const SDL_Color ROSE = {246, 92, 136, 255};
static const SDL_Color VIOLET = {166, 134, 255, 190};

static void use(SDL_Renderer *renderer, SDL_Color color) {
    SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, color.a);
}

static void box(SDL_Renderer *renderer, SDL_Color color, SDL_FRect area) {
    use(renderer, color);
    SDL_RenderFillRectF(renderer, &area);
}

static void disc(SDL_Renderer *renderer, SDL_Color color, point centre, float radius) {
    for (int row = -(int)radius; row < (int)radius; row++) {
        float y = (float)row + 0.5F;
        float half = roundf(sqrtf(radius * radius - y * y));
        box(renderer, color, (SDL_FRect){centre.x - half, centre.y + (float)row, 2 * half, 1});
    }
}

static void draw_bullets(SDL_Renderer *renderer) {
    static SDL_FPoint petals[MAX_BULLETS];
    int petal_count = 0;
    for (const bullet *each = world.bullets; each < world.bullets + MAX_BULLETS; each++) {
        if (each->kind == BULLET_NONE) continue;
        point at = where(&each->path);
        if (each->kind == BULLET_PETAL) petals[petal_count++] = (SDL_FPoint){at.x, at.y};
        if (each->kind == BULLET_AIMED) disc(renderer, AMBER, at, 4);
        if (each->kind == BULLET_SHOT) box(renderer, CYAN, (SDL_FRect){at.x - 1, at.y - 6, 2, 12});
    }
    use(renderer, VIOLET);
    SDL_RenderDrawPointsF(renderer, petals, petal_count);
}

static void draw_enemies(SDL_Renderer *renderer) {
    for (const drone *each = world.drones; each; each = each->next) {
        disc(renderer, AMBER, where(&each->path), DRONE_RADIUS);
        disc(renderer, NIGHT, where(&each->path), DRONE_RADIUS * 0.5F);
    }
    point at = where(&world.boss.path);
    float radius = BOSS_RADIUS * world.boss.size;
    disc(renderer, boss_is_stunned() ? SLATE : ROSE, at, radius);
    disc(renderer, NIGHT, at, radius * 0.7F);
    disc(renderer, WHITE, at, radius * (0.2F + 0.5F * world.boss.charge));
}

/// One bar for each phase.
static void draw_health(SDL_Renderer *renderer) {
    const float width = 200;
    float health = (float)world.boss.health * world.opening.gauge;
    for (int i = 0; i < 3; i++) {
        SDL_FRect bar = {(FIELD_WIDTH - 3 * width - 16) / 2 + (float)i * (width + 8), 16, width, 6};
        box(renderer, SLATE, bar);
        bar.w *= fminf(health * 3 / BOSS_HEALTH - (float)i, 1);
        if (bar.w > 0) box(renderer, ROSE, bar);
    }
}

static void draw_letterbox(SDL_Renderer *renderer) {
    const SDL_Color black = {0, 0, 0, 255};
    float height = 36 * world.opening.bars;
    box(renderer, black, (SDL_FRect){0, 0, FIELD_WIDTH, height});
    box(renderer, black, (SDL_FRect){0, FIELD_HEIGHT - height, FIELD_WIDTH, height});
}

static void draw_menu(SDL_Renderer *renderer) {
    const point centre = {FIELD_WIDTH * 0.5F, FIELD_HEIGHT * 0.5F};
    SDL_Color veil = NIGHT;
    SDL_Color ink = WHITE;
    veil.a = (Uint8)(225 * world.menu.shade);
    ink.a = (Uint8)(255 * world.menu.shade);
    box(renderer, veil, (SDL_FRect){0, 0, FIELD_WIDTH, FIELD_HEIGHT});
    box(renderer, ink, (SDL_FRect){centre.x - 22, centre.y - 28, 15, 56});
    box(renderer, ink, (SDL_FRect){centre.x + 7, centre.y - 28, 15, 56});
    for (int i = 0; i < 6; i++) {
        float angle = 2 * PI * (world.menu.spin + (float)i / 6);
        disc(renderer, ink, (point){centre.x + 80 * cosf(angle), centre.y + 80 * sinf(angle)}, 5);
    }
}

void draw_game(SDL_Renderer *renderer) {
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    use(renderer, world.enemy_speed < 1 ? SLOW_NIGHT : NIGHT);
    SDL_RenderClear(renderer);
    draw_bullets(renderer);
    draw_enemies(renderer);
    disc(renderer, CYAN, where(&world.player.path), PLAYER_RADIUS * 2);
    disc(renderer, WHITE, where(&world.player.path), PLAYER_RADIUS);
    draw_letterbox(renderer);
    draw_health(renderer);
    if (world.menu.shade > 0) draw_menu(renderer);
}
