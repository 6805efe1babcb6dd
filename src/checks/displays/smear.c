/* Finds a player who is drawn on the way between the two ends of a teleport.
 *
 * A loop that interpolates and forgets the teleport sweeps the player across in one tick. On a
 * display with four frames to a tick, that is three frames in a row that each go a quarter of the
 * way. A camera that eases after the player goes less far each frame, and is not taken for it.
 *
 * The drawn position is whatever number lay on the player before: the view's own, that of a shape
 * which `draw` makes, or, if no shape follows the player, a float in the game's memory. If none
 * of those sweeps, screen_sweep.h may still see it. */
#include <math.h>
#include <string.h>

#include "checks/displays/judge.h"
#include "checks/displays/screen_sweep.h"
#include "run/budget.h"

enum {
    MARGIN_TICKS = 6, /* watched before a teleport and after it */
    MOST_TELEPORTS = 6,
    FEW_TELEPORTS = 2,   /* where ticks are slow */
    MOST_WORDS = 200000, /* of those that have changed, that are read */
    MOST_FOLLOWERS = 500
};

/* A teleport is a tick's move of this many sizes of the player, and this many times those beside
 * it. */
static const double least_sizes = 2, least_ratio = 6;

typedef enum source { SOURCE_VIEW, SOURCE_SHAPE, SOURCE_DOUBLE, SOURCE_FLOAT } source;

/* A number that lay on the player when the watch began. */
typedef struct follower {
    source source;
    uint64_t id;   /* a shape's key, or a word */
    unsigned byte; /* of a float in that word */
    double first, value, swept_at, swept_time;
    unsigned streak;
    bool swept;
} follower;

typedef struct watcher {
    fh_canvas canvas; /* first, so that a shape finds its watcher */
    display_run run;
    int channel;
    double way; /* the teleport's length, with its sign */
    bool draws;
    screen_sweep screen;

    double player, reach, time;
    bool begun;
    table shapes; /* a kind and a color -> how many this frame has had */
    LIST(follower) followers;
} watcher;

typedef struct teleport {
    int channel;
    double from, way;
} teleport;

typedef struct smear {
    double time, value; /* no value if it is known only from the screen */
    bool is_scenery;
    char name[sizeof(state_variable){0}.name]; /* empty unless it is known only from memory */
} smear;

static void adopt(watcher *self, source from, uint64_t id, unsigned byte, double value) {
    /* Small whole numbers and zeros, read as floats, would all lie on a player near the origin. */
    if (from >= SOURCE_DOUBLE && !(fabs(value) > 1e-6)) return;
    if (fabs(value - self->player) <= self->reach && self->followers.count < MOST_FOLLOWERS)
        LIST_PUSH(
            &self->followers,
            (follower){.source = from, .id = id, .byte = byte, .first = value, .value = value});
}

static void follow(const watcher *self, follower *one, double value) {
    bool sweeps = fabs((value - one->value) * FRAMES_A_TICK / self->way - 1) <= sweep_tolerance;
    one->streak = sweeps ? one->streak + 1 : 0;
    one->value = value;
    if (one->streak == 2 && !one->swept) one->swept_at = value, one->swept_time = self->time;
    one->swept |= one->streak >= SWEEP_FRAMES;
}

static void add_shape(fh_canvas *canvas, const fh_shape *shape) {
    watcher *self = (watcher *)canvas;
    screen_sweep_add(&self->screen, shape);
    if (shape->kind == FH_SHAPE_CAMERA) return;
    uint64_t sort = hash_add(hash_add(0, shape->kind), shape->color);
    uint64_t key = hash_add(sort, (*table_put(&self->shapes, sort, NULL))++);
    double value = shape->numbers[self->channel];
    if (!self->begun) adopt(self, SOURCE_SHAPE, key, 0, value);
    for (size_t i = 0; self->begun && i < self->followers.count; i++) {
        follower *one = &self->followers.items[i];
        if (one->source == SOURCE_SHAPE && one->id == key) follow(self, one, value);
    }
}

static double number_in(uint64_t word, source from, unsigned byte) {
    double wide;
    float narrow;
    memcpy(&wide, &word, sizeof wide);
    memcpy(&narrow, (const char *)&word + byte, sizeof narrow);
    return from == SOURCE_DOUBLE ? wide : narrow;
}

static void adopt_words(watcher *self, struct target *target) {
    state_changes changes = {0};
    target_changes(target, &changes);
    for (size_t i = 0; i < changes.count && i < MOST_WORDS; i++) {
        uint32_t word = changes.items[i].word;
        uint64_t bits = target_read_word(target, word);
        adopt(self, SOURCE_DOUBLE, word, 0, number_in(bits, SOURCE_DOUBLE, 0));
        for (unsigned byte = 0; byte < sizeof bits; byte += sizeof(float))
            adopt(self, SOURCE_FLOAT, word, byte, number_in(bits, SOURCE_FLOAT, byte));
    }
    LIST_FREE(&changes);
}

