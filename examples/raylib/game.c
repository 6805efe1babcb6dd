/* A small scrolling platformer that knows nothing of Foothold. Build it as any raylib game:
 *
 *     cc -g game.c -o game -lraylib -lm */
#include <raylib.h>

enum { TILE = 32, ROWS = 7, COLUMNS = 30, LEVELS = 2, WIDTH = 640, HEIGHT = 360 };

/* clang-format off */
static const char *const maps[LEVELS][ROWS] = {
    {"                              ",
     "                              ",
     "                              ",
     "                           F  ",
     "                 ##      #####",
     "        #        ##      #####",
     "############  ################"},
    {"                              ",
     "                              ",
     "                              ",
     "                              ",
     "                            F ",
     "                       #######",
     "#######  #######    ##########"}};
/* clang-format on */

static float run_speed = 220, jump_speed = 520, gravity = 1600; /* pixels and seconds */

static int level;
static bool has_won, has_fallen;
static struct hero {
    Rectangle box;
    float vy;
    bool grounded;
} hero;

static Rectangle tile_at(int column, int row) {
    return (Rectangle){(float)(column * TILE), (float)(row * TILE), TILE, TILE};
}

static bool touches(char kind, Rectangle *tile) {
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            *tile = tile_at(column, row);
            if (maps[level][row][column] == kind && CheckCollisionRecs(hero.box, *tile))
                return true;
        }
    }
    return false;
}

static void begin(void) {
    hero = (struct hero){.box = {TILE, 5 * TILE, 20, 28}};
    has_won = has_fallen = false;
}

/* IsKeyPressed would miss a tap that begins and ends within one long frame. */
static bool wants_jump(void) {
    int key;
    while ((key = GetKeyPressed()) && key != KEY_SPACE) continue;
    return key == KEY_SPACE;
}

static void move(float seconds) {
    Rectangle tile, *box = &hero.box;
    int way = IsKeyDown(KEY_RIGHT) - IsKeyDown(KEY_LEFT);
    box->x += (float)way * run_speed * seconds;
    if (touches('#', &tile)) box->x = way > 0 ? tile.x - box->width : tile.x + TILE;
    if (box->x < 0) box->x = 0;

    /* With half of the step's gravity, a jump is as high at any frame rate. */
    if (wants_jump() && hero.grounded) hero.vy = -jump_speed;
    box->y += (hero.vy + gravity * seconds / 2) * seconds;
    hero.vy += gravity * seconds;
    hero.grounded = false;
    if (touches('#', &tile)) {
        hero.grounded = hero.vy > 0;
        box->y = hero.grounded ? tile.y - box->height : tile.y + TILE;
        hero.vy = 0;
    }
    has_won = touches('F', &tile);
    has_fallen = box->y > ROWS * TILE;
}

static void draw(void) {
    BeginDrawing();
    ClearBackground(SKYBLUE);
    BeginMode2D((Camera2D){.offset = {WIDTH / 2.0f, 0}, .target = {hero.box.x, -16}, .zoom = 1.5f});
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            char kind = maps[level][row][column];
            if (kind != ' ') DrawRectangleRec(tile_at(column, row), kind == 'F' ? GOLD : DARKGREEN);
        }
    }
    DrawRectangleRec(hero.box, MAROON);
    EndMode2D();
    if (has_won || has_fallen) DrawText("Press Enter", 20, 20, 20, BLACK);
    EndDrawing();
}

int main(void) {
    InitWindow(WIDTH, HEIGHT, "Gaps");
    SetTargetFPS(60);
    begin();
    while (!WindowShouldClose()) {
        if (!has_won && !has_fallen) {
            move(GetFrameTime());
        } else if (IsKeyPressed(KEY_ENTER)) {
            level = (level + has_won) % LEVELS;
            begin();
        }
        draw();
    }
    CloseWindow();
    return 0;
}
