/* Three floors of three rooms, each with coordinates of its own and y growing downward. The way
 * winds up by a ladder at the right, and then by one at the left. Every fourth seed walls up the
 * middle room. Of the three gems, which are in the first room, one hangs too high. The level "hall"
 * ends with that room. */
#include <foothold/canvas.h>

#include <string.h>

enum { SIZE = 10, ROOM_W = 160, ROOM_H = 90, FLOOR = 70, SIDE = 3, STEP = 5, GEMS = 3 };
enum { LAST_X = SIDE * ROOM_W - SIZE, WALL_X = 220 };

typedef struct manor {
    int x, climbed; /* from the left of the house, and up from its ground floor */
    int walled, is_hall, gems;
} manor;

static const fh_target gems[GEMS] = {{"ruby", {50, FLOOR, 8, 8}, false},
                                     {"opal", {120, FLOOR, 8, 8}, false},
                                     {"high jade", {90, 30, 8, 8}, false}};

static int floor_of(const manor *me) {
    return (me->climbed + ROOM_H - FLOOR - 1) / ROOM_H;
}

static const char *start(void *state, const char *level, uint64_t seed) {
    ((manor *)state)->is_hall = strcmp(level, "hall") == 0;
    ((manor *)state)->walled = seed % 4 == 0;
    return NULL;
}

static void tick(void *state, uint32_t held) {
    manor *me = state;
    int x = me->x + STEP * (int)((held >> 1 & 1) - (held & 1)), level = me->climbed / ROOM_H;
    bool stopped = me->walled && level == 1 && x == WALL_X;
    if (me->climbed % ROOM_H == 0 && x >= 0 && x <= LAST_X && !stopped) me->x = x;
    if (held & 4 && level < SIDE - 1 && me->x == (level ? 0 : LAST_X)) me->climbed += STEP;
    for (int i = 0; i < GEMS; i++)
        if (!me->climbed && me->x == gems[i].box.x && gems[i].box.y == FLOOR) me->gems |= 1 << i;
}

static void observe(const void *state, fh_view *view) {
    const manor *me = state;
    int floor = floor_of(me);
    bool out = me->is_hall ? me->x == ROOM_W - SIZE : me->x == LAST_X && floor == SIDE - 1;
    view->status = out ? FH_WON : FH_PLAYING;
    view->player = (fh_box){me->x % ROOM_W, FLOOR + floor * ROOM_H - me->climbed, SIZE, SIZE};
    view->grounded = me->climbed % ROOM_H == 0;
    view->room = (uint32_t)(floor * SIDE + me->x / ROOM_W);
}

static size_t targets(const void *state, fh_target *out, size_t capacity) {
    for (size_t i = 0; i < GEMS && i < capacity; i++) {
        out[i] = gems[i];
        out[i].taken = ((const manor *)state)->gems >> i & 1;
    }
    return GEMS;
}

static void draw(void *state, fh_canvas *canvas) {
    fh_view view = {0};
    observe(state, &view);
    fh_draw_camera(canvas, (fh_box){0, 0, ROOM_W, ROOM_H}, 0x80C0E0FF + (view.room << 27));
    fh_draw_rect(canvas, (fh_box){0, FLOOR + SIZE, ROOM_W, SIZE}, 0x806040FF);
    if (view.room == 4 && ((manor *)state)->walled)
        fh_draw_rect(canvas, (fh_box){WALL_X - ROOM_W - STEP, 0, SIZE, ROOM_H}, 0x806040FF);
    fh_draw_ellipse(canvas, view.player, 0x0000FFFF);
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "climb", NULL};
    static const char *const levels[] = {"manor", "hall", NULL};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "manor",
                                 .buttons = buttons,
                                 .levels = levels,
                                 .state_size = sizeof(manor),
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe,
                                 .draw = draw,
                                 .targets = targets};
    return &game;
}
