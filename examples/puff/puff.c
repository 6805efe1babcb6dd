/* Puff: run, jump, and float for a moment on a meter. This file is the whole of its rules. */
#include "puff.h"

#include <math.h>
#include <string.h>

/* In pixels and seconds. The checker reads and sets these, so they have no second copy. */
static double GRAV = 2300;
static double JUMP_V = 790;
static double MOVE = 330;
static double ROOF = -100;     /* the least y of the hero's head */
static double PUFF_RAMP = 1.6; /* what each second of floating adds to PUFF_COST */

static const double PUFF_COST = 0.08; /* meters a second, as a float begins */
static const double PUFF_LIFT = 60;   /* how fast a floating hero rises */
static const double MAX_FALL = 1100;
static const double HERO_W = 26, HERO_H = 38;
static const double TICK = 1.0 / TICK_HZ;

/* A jump works on the ground and for a moment after walking off it. */
enum { FULL_FOOTING = 6 };

enum { LEFT = 1, RIGHT = 2, JUMP = 4, PUFF = 8 };

/* Only `start` writes these. */
static level stage;
static fh_box bounds;
static double longest_float;

static double meter(const puff *game) {
    if (game->floated >= longest_float) return 0;
    return 1 - (PUFF_COST + PUFF_RAMP * game->floated / 2) * game->floated;
}

static bool on_ground(const puff *game) {
    return game->footing == FULL_FOOTING;
}

static void run_and_jump(puff *game, uint32_t held) {
    int way = ((held & RIGHT) != 0) - ((held & LEFT) != 0);
    game->hero.vx = way * MOVE;
    if (way != 0) game->facing_left = way < 0;

    /* A press that comes early and is still held counts on landing. */
    if (!(held & JUMP)) {
        game->jump_spent = false;
    } else if (game->footing > 0 && !game->jump_spent) {
        game->hero.vy = -JUMP_V;
        game->footing = 0;
        game->jump_spent = true;
    }
}

/* Returns whether the hero floats through this tick. The meter pays for all the gravity that a puff
 * undoes, including the speed gained since the last puff, so tapping costs as much as holding. */
static bool spend_puff(puff *game) {
    double due = (game->hero.vy + PUFF_LIFT) / GRAV + TICK, left = longest_float - game->floated;
    if (!(due > 0 && left > 0)) return false;
    if (due > left) {
        game->hero.vy -= left * GRAV;
        game->floated = longest_float;
        return false;
    }
    game->hero.vy = -PUFF_LIFT;
    game->floated += due;
    return true;
}

static const column *column_at(double x) {
    return &stage.columns[(int)x / COLUMN_WIDTH];
}

static size_t gather_solids(const puff *game, const column *nearby, fh_solid *solids) {
    size_t count = 0;
    for (size_t i = 0; i < nearby->count; i++) {
        const piece *part = &stage.pieces[nearby->pieces[i]];
        if (part->kind == KEY || (part->kind == DOOR && game->has_key)) continue;
        fh_solid *solid = &solids[count++];
        *solid = (fh_solid){.box = part->box, .one_way = part->kind == PLANK};
        if (!piece_moves(part)) continue;
        fh_box next = piece_box(&stage, part, game->phase + 1u);
        solid->box = piece_box(&stage, part, game->phase);
        solid->vx = (next.x - solid->box.x) * TICK_HZ;
        solid->vy = (next.y - solid->box.y) * TICK_HZ;
    }
    return count;
}

static void move(puff *game, const column *nearby) {
    fh_solid solids[MAX_NEARBY];
    fh_world world = {.gravity = game->puffing ? 0 : GRAV,
                      .max_fall = MAX_FALL,
                      .bounds = bounds,
                      .solids = solids,
                      .solid_count = gather_solids(game, nearby, solids)};
    fh_body_step(&game->hero, &world, TICK);
    game->phase = game->phase + 1u < stage.period ? game->phase + 1 : 0;

    if (game->hero.ground >= 0) {
        game->footing = FULL_FOOTING;
        game->floated = 0;
        return;
    }
    if (game->footing > 0) game->footing--;
    /* Floating along a ceiling must not pay for the lift again on every tick. */
    if (game->puffing) game->hero.vy = -PUFF_LIFT;
}

static void touch_things(puff *game, const column *nearby) {
    fh_box hero = game->hero.box;
    /* Thorns are solid, so that no speed passes through them, and it is contact that kills. */
    fh_box skin = {hero.x - 0.01, hero.y - 0.01, hero.w + 0.02, hero.h + 0.02};
    for (size_t i = 0; i < nearby->count; i++) {
        const piece *part = &stage.pieces[nearby->pieces[i]];
        if (part->kind != KEY && part->kind != THORNS) continue;
        fh_box box = piece_moves(part) ? piece_box(&stage, part, game->phase) : part->box;
        if (!fh_boxes_overlap(skin, box)) continue;
        if (part->kind == KEY) game->has_key = true;
        if (part->kind == THORNS) game->status = FH_DEAD;
    }
    for (size_t i = 0; i < stage.coin_count; i++)
        if (fh_boxes_overlap(hero, stage.coins[i].box)) game->coins |= (uint64_t)1 << i;
    if (hero.y >= stage.height || game->hero.contacts & FH_BODY_CRUSHED) game->status = FH_DEAD;

    /* Passing over the flag counts, at any height. */
    fh_box line = {stage.flag.x, bounds.y, stage.flag.w, stage.flag.y + stage.flag.h - bounds.y};
    if (game->status == FH_PLAYING && fh_boxes_overlap(hero, line)) game->status = FH_WON;
}

