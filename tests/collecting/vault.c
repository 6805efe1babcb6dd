/* A game of keys and doors that tells the view of none of them. Its state is as restless as an
 * engine's. The player has inertia, and a jump that is lower if the button is let go.
 *
 * In a map, # is rock, ^ spikes, P the player and G the goal. The keys a and b open the doors A and
 * B, and both together open D. The key c counts only after a, and opens C. The switch s, worked
 * with the `use` button, turns each S into rock. */
#include <foothold/game.h>
#include <math.h>
#include <string.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4, USE = 8 };
enum { TILE = 16, WIDTH = 10, HEIGHT = 14, ROWS = 9, HEAP_WORDS = 2400 };
enum { KEY_A = 1, KEY_B = 2, KEY_C = 4, SWITCH = 8 };

static const char *const levels[] = {"behind", "switch", "both", "chain", "aloft", "drop", NULL};
static const char *const maps[][ROWS] = {
    {"                                                   #     ",
     "                                                   #     ",
     "                                                   #     ",
     " a                                                 #     ",
     "####                                               #     ",
     "      ###                          ##              #     ",
     "            ##        P          ####              A   G ",
     "#################  ########^^###########   ##############",
     "#################  #####################   ##############"},
    {"                                                         ",
     "                                                         ",
     "                                                         ",
     "                                                         ",
     "                    ##                                   ",
     "          ##       ####                                  ",
     "   s     ####    ########   P                          G ",
     "######  ########################  ########SSSSSSSSSS#####",
     "######  ########################  ########          #####"},
    {"                                                   #     ",
     "                           b                       #     ",
     "                          ####                     #     ",
     "                                ###                #     ",
     "                                      ###          #     ",
     "                                            ##     #     ",
     "a        ##       P                         ##     D   G ",
     "#####  ######  #########  ###############################",
     "#####  ######  #########  ###############################"},
    {"       #                             #                   ",
     "       #                             #                   ",
     "       #                             #                   ",
     "       #                             #                 b ",
     "       #            a                #               ####",
     "       #           ###               #          ###      ",
     " G     B       ##           P        A      ##           ",
     "###########  ###########  ###############  ##############",
     "###########  ###########  ###############  ##############"},
    {"                                            #            ",
     "                                            #            ",
     "                                            #            ",
     "                                            #            ",
     "        a                                   #            ",
     "                                            #            ",
     "                      P          ##         A          G ",
     "################  ##########  ###########################",
     "################  ##########  ###########################"},
    {"                                                 #       ",
     "                                                 #       ",
     " c         P           a                         #       ",
     "######  #######  ##########                      #       ",
     "###########################                      #       ",
     "###########################                      #       ",
     "###########################          ##          C     G ",
     "################################  #######################",
     "################################  #######################"}};

/* KEYS=0 takes the keys and the switch away, and JAMMED=1 keeps the doors shut. With POINTS=1 the
 * view's goal is the key a, and once that is held, G. */
static double LEAP = 5.2, KEYS = 1, JAMMED = 0, POINTS = 0;

typedef struct vault {
    double x, y, vx, vy; /* of the top left corner */
    uint32_t level, held_items, ticks, was_held, warmth;
    bool grounded, won, dead;
    uint64_t heap[HEAP_WORDS];
} vault;

static char tile_at(const vault *self, double x, double y) {
    const char *const *map = maps[self->level];
    if (x < 0 || x >= (double)(strlen(map[0]) * TILE) || y < 0) return '#';
    if (y >= ROWS * TILE) return ' ';
    return map[(int)(y / TILE)][(int)(x / TILE)];
}

static bool is_solid(const vault *self, char tile) {
    static const uint32_t needs[] = {KEY_A, KEY_B, KEY_C, KEY_A | KEY_B};
    if (tile >= 'A' && tile <= 'D') return JAMMED || needs[tile - 'A'] & ~self->held_items;
    return tile == '#' || (tile == 'S' && self->held_items & SWITCH);
}

static bool collides(const vault *self) {
    for (int corner = 0; corner < 4; corner++)
        if (is_solid(self, tile_at(self, self->x + (corner & 1) * (WIDTH - 0.01),
                                   self->y + (corner >> 1) * (HEIGHT - 0.01))))
            return true;
    return false;
}

static fh_box place_of(const vault *self, char tile) {
    for (int row = 0; row < ROWS; row++) {
        const char *line = maps[self->level][row], *place = strchr(line, tile);
        if (place) return (fh_box){(double)(place - line) * TILE, row * TILE, TILE, TILE};
    }
    return (fh_box){0};
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)seed;
    vault *self = state;
    while (strcmp(levels[self->level], level) != 0) self->level++;
    self->x = place_of(self, 'P').x;
    self->y = place_of(self, 'P').y + TILE - HEIGHT;
    return NULL;
}

static void stir(vault *self, uint32_t held) {
    for (size_t i = 0; !self->ticks && i < HEAP_WORDS; i++) self->heap[i] = i + 1;
    uint64_t chance = ++self->ticks * 0x9E3779B97F4A7C15;
    /* Like a count that an interpreter keeps: it rests with the player, and seldom steps. */
    if (held) self->warmth++;
    self->heap[0] = self->warmth / 150;
    if (held != self->was_held)
        self->heap[1 + (chance >> 40) % (HEAP_WORDS - 1)] = chance >> 20 & 0xFF;
}

static void move(vault *self, uint32_t held) {
    self->vx += fmax(-0.3, fmin(2.0 * (!!(held & RIGHT) - !!(held & LEFT)) - self->vx, 0.3));
    self->x += self->vx;
    if (collides(self)) self->x -= self->vx, self->vx = 0;
    if (self->grounded && held & ~self->was_held & JUMP) self->vy = -LEAP;
    self->vy = fmin(self->vy + (self->vy < 0 && !(held & JUMP) ? 0.6 : 0.3), 7);
    self->y += self->vy;
    self->grounded = self->vy > 0 && collides(self);
    if (!collides(self)) return;
    self->y =
        self->grounded ? floor((self->y + HEIGHT) / TILE) * TILE - HEIGHT : self->y - self->vy;
    self->vy = 0;
}

static void tick(void *state, uint32_t held) {
    vault *self = state;
    stir(self, held);
    move(self, held);
    char tile = tile_at(self, self->x + WIDTH / 2.0, self->y + HEIGHT / 2.0);
    if (KEYS && tile == 'a') self->held_items |= KEY_A;
    if (KEYS && tile == 'b') self->held_items |= KEY_B;
    if (KEYS && tile == 'c' && self->held_items & KEY_A) self->held_items |= KEY_C;
    if (KEYS && tile == 's' && held & ~self->was_held & USE) self->held_items |= SWITCH;
    self->won = tile == 'G';
    self->dead = tile == '^' || self->y > ROWS * TILE;
    self->was_held = held;
}

static void observe(const void *state, fh_view *view) {
    const vault *self = state;
    *view = (fh_view){.status = self->won    ? FH_WON
                                : self->dead ? FH_DEAD
                                             : FH_PLAYING,
                      .player = {self->x, self->y, WIDTH, HEIGHT},
                      .grounded = self->grounded};
    if (POINTS) view->goal = place_of(self, self->held_items & KEY_A ? 'G' : 'a');
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", "use", NULL};
    static const fh_param params[] = {
        FH_PARAM(LEAP), FH_PARAM(KEYS), FH_PARAM(JAMMED), FH_PARAM(POINTS), {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "vault",
                                 .state_size = sizeof(vault),
                                 .buttons = buttons,
                                 .levels = levels,
                                 .params = params,
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
