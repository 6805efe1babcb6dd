/* A figure that idles, walks and moonwalks on a billboard. The act is over when it has moonwalked
 * into each side. This file is the whole of its rules. */
#include "billboard.h"

int LOOP = LOOP_RUNTIME;

enum { FIGURE_W = 96, FIGURE_H = 240 };
enum { LEFT = 1, RIGHT = 2, MOONWALK = 4, /* and a signal that is no button: */ STEERING = 8 };
enum { IDLE, WALKING, MOONWALKING, SPINNING };

/* In px a second. At either speed, one tick's step fits in the margin and two do not. */
enum { WALK_SPEED = 600, MOONWALK_SPEED = 540 };

static const fh_anim_frame idling[] = {{IMAGE_STAND, 40}, {IMAGE_NOD, 20}, {0}};
static const fh_anim_frame walking[] = {{IMAGE_STRIDE, 7}, {IMAGE_PASS, 7}, {0}};
static const fh_anim_frame gliding[] = {{IMAGE_TOE, 9}, {IMAGE_HEEL, 9}, {0}};
static const fh_anim_frame spinning[] = {{IMAGE_TURN, 5}, {IMAGE_PASS, 5}, {IMAGE_TURN, 5}, {0}};

static const fh_anim_state states[] = {
    [IDLE] = {idling, .sets_vx = true},
    [WALKING] = {walking, .sets_vx = true, .vx = WALK_SPEED},
    [MOONWALKING] = {gliding, .sets_vx = true, .vx = -MOONWALK_SPEED},
    [SPINNING] = {spinning, .once = true, .sets_vx = true},
};

static const fh_anim_rule rules[] = {
    {FH_ANIM_ANY, MOONWALKING, .when = MOONWALK},
    {FH_ANIM_ANY, WALKING, .when = STEERING, .unless = MOONWALK},
    {WALKING, IDLE, .unless = STEERING},
    {MOONWALKING, SPINNING, .unless = MOONWALK},
    {SPINNING, IDLE, .at_end = true},
};

const fh_anim_table moves = {states, sizeof states / sizeof *states, rules,
                             sizeof rules / sizeof *rules};

static const fh_box board = {0, 0, BOARD_W, BOARD_H};

void animate(billboard *game, uint32_t held) {
    bool steering = !(held & LEFT) != !(held & RIGHT);
    if (steering) game->facing_left = held & LEFT;
    fh_anim_tick(&game->anim, &moves, (held & MOONWALK) | (steering ? STEERING : 0));
    game->ticks++;
}

void integrate(billboard *game, double seconds) {
    fh_world world = {.bounds = board, .margin = MARGIN};
    /* The incident: a refactor moved the clamp from here to draw(). */
    if (LOOP == LOOP_DOUBLE_DISPATCH) world.bounds = (fh_box){0};
    fh_anim_drive(&game->anim, &moves, game->facing_left, &game->figure);
    fh_body_step(&game->figure, &world, seconds);
    fh_tween_move(&game->shown, game->figure.box);

    if (game->anim.state != MOONWALKING) return;
    if (game->figure.box.x < MARGIN + 0.5) game->sides_touched |= LEFT;
    if (game->figure.box.x > BOARD_W - MARGIN - FIGURE_W - 0.5) game->sides_touched |= RIGHT;
}

void tick(void *state, uint32_t held) {
    animate(state, held);
    integrate(state, 1.0 / TICK_HZ);
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)level, (void)seed;
    if (LOOP < 0 || LOOP >= LOOP_KINDS) return "LOOP must be 0, 1 or 2";
    billboard *game = state;
    game->figure.box =
        (fh_box){(BOARD_W - FIGURE_W) / 2.0, BOARD_H - MARGIN - FIGURE_H, FIGURE_W, FIGURE_H};
    fh_tween_teleport(&game->shown, game->figure.box);
    fh_loop_init(&game->loop, &(fh_loop_options){.tick_hz = TICK_HZ});
    return fh_anim_check(&moves);
}

static void observe(const void *state, fh_view *view) {
    const billboard *game = state;
    view->status = game->sides_touched == (LEFT | RIGHT) ? FH_WON : FH_PLAYING;
    view->player = game->figure.box;
    view->grounded = true;
    view->vx = game->figure.vx;
    view->mode = game->sides_touched;
    view->bounds = board;
    view->ticks = game->ticks;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "moonwalk", NULL};
    static const char *const levels[] = {"billboard", NULL};
    static const fh_param params[] = {FH_PARAM(LOOP), {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "billboard",
                                 .tick_hz = TICK_HZ,
                                 .buttons = buttons,
                                 .levels = levels,
                                 .params = params,
                                 .state_size = sizeof(billboard),
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe,
                                 .frame = frame,
                                 .draw = draw};
    return &game;
}
