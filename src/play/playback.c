#include "play/playback.h"

#include <inttypes.h>
#include <math.h>

#include "play/blend.h"
#include "play/overlay.h"
#include "report/terminal.h"

/* A longer way is gone over several frames, so that the window stays alive. */
enum { MOST_TICKS_A_FRAME = 20000 };

/* A jump that was meant for the run must not dismiss its ending. */
static const double ENDING_SECONDS = 0.6;

bool playback_is_over(const playback *self) {
    return self->runner.trouble || self->runner.at.status != FH_PLAYING;
}

static double tick_hz(const playback *self) {
    return self->options.session->game.traits.tick_hz;
}

static void add_events(playback *self, uint32_t changed, double time) {
    for (uint32_t button = 0; button < PROJECT_MOST_BUTTONS; button++) {
        bool down = self->held >> button & 1;
        if (changed >> button & 1) LIST_PUSH(&self->events, (fh_event){time, button, down, down});
    }
}

/* The loop begins anew, so that it owes nothing for the time that it stood still. */
static void resume(playback *self) {
    self->paused = self->waiting = self->helping = false;
    self->stride = 0;
    fh_loop_init(&self->loop, &(fh_loop_options){.tick_hz = tick_hz(self),
                                                 .depth = (uint32_t)fmax(tick_hz(self) / 5, 2)});
    self->events.count = 0;
    add_events(self, self->held, self->window.now);
}

static void cut_tape(playback *self, uint32_t ticks) {
    inputs_truncate(&self->tape, ticks);
    self->length = self->goal = ticks;
}

static void write_tick(playback *self, uint32_t held) {
    if (self->goal == REPLAY_MOST_TICKS) return;
    self->written |= held != 0 || self->goal < self->length;
    if (self->goal < self->length) cut_tape(self, self->goal);
    inputs_add(&self->tape, held, 1);
    self->goal = ++self->length;
}

/* A run in which the player did nothing is kept only if there is no other. */
static void keep_run(playback *self, bool last) {
    bool only = last && !self->watching && !self->takes.kept.count;
    if (self->written || only) takes_keep(&self->takes, &self->runner, &self->tape);
    self->written = false;
}

static void report_trouble(playback *self) {
    const runner *ran = &self->runner;
    terminal screen = terminal_open();
    terminal_complain(&screen, "%s: on tick %" PRIu32 ", %s", ran->wanted.level, ran->at.tick,
                      ran->trouble);
    self->crashed = true;
    free(self->crash_file);
    self->crash_file = NULL;
    if (self->watching || (ran->end != WORKER_CRASHED && ran->end != WORKER_HUNG)) return;
    self->crash_file = takes_keep_crash(&self->takes, ran, &self->tape);
    self->written = false;
}

static void end_run(playback *self) {
    self->ended_at = self->window.now;
    self->goal = self->runner.at.tick;
    if (!self->watching) cut_tape(self, self->goal);
    if (!self->watching && self->runner.at.status == FH_WON) self->written = true;
    /* A worker that is stopped from outside, as by Ctrl+C, is no fault of the game's. */
    if (self->runner.trouble && self->runner.end != WORKER_FAULT) report_trouble(self);
    keep_run(self, false);
}

static void reach_goal(playback *self) {
    runner *ran = &self->runner;
    uint32_t from = ran->at.tick;
    if (self->goal > from && playback_is_over(self)) self->goal = from;
    if (self->goal == from) return;
    picture before = {0};
    picture_copy(&before, &ran->drawn);
    runner_go(ran, &self->tape,
              self->goal > from + MOST_TICKS_A_FRAME ? from + MOST_TICKS_A_FRAME : self->goal);
    self->stride = !self->paused && ran->at.tick > from ? ran->at.tick - from : 0;
    if (self->stride) blend_pair(&before, &ran->drawn, &self->origins);
    picture_free(&before);
    if (playback_is_over(self)) end_run(self);
}

static bool start_level(playback *self, size_t level) {
    runner_stop(&self->runner);
    self->level = level;
    self->goal = 0;
    self->runner.wanted = session_launch(self->options.session, self->options.levels.items[level]);
    resume(self);
    return runner_go(&self->runner, &self->tape, 0);
}

/* The game is loaded anew, so a level that has been edited is seen. */
static void play_level(playback *self, size_t level) {
    keep_run(self, false);
    cut_tape(self, 0);
    self->watching = false;
    if (!start_level(self, level)) end_run(self);
}

static void seek(playback *self, double tick) {
    self->paused = true;
    self->waiting = false;
    self->goal = (uint32_t)fmin(fmax(round(tick), 0), self->length);
}

static void step_forward(playback *self) {
    bool at_end = self->goal == self->length;
    seek(self, self->goal + 1.0);
    if (at_end && !self->watching && !playback_is_over(self)) write_tick(self, self->held);
}

static void restart(playback *self) {
    if (!self->watching) {
        play_level(self, self->level);
    } else if (!start_level(self, self->level)) {
        end_run(self);
    }
}

static void toggle_pause(playback *self) {
    if (self->watching && (self->goal == self->length || playback_is_over(self))) {
        restart(self);
    } else if (self->paused) {
        resume(self);
    } else {
        self->paused = true;
    }
}

static void take_over(playback *self) {
    if (!self->watching) return;
    self->watching = false;
    self->paused = self->waiting = self->written = true;
    cut_tape(self, self->runner.at.tick);
}

static void move_on(playback *self) {
    bool won = self->runner.at.status == FH_WON;
    play_level(self, (self->level + won) % self->options.levels.count);
}

