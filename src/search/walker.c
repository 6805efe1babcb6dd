#include "search/walker.h"

#include <math.h>

enum { TELEPORT = 4 /* a move in one tick of this many times the player's width plus height */ };

double walker_height_of(const walker *walk, const fh_box *box) {
    return walk->y_up ? box->y : -(box->y + box->h);
}

double walker_y_of(const walker *walk, double height) {
    return walk->y_up ? height : 0 - height;
}

double walker_apart(const walker *walk, double dx, double dy) {
    dx /= walk->unit_x;
    dy /= walk->unit_y;
    return sqrt(dx * dx + dy * dy);
}

/* A player who jumps on the tick after landing never has a steady y. That fall ended where the
 * flight began, or its last step was cut short, and not by a thrust that goes on evenly. */
static bool has_rebounded(const pose *now, float last_dy, double last_height) {
    if (!(last_dy <= 0 && now->dy > 0)) return false;
    if (fabs(last_height - now->air_from) <= 1e-3 * now->dy) return true;
    float cut = last_dy - now->earlier_dy, push = now->dy - last_dy;
    return cut > 1e-3f * now->dy && fabsf(push - cut) > 0.1f * push && push > -now->earlier_dy / 4;
}

static void follow_flight(pose *now, const fh_view *view, bool same_room, bool rebounded) {
    if (now->grounded || rebounded) {
        now->air_ticks = 0;
        now->air_x = 0;
    }
    if (!now->grounded && (now->air_ticks || !now->still)) {
        double size = view->player.w + view->player.h;
        now->air_ticks++;
        if (same_room && !(size > 0 && fabsf(now->dx) > TELEPORT * size)) now->air_x += now->dx;
    }
}

static void read_view(walker *walk, const fh_view *view) {
    pose *now = &walk->now;
    double x = view->player.x + view->player.w / 2, height = walker_height_of(walk, &view->player);
    if (!(fabs(x) < 1e30 && fabs(height) < 1e30)) { /* nowhere: take it as standing still */
        x = now->x;
        height = now->height;
    }
    float last_dy = now->dy;
    double last_height = now->height;
    bool same_room = view->room == now->room;
    now->dx = (float)(x - now->x);
    now->dy = (float)(height - now->height);
    now->x = x;
    now->height = height;
    now->still = now->dx == 0 && now->dy == 0 ? now->still + 1 : 0;
    now->mode = view->mode;
    now->room = view->room;
    now->resource = fabs(view->resource) < 1e30 ? view->resource : 0;
    walk->reports_ground |= view->grounded;
    now->grounded = walk->reports_ground ? view->grounded : last_dy == 0 && now->dy == 0;
    bool rebounded = !walk->reports_ground && has_rebounded(now, last_dy, last_height);
    if (rebounded || !now->air_ticks) now->air_from = last_height;
    now->earlier_dy = last_dy;
    follow_flight(now, view, same_room, rebounded);
    if (now->resource < walk->least_resource) walk->least_resource = now->resource;
    if (now->resource > walk->most_resource) walk->most_resource = now->resource;
    walk->view = view;
}

static bool note_if_found(walker *walk) {
    const quest *wanted = &walk->options.quest;
    const fh_view *view = walk->view;
    if (!(wanted->reached ? wanted->reached(wanted->context, view) : view->status == FH_WON))
        return false;
    host_inputs(walk->host, &walk->route);
    walk->halt = HALT_FOUND;
    return true;
}

bool walker_step(walker *walk, uint32_t held) {
    if (!walk->halt && host_ticks(walk->host) >= walk->last_tick) walk->halt = HALT_BUDGET;
    if (walk->halt) return false;
    read_view(walk, host_step(walk->host, held));
    walk->now.ignored = walk->now.still ? walk->now.ignored | held : 0;
    if (note_if_found(walk) || walk->view->status != FH_PLAYING) return false;
    return !walk->options.deadline || host_depth(walk->host) < walk->options.deadline;
}

bool walker_play(walker *walk, const inputs *moves) {
    for (size_t i = 0; i < moves->count; i++)
        for (uint32_t left = moves->items[i].ticks; left; left--)
            if (!walker_step(walk, moves->items[i].held)) return false;
    return true;
}

void walker_extend(walker *walk, uint64_t ticks) {
    uint64_t spent = host_ticks(walk->host);
    walk->last_tick = ticks > UINT64_MAX - spent ? UINT64_MAX : spent + ticks;
    walk->halt = HALT_NONE;
}