static void watch(struct target *target, double time, void *context) {
    watcher *self = context;
    fh_box player = target_observe(target)->player;
    self->time = time;
    self->player = self->channel == CHANNEL_X ? player.x : player.y;
    self->reach = player.w + player.h;
    if (!self->begun) adopt(self, SOURCE_VIEW, 0, 0, self->player);
    table_free(&self->shapes);
    if (self->draws) target_draw(target, &self->canvas);
    screen_sweep_end_frame(&self->screen, time, target_traits(target)->tick_hz);
    if (!self->begun) adopt_words(self, target);
    for (size_t i = 0; self->begun && i < self->followers.count; i++) {
        follower *one = &self->followers.items[i];
        if (one->source == SOURCE_VIEW) follow(self, one, self->player);
        if (one->source >= SOURCE_DOUBLE)
            follow(self, one,
                   number_in(target_read_word(target, (uint32_t)one->id), one->source, one->byte));
    }
    self->begun = true;
}

/* Replies with a smear, if there is one. */
static void watch_job(struct target *target, const void *context) {
    watcher self = *(const watcher *)context;
    self.run.watch_context = &self;
    lead_cache cache = {0};
    trace seen = display_run_play(target, &self.run, &cache);
    bool shapes_tell = false;
    smear found = {self.screen.swept_time, NAN, self.screen.is_scenery, ""};
    bool swept = false;
    for (size_t i = 0; i < self.followers.count && !swept; i++) {
        const follower *one = &self.followers.items[i];
        if (one->source >= SOURCE_DOUBLE && shapes_tell) break;
        if (!(fabs(one->value - self.player) <= 2 * self.reach)) continue; /* it stayed behind */
        shapes_tell |= one->source == SOURCE_SHAPE;
        if (!one->swept) continue;
        swept = true;
        found = (smear){one->swept_time, one->swept_at, false, ""};
        if (one->source >= SOURCE_DOUBLE)
            memcpy(found.name, target_variable_at(target, (uint32_t)one->id, one->byte).name,
                   sizeof found.name);
    }
    if (swept || self.screen.swept) {
        text reply = {0};
        WIRE_PUT(&reply, found);
        worker_reply(&reply);
    }
    screen_sweep_free(&self.screen);
    target_release(target, cache.state);
    LIST_FREE(&seen.samples);
    LIST_FREE(&self.followers);
    table_free(&self.shapes);
}

/* The move in the tick that led to sample `i`. */
static double move_to(const trace *run, size_t i, int channel) {
    if (!i || i >= run->samples.count) return 0;
    return channel_of(&run->samples.items[i], channel) -
           channel_of(&run->samples.items[i - 1], channel);
}

/* Whether the tick that led to sample `i` is one. */
static bool find_teleport(const trace *ticked, size_t i, teleport *out) {
    const sample *at = &ticked->samples.items[i];
    int channel = fabs(move_to(ticked, i, CHANNEL_X)) > fabs(move_to(ticked, i, CHANNEL_Y))
                      ? CHANNEL_X
                      : CHANNEL_Y;
    *out = (teleport){channel, channel_of(at - 1, channel), move_to(ticked, i, channel)};
    double beside =
        fmax(fabs(move_to(ticked, i - 1, channel)), fabs(move_to(ticked, i + 1, channel)));
    return at->view.status == FH_PLAYING && fabs(out->way) > least_ratio * beside &&
           fabs(out->way) > least_sizes * (at->view.player.w + at->view.player.h);
}

/* For free(). */
static char *smear_describe(const smear *found, const teleport *jump) {
    text what = {0};
    text_printf(&what, "%s", found->is_scenery ? "the camera is" : "the player is drawn");
    if (!isnan(found->value)) text_printf(&what, " at %.4g,", found->value);
    text_printf(&what, " between the two ends of a teleport from %s = %.4g to %.4g",
                jump->channel == CHANNEL_X ? "x" : "y", jump->from, jump->from + jump->way);
    if (*found->name) text_printf(&what, ", going by %s", found->name);
    text_printf(&what, ", at %.2f s", found->time);
    return text_take(&what);
}

/* Plays `run`, in which `jump` is due at `moment`, and adds its ticks to `*spent`. */
static bool watch_teleport(const launch *held, const game_traits *traits, display_run run,
                           const teleport *jump, double moment, smear *found, uint64_t *spent) {
    run.watch = watch;
    watcher wanted = {.canvas.add = add_shape,
                      .run = run,
                      .channel = jump->channel,
                      .way = jump->way,
                      .screen = {.axis = jump->channel, .way = jump->way, .moment = moment},
                      .draws = traits->has_draw && budget_count(1, traits->costs.draw) >
                                                       2 * MARGIN_TICKS * FRAMES_A_TICK};
    worker_report report;
    worker_run(held, watch_job, &wanted, &report);
    *spent += report.ticks;
    wire in = wire_open(&report.reply);
    bool swept = WIRE_GET(&in, *found);
    worker_report_free(&report);
    return swept;
}

