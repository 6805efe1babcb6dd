/* Cave: a terminal platformer, written as many small games are, with globals, malloc and rand. It
 * knows nothing of Foothold. Type a line of a, d and w to move, and press Enter. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROWS = 8, COLUMNS = 40, CAVES = 2 };

/* clang-format off */
static const char *const caves[CAVES][ROWS] = {
    {"########################################",
     "#                                      #",
     "#                      *               #",
     "#                    #####             #",
     "#              ###                     #",
     "#        ###                           #",
     "# @                         *        E #",
     "######^^^^^^^^^^^^^^^^^^^###############"},
    {"########################################",
     "#                                      #",
     "#  *                                 E #",
     "# ####  ####  ####  ####  ##############",
     "#                                      #",
     "#           ##                         #",
     "#    @                        *        #",
     "#################^^^####################"}};
/* clang-format on */

static float gravity = 0.04f, jump_speed = 0.46f, run_speed = 0.2f; /* in tiles and frames */

typedef struct gem {
    int column, row;
    struct gem *next;
} gem;

typedef struct spark {
    float x, y, vx, vy;
    int life;
    struct spark *next;
} spark;

static char *rows[ROWS];
static gem *gems;
static spark *sparks;
static struct {
    float x, y, vy;
    int on_floor, dead, escaped;
} miner;

static const float miner_size = 0.8f;

static void load_cave(int number) {
    memset(&miner, 0, sizeof miner);
    for (int row = 0; row < ROWS; row++) {
        free(rows[row]);
        rows[row] = malloc(COLUMNS + 1);
        if (!rows[row]) exit(1);
        memcpy(rows[row], caves[number][row], COLUMNS + 1);
        for (char *tile = rows[row]; (tile = strpbrk(tile, "@*")); *tile = ' ') {
            int column = (int)(tile - rows[row]);
            if (*tile == '@') miner.x = (float)column, miner.y = (float)row;
            gem *found = *tile == '*' ? malloc(sizeof *found) : NULL;
            if (found) *found = (gem){column, row, gems}, gems = found;
        }
    }
}

static int touches(float x, float y, char tile) {
    for (int corner = 0; corner < 4; corner++)
        if (rows[(int)(y + (corner & 2 ? miner_size : 0))]
                [(int)(x + (corner & 1 ? miner_size : 0))] == tile)
            return 1;
    return 0;
}

static float jitter(void) {
    return (float)(rand() % 21 - 10) / 50; /* NOLINT(cert-msc30-c, cert-msc50-cpp) */
}

static void collect_gems(void) {
    for (gem **link = &gems, *taken; (taken = *link);) {
        if (taken->column != (int)(miner.x + 0.4f) || taken->row != (int)(miner.y + 0.4f)) {
            link = &taken->next;
            continue;
        }
        for (int i = 0; i < 6; i++) {
            spark *made = malloc(sizeof *made);
            if (made)
                *made = (spark){miner.x, miner.y, jitter(), jitter(), 12, sparks}, sparks = made;
        }
        *link = taken->next;
        free(taken);
    }
}

static void move_sparks(void) {
    for (spark **link = &sparks, *each; (each = *link);) {
        each->x += each->vx, each->y += each->vy;
        if (--each->life) {
            link = &each->next;
        } else {
            *link = each->next;
            free(each);
        }
    }
}

/* One frame, of which there are 30 a second. The exit opens when every gem is taken. */
static void update(int left, int right, int jump) {
    float x = miner.x + run_speed * (float)(right - left);
    if (!touches(x, miner.y, '#')) miner.x = x;
    miner.vy = miner.on_floor && jump ? -jump_speed : miner.vy + gravity;
    if (miner.vy > 0.8f || miner.vy < -0.8f) miner.vy = miner.vy > 0 ? 0.8f : -0.8f;
    int blocked = touches(miner.x, miner.y + miner.vy, '#');
    miner.on_floor = blocked && miner.vy > 0;
    if (miner.on_floor)
        miner.y = (float)(int)(miner.y + miner.vy + miner_size) - miner_size - 0.01f;
    if (blocked) miner.vy = 0;
    miner.y += miner.vy;
    collect_gems();
    move_sparks();
    miner.dead = touches(miner.x, miner.y, '^');
    miner.escaped = !gems && touches(miner.x, miner.y, 'E');
}

static void show(void) {
    char screen[ROWS][COLUMNS + 1];
    for (int row = 0; row < ROWS; row++) memcpy(screen[row], rows[row], COLUMNS + 1);
    for (const gem *each = gems; each; each = each->next) screen[each->row][each->column] = '*';
    for (const spark *each = sparks; each; each = each->next)
        if (each->x >= 0 && each->x < COLUMNS && each->y >= 0 && each->y < ROWS)
            screen[(int)each->y][(int)each->x] = '.';
    screen[(int)(miner.y + 0.4f)][(int)(miner.x + 0.4f)] = '@';
    for (int row = 0; row < ROWS; row++) puts(screen[row]);
}

int main(void) {
    srand((unsigned)time(NULL)); /* NOLINT(cert-msc32-c, cert-msc51-cpp) */
    for (int number = 0; number < CAVES && !miner.dead; number++) {
        load_cave(number);
        char keys[16];
        for (show(); !miner.dead && !miner.escaped; show()) {
            if (!fgets(keys, sizeof keys, stdin)) return 0;
            for (int frame = 0; frame < 5 && !miner.dead && !miner.escaped; frame++)
                update(!!strchr(keys, 'a'), !!strchr(keys, 'd'), !!strchr(keys, 'w'));
        }
    }
    puts(miner.dead ? "Ouch." : "Daylight!");
    return 0;
}
