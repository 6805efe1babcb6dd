/* Small levels whose faults lie far from the start. A level's name picks what is on it, and the
 * word "faulty" plants the fault. The loop polls its buttons once a frame. */
#include <foothold/canvas.h>
#include <foothold/tween.h>
#include <math.h>
#include <string.h>

enum { RIGHT = 1, JUMP = 2, SIZE = 10, EVENED = 14 };

typedef struct trail {
    double x, height, rise, camera, shown, owed, last;
    double lengths[EVENED];
    uint32_t frames;
    fh_tween tween;
    uint32_t held, was_held, jumps, run_of_jump;
    bool open;
} trail;

static struct {
    bool belt;   /* past two hurdles; if faulty, it moves with the frames */
    bool gust;   /* lifts a player who jumps the second hurdle, like the belt */
    bool wall;   /* needs a double jump; if faulty, the second is weaker in a long frame */
    bool flier;  /* that double jump, with no wall */
    bool portal; /* if faulty, the tween is not told */
    bool drawn;  /* the tween is only in `draw`, and not in the state */
    bool screen; /* and it is drawn in pixels, under a camera that is on the player */
    bool chased; /* that camera is on the drawn player */
    bool lock;   /* opens to a press of exactly one tick, which no 30 Hz frame can give */
    bool evened; /* the loop goes by the mean length of its last frames */
    bool faulty;
} has;

static const double tick = 1.0 / 60, speed = 120, gravity = 1000, jump = 250, belt_speed = 90;
static const double exit_x = 520;

static bool double_jumps(void) {
    return has.wall || has.flier;
}

static fh_box box_of(const trail *game) {
    return (fh_box){game->x, game->height, SIZE, SIZE};
}

static void stop_at(trail *game, double from, double x, double height) {
    if (from <= x && game->x > x && game->height < height) game->x = x;
}

static void ride(trail *game, double seconds) {
    if (has.belt && game->x > 300 && game->height == 0) game->x += belt_speed * seconds;
    if (has.gust && fabs(game->x - 200) < 25 && game->height > 0) game->height += 45 * seconds;
}

static void advance(trail *game, uint32_t held, double seconds) {
    bool pressed = held & ~game->was_held & JUMP;
    game->was_held = held;
    if (pressed && game->jumps < (double_jumps() ? 2u : 1u))
        game->rise = jump - (game->jumps++ && has.faulty ? gravity * seconds : 0);
    game->open |= !(held & JUMP) && game->run_of_jump == 1;
    game->run_of_jump = held & JUMP ? game->run_of_jump + 1 : 0;

    double from = game->x;
    if (held & RIGHT) game->x += speed * seconds;
    game->height += (game->rise - gravity * seconds / 2) * seconds;
    game->rise -= gravity * seconds;
    if (game->height <= 0) game->height = game->rise = game->jumps = 0;
    if (has.belt || has.gust) stop_at(game, from, 100, 15), stop_at(game, from, 200, 15);
    if (has.wall) stop_at(game, from, 40, 56.5);
    if (has.lock && !game->open) stop_at(game, from, 40, INFINITY);

    bool enters = has.portal && from <= 200 && game->x > 200;
    if (enters) game->x += 250;
    (enters && !has.faulty ? fh_tween_teleport : fh_tween_move)(&game->tween, box_of(game));
}

static void on_tick(void *state, uint32_t held) {
    advance(state, held, tick);
    ride(state, tick);
}

static double even_out(trail *game, double elapsed) {
    game->lengths[game->frames++ % EVENED] = elapsed;
    double sum = 0;
    for (size_t i = 0; i < EVENED; i++) sum += game->lengths[i];
    return sum / fmin(game->frames, EVENED);
}

static void on_frame(void *state, const fh_frame *frame) {
    trail *game = state;
    for (const fh_event *event = frame->events; event < frame->events + frame->event_count; event++)
        game->held = (game->held & ~(1u << event->button)) | (uint32_t)event->down << event->button;
    double elapsed = fmin(fmax(frame->now - game->last, 0), 0.05);
    game->last = frame->now;
    if (has.evened) elapsed = even_out(game, elapsed);
    if (double_jumps()) {
        advance(game, game->held, elapsed);
        return;
    }
    if (has.faulty) ride(game, tick);
    game->owed += elapsed;
    while (game->owed >= tick) {
        game->owed -= tick;
        advance(game, game->held, tick);
        if (!has.faulty) ride(game, tick);
    }
    if (!has.drawn) game->shown = fh_tween_at(&game->tween, game->owed / tick).x;
    game->camera += (game->x - game->camera) * (1 - exp(-70 * elapsed));
}

static void draw(void *state, fh_canvas *canvas) {
    const trail *game = state;
    if (!has.drawn) return;
    fh_box player = fh_tween_at(&game->tween, game->owed / tick);
    if (!has.screen) {
        fh_draw_rect(canvas, player, 0xffffffff);
        return;
    }
    double left = (has.chased ? player.x : game->x) - 50, zoom = has.chased ? 1 : 2;
    fh_draw_rect(canvas, (fh_box){zoom * (player.x - left), 0, zoom * SIZE, zoom * SIZE},
                 0xffffffff);
    fh_draw_rect(canvas, (fh_box){zoom * (exit_x - left), 0, 4, 40}, 0x00ff00ff);
    /* Neither is a smear: a bullet as fast as the teleport, and hills that ease after the player.
     */
    fh_draw_rect(canvas, (fh_box){250 * game->last / tick, 0, 2, 2}, 0xff0000ff);
    fh_draw_rect(canvas, (fh_box){-game->camera, 0, 900, 30}, 0x0000ffff);
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)seed;
#define WORD(name) has.name = strstr(level, #name) != NULL
    WORD(belt), WORD(evened), WORD(gust), WORD(wall), WORD(flier), WORD(portal), WORD(drawn),
        WORD(lock), WORD(screen), WORD(chased), WORD(faulty);
#undef WORD
    trail *game = state;
    fh_tween_teleport(&game->tween, box_of(game));
    return NULL;
}

static void observe(const void *state, fh_view *view) {
    const trail *game = state;
    view->player = box_of(game);
    view->grounded = game->height == 0;
    if (game->x > (has.wall || has.lock ? 80 : exit_x)) view->status = FH_WON;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"right", "jump", NULL};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "trail",
                                 .y_up = true,
                                 .buttons = buttons,
                                 .state_size = sizeof(trail),
                                 .start = start,
                                 .tick = on_tick,
                                 .observe = observe,
                                 .frame = on_frame,
                                 .draw = draw};
    return &game;
}