static void offer(display_runner *runner, const display_run *run, const smear *found,
                  const teleport *jump, const char *name, finding *kept) {
    trace *seen = runner_play(runner, run, 1);
    for (size_t i = 0; seen && i < seen->samples.count; i++)
        if (seen->samples.items[i].time == found->time)
            finding_offer(kept, FAULT_SMEAR, smear_describe(found, jump), &seen->samples.items[i],
                          name, run);
    traces_free(seen, 1);
}

/* `ticked` is the trace of `way.script`, less its first `way.ticks`. Counts down `*left`. */
static void judge_teleports(display_runner *runner, const trace *ticked, lead_in way,
                            const char *name, size_t *left, finding *kept) {
    for (size_t i = 1; i < ticked->samples.count && *left && kept->fault < FAULT_SMEAR; i++) {
        teleport jump;
        if (!find_teleport(ticked, i, &jump)) continue;
        uint32_t tick = (uint32_t)i + way.ticks,
                 first = tick > MARGIN_TICKS ? tick - MARGIN_TICKS : 0;
        if (runner->state != RUNNER_GOING ||
            2 * (uint64_t)(tick + MARGIN_TICKS) > runner_ticks_left(runner))
            return;
        --*left;
        inputs script = {0};
        inputs_add_slice(&script, way.script, first, tick + MARGIN_TICKS);
        display_run run = {.display.hz = FRAMES_A_TICK * runner->tick_hz,
                           .script = &script,
                           .lead = {way.script, first, way.hz}};
        launch held;
        if (!runner_can_hold_all(runner, START_WARM, &held)) held = runner->level->launch;
        smear found;
        if (watch_teleport(&held, &runner->level->game->traits, run, &jump, tick / way.hz, &found,
                           &runner->result->ticks))
            offer(runner, &run, &found, &jump, name, kept);
        LIST_FREE(&script);
    }
}

char *smear_find_again(const launch *wanted, const game_traits *traits, const display_run *whole,
                       uint64_t *spent) {
    const replay_display *display = &whole->display;
    uint64_t first = (uint64_t)llround(display->until * display->was_hz);
    uint64_t end = inputs_ticks(whole->script);
    if (display->hz != FRAMES_A_TICK * traits->tick_hz || display->noise_ms != 0 || end <= first ||
        end > first + 2 * MARGIN_TICKS)
        return NULL;
    trace ticked = {0};
    worker_report report;
    display_run_batch(wanted, &(display_run){.script = whole->script}, 1, &ticked, &report);
    *spent += report.ticks;
    worker_report_free(&report);

    inputs script = {0};
    inputs_add_slice(&script, whole->script, first, end);
    display_run run = {.display.hz = display->hz,
                       .script = &script,
                       .lead = {whole->script, (uint32_t)first, display->was_hz}};
    launch held = *wanted;
    held.conditions.hold_all = traits->can_hold_all;
    char *what = NULL;
    for (size_t i = first + 1; i < ticked.samples.count && !what; i++) {
        teleport jump;
        smear found;
        if (find_teleport(&ticked, i, &jump) &&
            watch_teleport(&held, traits, run, &jump, (double)i / traits->tick_hz, &found, spent))
            what = smear_describe(&found, &jump);
    }
    LIST_FREE(&script);
    LIST_FREE(&ticked.samples);
    return what;
}

void smear_judge(display_runner *runner, const route_survey *route, const probe_list *probes,
                 findings *found) {
    bool is_slow = runner_stride(runner) > 1;
    if (is_slow && findings_best(found)) return;
    finding *kept = &found->rows[ROW_240].found;
    size_t left = is_slow ? FEW_TELEPORTS : MOST_TELEPORTS;
    if (route->framed.count)
        judge_teleports(runner, &route->ticked, (lead_in){&route->framed, route->delay, route->hz},
                        "the level's route", &left, kept);
    /* The edge of a screen that wraps need not be on the route. */
    for (size_t i = 0; i < probes->count && !is_slow; i++) {
        const probe *input = &probes->items[i];
        if (input->kind != PROBE_HOLD) continue;
        trace *seen = runner_play(runner, &(display_run){.script = &input->script}, 1);
        left = FEW_TELEPORTS;
        if (seen)
            judge_teleports(runner, seen, (lead_in){&input->script, 0, runner->tick_hz},
                            input->name, &left, kept);
        traces_free(seen, 1);
    }
}