void walker_open(walker *walk, host *running, const walk_options *options) {
    const fh_game *game = host_game(running);
    *walk = (walker){
        .host = running,
        .options = *options,
        .random = {hash_add(options->seed, 0)},
        .first_tick = host_ticks(running),
        .unit_x = 1,
        .unit_y = 1,
        .speed_x = 1,
        .speed_y = 1,
        .y_up = game->y_up,
        .tick_hz = game->tick_hz,
        .least_resource = INFINITY,
        .most_resource = -INFINITY,
    };
    walker_extend(walk, options->budget);
    walk->longest_wait = walker_ticks_in(walk, options->wait_seconds);
    for (size_t i = 0; i < options->mask_count; i++) {
        table_add(&walk->allowed, hash_add(0, options->masks[i]));
        walk->buttons |= options->masks[i];
    }
    read_view(walk, host_observe(running));
    walk->now.dx = walk->now.dy = 0;
    walk->now.air_x = walk->now.air_ticks = 0;
    walk->now.grounded = walk->view->grounded;
    walk->start = walker_mark(walk);
    note_if_found(walk);
}

void walker_close(walker *walk) {
    walker_release(walk, &walk->start);
    table_free(&walk->allowed);
    LIST_FREE(&walk->route);
}

typedef LIST(double) samples;

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void sample(samples *list, double value) {
    if (value > 0 && value < 1e30) LIST_PUSH(list, value);
}

/* The value two thirds of the way up, which a teleport or a slow start cannot move. Frees them. */
static double typical(samples *list) {
    if (list->count) qsort(list->items, list->count, sizeof *list->items, by_value);
    double value = list->count ? list->items[list->count * 2 / 3] : 0;
    LIST_FREE(list);
    return value;
}

/* The player's size, unless that is out of all proportion to how fast it moves. */
static double unit_for(const walker *walk, double size, double speed) {
    double least = speed * walk->tick_hz / 15, most = speed * walk->tick_hz / 2;
    if (speed == 0) return size > 0 ? size : 1;
    return fmax(least, fmin(size, most));
}

void walker_calibrate(walker *walk) {
    samples widths = {0}, heights = {0}, across = {0}, upward = {0};
    uint32_t wanted = walker_ticks_in(walk, 4), held = 0, holding = 0;
    for (uint32_t tick = 0; !walk->halt && tick < wanted + walk->longest_wait; tick++) {
        if (across.count + upward.count >= wanted && tick >= wanted) break;
        if (!holding--) {
            held = walker_any_input(walk);
            holding = rng_below(&walk->random, walker_ticks_in(walk, 0.5));
        }
        if (!walker_step(walk, held)) {
            walker_return(walk, &walk->start);
            continue;
        }
        sample(&widths, walk->view->player.w);
        sample(&heights, walk->view->player.h);
        sample(&across, fabsf(walk->now.dx));
        sample(&upward, fabsf(walk->now.dy));
    }
    double speed_x = typical(&across), speed_y = typical(&upward);
    walk->unit_x = unit_for(walk, typical(&widths), speed_x);
    walk->unit_y = unit_for(walk, typical(&heights), speed_y);
    walk->speed_x = speed_x > 0 ? speed_x : walk->unit_x / 4;
    walk->speed_y = speed_y > 0 ? speed_y : walk->unit_y / 4;
    walker_return(walk, &walk->start);
}

mark walker_mark(walker *walk) {
    return (mark){host_save(walk->host), walk->now};
}

void walker_return(walker *walk, const mark *to) {
    host_restore(walk->host, to->state);
    walk->now = to->pose;
}

void walker_release(walker *walk, mark *kept) {
    host_release(walk->host, kept->state);
    kept->state = NULL;
}

mark mark_share(const mark *kept) {
    return (mark){snapshot_share(kept->state), kept->pose};
}

uint32_t walker_ticks_in(const walker *walk, double seconds) {
    double ticks = seconds * walk->tick_hz + 0.5;
    return ticks < 1 ? 1 : ticks > 1e8 ? 100000000 : (uint32_t)ticks;
}

bool walker_allows(const walker *walk, uint32_t held) {
    return table_find(&walk->allowed, hash_add(0, held)) != NULL;
}

static uint32_t any_bit(rng *random, uint32_t bits) {
    for (uint32_t skip = rng_below(random, (uint32_t)__builtin_popcount(bits)); skip; skip--)
        bits &= bits - 1;
    return bits & -bits;
}

uint32_t walker_legal(walker *walk, uint32_t wanted) {
    for (; !walker_allows(walk, wanted); wanted ^= any_bit(&walk->random, wanted))
        if (!wanted) return walker_any_input(walk);
    return wanted;
}

uint32_t walker_any_input(walker *walk) {
    return walk->options.masks[rng_below(&walk->random, (uint32_t)walk->options.mask_count)];
}

uint32_t walker_any_button(walker *walk) {
    return any_bit(&walk->random, walk->buttons);
}
