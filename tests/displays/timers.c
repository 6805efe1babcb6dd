/* A runner with a dash on a cooldown, coyote time and a jump buffer, none of which the way to the
 * exit needs. A level's name says which of the three timers counts frames, and "variable" gives the
 * loop one step for each frame. */
#include <foothold/game.h>
#include <math.h>
#include <string.h>

enum { RIGHT = 1, JUMP = 2, DASH = 4, SIZE = 10 };
enum { COOLDOWN, COYOTE, BUFFER, TIMERS };

typedef struct runner {
    double x, height, rise, owed, last;
    double timers[TIMERS];
    uint32_t held, pressed, was_held;
    bool grounded;
} runner;

static double GRACE = 0.12;
static const double tick = 1.0 / 60, speed = 120, gravity = 1000, jump = 300;
static const double cliff_x = 200, cliff_height = 80, hurdle_x = 60, exit_x = 400;
static bool counts_frames[TIMERS], is_variable;

static void advance(runner *game, uint32_t held, uint32_t pressed, double seconds) {
    double *timers = game->timers, from = game->x;
    if (game->grounded) timers[COYOTE] = GRACE;
    if (pressed & JUMP) timers[BUFFER] = GRACE;
    if ((pressed & JUMP || timers[BUFFER] > 0) && (game->grounded || timers[COYOTE] > 0)) {
        game->rise = jump;
        timers[BUFFER] = timers[COYOTE] = 0;
    }
    if (held & RIGHT) game->x += speed * seconds;
    if (pressed & DASH && held & RIGHT && game->grounded && timers[COOLDOWN] <= 0) {
        game->x += SIZE / 2.0;
        timers[COOLDOWN] = 8 * GRACE;
    }
    if (from <= hurdle_x && game->x > hurdle_x && game->height < cliff_height + SIZE)
        game->x = hurdle_x;
    game->height += (game->rise - gravity * seconds / 2) * seconds;
    game->rise -= gravity * seconds;
    double floor = game->x < cliff_x ? cliff_height : 0;
    game->grounded = game->height <= floor;
    if (game->grounded) game->height = floor, game->rise = 0;
}

static void count_down(runner *game, double seconds, double of_those_that_count_frames) {
    for (int i = 0; i < TIMERS; i++)
        game->timers[i] -= counts_frames[i] ? of_those_that_count_frames : seconds;
}

static void on_tick(void *state, uint32_t held) {
    runner *game = state;
    advance(game, held, held & ~game->was_held, tick);
    count_down(game, tick, tick);
    game->was_held = held;
}

static void on_frame(void *state, const fh_frame *frame) {
    runner *game = state;
    for (size_t i = 0; i < frame->event_count; i++) {
        const fh_event *event = &frame->events[i];
        uint32_t down = (uint32_t)event->down << event->button;
        game->held = (game->held & ~(1u << event->button)) | down;
        game->pressed |= down;
    }
    game->owed += fmin(fmax(frame->now - game->last, 0), 0.05);
    game->last = frame->now;
    double step = is_variable ? game->owed : tick;
    while (step > 0 && game->owed >= step) {
        game->owed -= step;
        advance(game, game->held, game->pressed, step);
        count_down(game, step, 0);
        game->pressed = 0;
    }
    count_down(game, 0, tick);
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)seed;
    static const char *const names[TIMERS] = {"cooldown", "coyote", "buffer"};
    for (int i = 0; i < TIMERS; i++) counts_frames[i] = strstr(level, names[i]) != NULL;
    is_variable = strstr(level, "variable") != NULL;
    *(runner *)state = (runner){.height = cliff_height, .grounded = true};
    return NULL;
}

static void observe(const void *state, fh_view *view) {
    const runner *game = state;
    view->player = (fh_box){game->x, game->height, SIZE, SIZE};
    view->grounded = game->grounded;
    if (game->x > exit_x) view->status = FH_WON;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"right", "jump", "dash", NULL};
    static const fh_param params[] = {FH_PARAM(GRACE), {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "timers",
                                 .y_up = true,
                                 .buttons = buttons,
                                 .params = params,
                                 .state_size = sizeof(runner),
                                 .start = start,
                                 .tick = on_tick,
                                 .observe = observe,
                                 .frame = on_frame};
    return &game;
}