/* The keys that move along the tape, which repeat when held. */
static bool wind(playback *self, int which) {
    bool free_keys = self->watching, free_pad = self->watching || (self->paused && !self->waiting);
    double second = fmax(tick_hz(self), 1);
    if (which == ',' || (free_keys && (which == KEY_LEFT || which == PAD_LEFT))) {
        seek(self, self->goal - 1.0);
    } else if (which == '.' || (free_keys && (which == KEY_RIGHT || which == PAD_RIGHT))) {
        step_forward(self);
    } else if (which == '[' || (free_keys && which == KEY_DOWN) || (free_pad && which == PAD_LB)) {
        seek(self, self->goal - second);
    } else if (which == ']' || (free_keys && which == KEY_UP) || (free_pad && which == PAD_RB)) {
        seek(self, self->goal + second);
    } else if (which == KEY_HOME || which == KEY_END) {
        seek(self, which == KEY_HOME ? 0 : self->length);
    } else {
        return false;
    }
    return true;
}

static bool asks_to_move_on(const playback *self, int which) {
    if (self->watching || !playback_is_over(self)) return false;
    bool acts = self->bound.presses[which] & self->bound.main_action;
    return which == KEY_ENTER || which == PAD_START ||
           (acts && !self->runner.trouble && self->window.now - self->ended_at > ENDING_SECONDS);
}

static void obey(playback *self, int which) {
    size_t levels = self->options.levels.count;
    if (asks_to_move_on(self, which)) {
        move_on(self);
    } else if (which == KEY_ESCAPE && !self->helping) {
        self->quit = true;
    } else if (which == KEY_TAB || which == KEY_ESCAPE) {
        self->helping = !self->helping;
        self->paused = true;
    } else if (which == 'p' || which == PAD_START || (self->watching && which == ' ')) {
        toggle_pause(self);
    } else if (which == 't' || (self->watching && (which == KEY_ENTER || which == PAD_A))) {
        take_over(self);
    } else if (which == 'r' || which == PAD_BACK) {
        restart(self);
    } else if (which == KEY_PAGE_DOWN || which == KEY_PAGE_UP) {
        play_level(self, (self->level + (which == KEY_PAGE_UP ? levels - 1 : 1)) % levels);
    } else if (which == MOUSE_BUTTON) {
        self->dragging = overlay_is_on_track(&self->window);
        if (self->dragging) seek(self, overlay_track_share(&self->window) * self->length);
    } else if (self->waiting && self->bound.presses[which]) {
        resume(self);
    }
}

static void take_gesture(playback *self, gesture made) {
    uint32_t before = self->held;
    self->down[made.which] = made.kind != GESTURE_UP;
    self->held = 0;
    for (int which = 0; which < CONTROL_COUNT; which++)
        if (self->down[which]) self->held |= self->bound.presses[which];
    add_events(self, before ^ self->held, made.time);
    if (made.kind == GESTURE_UP) return;
    if (!wind(self, (int)made.which) && made.kind == GESTURE_DOWN) obey(self, (int)made.which);
    reach_goal(self);
}

static int on_tick(void *context, fh_tick *tick) {
    playback *self = context;
    if (!self->watching) {
        write_tick(self, tick->held);
    } else if (self->goal < self->length) {
        self->goal++;
    }
    return 0;
}

void playback_frame(playback *self, const window_news *news) {
    self->window = news->state;
    self->quit |= news->state.closed;
    for (size_t i = 0; i < news->gestures.count && !self->quit; i++)
        take_gesture(self, news->gestures.items[i]);
    if (self->quit) return;
    self->dragging &= self->down[MOUSE_BUTTON];
    if (self->dragging) seek(self, overlay_track_share(&self->window) * self->length);
    if (!self->paused && !playback_is_over(self)) {
        fh_frame frame = {self->window.now, self->events.items, self->events.count};
        fh_loop_frame(&self->loop, &frame, on_tick, self);
    }
    self->events.count = 0;
    reach_goal(self);
    if (self->watching && self->runner.at.tick == self->length) self->paused = true;
}

void playback_show(const playback *self, scene *out) {
    if (self->stride && !self->paused && !playback_is_over(self)) {
        double share = (self->stride - 1 + fh_loop_alpha(&self->loop)) / self->stride;
        blend_at(&self->origins, &self->runner.drawn, share, &out->game);
    } else {
        picture_copy(&out->game, &self->runner.drawn);
    }
    out->y_up = self->options.session->game.traits.y_up;
    free(out->title);
    out->title = overlay_title(self);
    overlay_draw(self, picture_begin(&out->overlay));
}

bool playback_open(const play_options *options, playback *out, struct error *error) {
    *out = (playback){
        .options = *options,
        .bound = bindings_choose(&options->session->game.buttons),
        .takes = {.session = options->session, .path = options->record, .folder = options->out},
        .watching = options->watched != NULL};
    if (options->watched) replay_inputs(options->watched, &out->tape);
    out->length = (uint32_t)inputs_ticks(&out->tape);
    if (start_level(out, options->first_level)) return true;
    return FAIL(error, "%s: %s", out->runner.wanted.level, out->runner.trouble);
}

void playback_close(playback *self) {
    keep_run(self, self->length > 0);
    runner_free(&self->runner);
    picture_free(&self->origins);
    free(self->crash_file);
    LIST_FREE(&self->takes.kept);
    LIST_FREE(&self->events);
    LIST_FREE(&self->tape);
}
