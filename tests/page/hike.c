/* A walk to the right, with y growing upward. The level "flat" has nothing in the way, "pit" has a
 * hole that is too deep to leave, and "rooms" has two rooms. Any other has a gap too wide to cross.
 * A fall kills at DEPTH, and if LIMBO is set, a player who is dead or at GLITCH_X is put there. */
#include <foothold/canvas.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 10, LENGTH = 900, HOLE_X = 400, GLITCH_X = 700, SCREEN_W = 240, SCREEN_H = 160 };
enum { WHOLE, SCROLLS, CRASHES, HANGS, FLOODS, MEDDLES };

static int DRAW = WHOLE, GAP = 200, SPEED = 5, FATAL_X = -1, DEPTH = 50, LIMBO = 0;
static int hole_width, hole_depth, last_room;

typedef struct hike {
    int x, y, vy, room;
} hike;

static int floor_at(int x) {
    return x >= HOLE_X && x + SIZE <= HOLE_X + hole_width ? -hole_depth : 0;
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)state, (void)seed;
    bool pit = strcmp(level, "pit") == 0;
    last_room = strcmp(level, "rooms") == 0;
    hole_width = pit ? 40 : last_room || strncmp(level, "flat", 4) == 0 ? 0 : GAP;
    hole_depth = pit ? 45 : 2 * DEPTH + 1000;
    return NULL;
}

static void tick(void *state, uint32_t held) {
    hike *me = state;
    int x = me->x + SPEED * (int)((held >> 1 & 1) - (held & 1));
    if (x >= 0 && me->y >= floor_at(x)) me->x = x;
    if (me->x == FATAL_X) abort();
    if (held & 4 && me->y == floor_at(me->x)) me->vy = 6;
    me->y += me->vy--;
    if (me->y <= floor_at(me->x)) me->y = floor_at(me->x), me->vy = 0;
    if (me->x >= LENGTH && me->room < last_room) me->room++, me->x = 0;
}

static void observe(const void *state, fh_view *view) {
    const hike *me = state;
    view->status = me->x >= LENGTH ? FH_WON : me->y < -DEPTH ? FH_DEAD : FH_PLAYING;
    view->player = (fh_box){me->x, me->y, SIZE, SIZE};
    if (LIMBO && (view->status == FH_DEAD || me->x == GLITCH_X))
        view->player.x = view->player.y = LIMBO;
    view->grounded = me->y == floor_at(me->x);
    view->room = (uint32_t)me->room;
}

static void misbehave(hike *me, fh_canvas *canvas) {
    if (DRAW == CRASHES) abort();
    for (volatile int forever = DRAW == HANGS; forever;) continue;
    for (int i = 0; DRAW == FLOODS && canvas->whole_level && i < 200 * 1000; i++)
        fh_draw_rect(canvas, (fh_box){i * 0.004, me->x * 0.1, 1, 1}, 0x000000FF);
    if (DRAW == MEDDLES) me->x += printf("drawn\n");
}

static void draw(void *state, fh_canvas *canvas) {
    hike *me = state;
    fh_box shown = {0, -60, LENGTH + SIZE, SCREEN_H};
    if (DRAW == SCROLLS) shown = (fh_box){me->x - SCREEN_W / 2.0, -60, SCREEN_W, SCREEN_H};
    fh_draw_camera(canvas, shown, me->room ? 0xFFE0A0FF : 0xA0D0FFFF);
    for (int x = 0; x <= LENGTH; x += SIZE) {
        fh_box soil = {x, -60, SIZE, 60 + floor_at(x)};
        if (soil.h > 0 && x + SIZE > shown.x && x < shown.x + shown.w)
            fh_draw_rect(canvas, soil, 0x806040FF);
    }
    fh_draw_text(canvas, 20, 40, 12, "</script><script>hacked=1</script>", 0x000000FF);
    fh_draw_ellipse(canvas, (fh_box){me->x, me->y, SIZE, SIZE}, 0x0000FFFF);
    if (DRAW == SCROLLS) fh_draw_rect(canvas, (fh_box){shown.x + 5, 80, 60, 15}, 0xFF00FFFF);
    misbehave(me, canvas);
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const char *const levels[] = {"flat", "gap", "pit", "rooms", NULL};
    static const char *const odd_levels[] = {
        "</script><script>hacked=1</script>",
        "<!--<script><img src=x onerror=hacked=1>",
        "it's \"odd\" & $(so) `on`",
        "=1",
        "-a,b: 100%0A|*x*\n::error::\x1b[1m\xFF\xEF\xBF\xBF]]>",
        NULL};
    static const fh_param params[] = {FH_PARAM(DRAW),
                                      FH_PARAM(GAP),
                                      FH_PARAM(SPEED),
                                      FH_PARAM(FATAL_X),
                                      FH_PARAM(DEPTH),
                                      FH_PARAM(LIMBO),
                                      {0}};
    static fh_game game = {.version = FH_GAME_VERSION,
                           .name = "hike",
                           .y_up = true,
                           .buttons = buttons,
                           .levels = levels,
                           .params = params,
                           .state_size = sizeof(hike),
                           .start = start,
                           .tick = tick,
                           .observe = observe,
                           .draw = draw};
    if (UNDRAWN) game.draw = NULL;
    if (ODD) game.name = "</title><b>\"hike\" & co", game.levels = odd_levels;
    return &game;
}