static void tick(void *state, uint32_t held) {
    puff *game = state;
    game->ticks++;
    if (game->status != FH_PLAYING) return;
    const column *nearby = column_at(game->hero.box.x);
    run_and_jump(game, held);
    game->puffing = held & PUFF && !on_ground(game) && spend_puff(game);
    move(game, nearby);
    touch_things(game, nearby);
}

static int on_tick(void *state, fh_tick *due) {
    show *whole = state;
    fh_tween_teleport(&whole->hero, whole->game.hero.box);
    tick(&whole->game, due->held);
    fh_tween_move(&whole->hero, whole->game.hero.box);
    due->clamp_hits += (whole->game.hero.contacts & FH_BODY_CLAMPED) != 0;
    return 0;
}

static void frame(void *state, const fh_frame *now) {
    show *whole = state;
    fh_loop_frame(&whole->loop, now, on_tick, whole);
}

static const char *start(void *state, const char *path, uint64_t seed) {
    (void)seed;
    const char *problem = level_load(&stage, path, HERO_W, MOVE * TICK);
    if (problem) return problem;
    if (!(ROOF < stage.height && isfinite(ROOF))) return "ROOF must be above the level's bottom";
    bounds = (fh_box){0, ROOF, stage.width, stage.height + HERO_H + 1 - ROOF};

    /* The time at which meter() reaches zero, if it ever does. */
    double square = PUFF_COST * PUFF_COST + 2 * PUFF_RAMP;
    longest_float = square >= 0 ? 2 / (PUFF_COST + sqrt(square)) : HUGE_VAL;

    puff *game = state;
    *game =
        (puff){.hero.box = {stage.start.x, stage.start.y + stage.start.h - HERO_H, HERO_W, HERO_H}};
    fh_body_clamp(&game->hero, bounds, 0);
    move(game, column_at(game->hero.box.x));
    return NULL;
}

static void observe(const void *state, fh_view *view) {
    const puff *game = state;
    view->status = (fh_status)game->status;
    view->player = game->hero.box;
    view->grounded = on_ground(game) && game->status != FH_DEAD;
    view->vx = game->hero.vx;
    view->vy = game->hero.vy;
    view->mode = game->has_key;
    view->resource = meter(game);
    view->bounds = bounds;
    view->goal = stage.flag;
    view->broken = view->resource < -1e-9 ? "the meter is overdrawn" : NULL;
    view->ticks = game->ticks;
}

static size_t targets(const void *state, fh_target *out, size_t capacity) {
    const puff *game = state;
    for (size_t i = 0; i < stage.coin_count && i < capacity; i++)
        out[i] = (fh_target){stage.coins[i].name, stage.coins[i].box, game->coins >> i & 1};
    return stage.coin_count;
}

static uint64_t mix(uint64_t hash, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    hash = (hash ^ bits) * 0x9E3779B97F4A7C15u;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93u;
    return hash ^ hash >> 32;
}

/* Leaves out the tick count, the coins, which open nothing, what only drawing reads, and vx, which
 * each tick sets anew. */
static uint64_t key(const void *state) {
    const puff *game = state;
    uint64_t flags = (uint64_t)game->phase << 16 | (uint64_t)game->footing << 8 |
                     (uint64_t)game->status << 2 | (uint64_t)game->jump_spent << 1 | game->has_key;
    uint64_t hash = mix(mix(0, (double)flags), game->floated);
    return mix(mix(mix(hash, game->hero.box.x), game->hero.box.y), game->hero.vy);
}

static void draw(void *state, fh_canvas *canvas) {
    const show *whole = state;
    double alpha = fh_loop_alpha(&whole->loop);
    fh_view view = {0};
    observe(state, &view);
    if (fh_loop_metrics(&whole->loop).ticks) view.player = fh_tween_at(&whole->hero, alpha);
    draw_game(canvas, &stage, &whole->game, &view, alpha);
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", "puff", NULL};
    static const fh_param params[] = {FH_PARAM(GRAV), FH_PARAM(JUMP_V),    FH_PARAM(MOVE),
                                      FH_PARAM(ROOF), FH_PARAM(PUFF_RAMP), {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "puff",
                                 .tick_hz = TICK_HZ,
                                 .buttons = buttons,
                                 .params = params,
                                 .state_size = sizeof(show),
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe,
                                 .key = key,
                                 .frame = frame,
                                 .draw = draw,
                                 .targets = targets};
    return &game;
}
