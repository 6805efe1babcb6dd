/* A small platformer in SDL2, with its own main and loop. It knows nothing of Foothold. */
#include <SDL.h>
#include <stdbool.h>

enum { TILE = 32, ROWS = 8, SCREEN_W = 480, SCREEN_H = ROWS * TILE, HERO_W = 20, HERO_H = 28 };
enum { FRAME_MS = 20 };

/* clang-format off */
static const char *const levels[][ROWS] = {
    {"#                        #",
     "#                        #",
     "#                        #",
     "#              k         #",
     "#             ###        #",
     "#                        #",
     "# @        ##          D #",
     "######   ##########  #####"},
    {"#                      #",
     "#                      #",
     "#                    D #",
     "#                  #####",
     "#          k       #####",
     "#         ##    ########",
     "# @       ##    ########",
     "#####   ################"},
};
/* clang-format on */

/* Pixels and frames. */
static float run_speed = 4, jump_speed = 11, gravity = 0.8F;

static enum { TITLE, PLAYING, WON, FELL } screen;
static int level;
static struct {
    float x, y, vy;
    bool grounded, has_key;
} hero;
static float camera_x;

static int level_width(void) {
    return (int)SDL_strlen(levels[level][0]) * TILE;
}

static bool touches(char tile, float x, float y) {
    for (int row = (int)SDL_floorf(y / TILE); (float)(row * TILE) < y + HERO_H; row++)
        for (int column = (int)x / TILE; (float)(column * TILE) < x + HERO_W; column++)
            if (levels[level][SDL_clamp(row, 0, ROWS - 1)][column] == tile) return true;
    return false;
}

static void begin_level(void) {
    for (int row = 0; row < ROWS; row++) {
        const char *line = levels[level][row], *start = SDL_strchr(line, '@');
        if (!start) continue;
        SDL_zero(hero);
        hero.x = (float)((start - line) * TILE);
        hero.y = (float)((row + 1) * TILE - HERO_H);
    }
    screen = PLAYING;
}

static void press(SDL_Keycode key) {
    if (key == SDLK_SPACE && screen == PLAYING && hero.grounded) hero.vy = -jump_speed;
    if (key != SDLK_RETURN || screen == PLAYING) return;
    if (screen == WON) level = (level + 1) % (int)SDL_arraysize(levels);
    begin_level();
}

static void update(const Uint8 *keys) {
    float x = hero.x + run_speed * (float)(keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT]);
    if (!touches('#', x, hero.y)) hero.x = x;

    hero.vy += gravity;
    hero.y += hero.vy;
    hero.grounded = false;
    if (touches('#', hero.x, hero.y)) {
        hero.grounded = hero.vy > 0;
        hero.y = hero.grounded ? SDL_floorf((hero.y + HERO_H) / TILE) * TILE - HERO_H
                               : SDL_ceilf(hero.y / TILE) * TILE;
        hero.vy = 0;
    }
    hero.has_key |= touches('k', hero.x, hero.y);
    if (hero.has_key && touches('D', hero.x, hero.y)) screen = WON;
    if (hero.y > SCREEN_H - HERO_H) screen = FELL;
    camera_x = SDL_clamp(hero.x - SCREEN_W / 2.0F, 0, (float)(level_width() - SCREEN_W));
}

static void fill(SDL_Renderer *renderer, SDL_FRect box, Uint32 rgb) {
    box.x -= camera_x;
    SDL_SetRenderDrawColor(renderer, rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255, 255);
    SDL_RenderFillRectF(renderer, &box);
}

static void draw(SDL_Renderer *renderer) {
    SDL_SetRenderDrawColor(renderer, 160, 208, 240, 255);
    SDL_RenderClear(renderer);
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; levels[level][row][column]; column++) {
            char tile = levels[level][row][column];
            float x = (float)(column * TILE), y = (float)(row * TILE);
            if (tile == '#') fill(renderer, (SDL_FRect){x, y, TILE, TILE}, 0x4A7040);
            if (tile == 'D') fill(renderer, (SDL_FRect){x + 4, y, TILE - 8, TILE}, 0x804828);
            if (tile == 'k' && !hero.has_key)
                fill(renderer, (SDL_FRect){x + 8, y + 12, 16, 8}, 0xF0C020);
        }
    }
    if (screen != TITLE) fill(renderer, (SDL_FRect){hero.x, hero.y, HERO_W, HERO_H}, 0xD04040);
    SDL_RenderPresent(renderer);
}

int main(int argc, char **argv) {
    (void)argc, (void)argv;
    SDL_Window *window;
    SDL_Renderer *renderer;
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(SCREEN_W, SCREEN_H, 0, &window, &renderer) != 0) {
        SDL_Log("%s", SDL_GetError());
        return 1;
    }
    SDL_SetWindowTitle(window, "Return starts; the arrows run, and space jumps");
    for (bool running = true; running;) {
        Uint64 due = SDL_GetTicks64() + FRAME_MS;
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT) running = false;
            if (event.type == SDL_KEYDOWN) press(event.key.keysym.sym);
        }
        if (screen == PLAYING) update(SDL_GetKeyboardState(NULL));
        draw(renderer);
        Uint64 now = SDL_GetTicks64();
        if (now < due) SDL_Delay((Uint32)(due - now));
    }
    SDL_Quit();
    return 0;
}
