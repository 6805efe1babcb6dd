#include "play/playback.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "play/overlay.h"
#include "report/terminal.h"

/* A longer seek is spread over several frames, so that the window stays responsive. */
enum { MOST_TICKS_A_FRAME = 20000, MOST_TICKS_AN_OWN_FRAME = 500 };

static const double SLOWEST = 0.125, FASTEST = 8;
static const double LEAST_LOOP_HZ = 1, MOST_LOOP_HZ = 10000; /* as fh_loop_options allows */

/* For this long after a run ends, jump is ignored, so that a late press skips no ending. */
static const double ENDING_SECONDS = 0.6;

/* The most game time that one frame catches up on. */
static const double CATCH_UP_SECONDS = 0.2;

volatile sig_atomic_t playback_interrupted;

static bool is_over(const playback *self) {
    return self->runner.failure || self->runner.seen.status != FH_PLAYING;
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

/* The loop is reset, so that it does not catch up on the time that it was paused. */
static void resume(playback *self) {
    self->paused = self->waiting = self->shows_help = false;
    self->stride = 0;
    double hz = fmin(fmax(tick_hz(self) * self->speed, LEAST_LOOP_HZ), MOST_LOOP_HZ);
    uint32_t depth = (uint32_t)fmax(hz * CATCH_UP_SECONDS, 2);
    fh_loop_init(&self->loop, &(fh_loop_options){.tick_hz = hz, .depth = depth});
    self->events.count = 0;
    add_events(self, self->held, self->window.now);
}

static void cut_timeline(playback *self, uint32_t ticks) {
    inputs_truncate(&self->timeline, ticks);
    self->length = self->playhead = ticks;
}

static void write_tick(playback *self, uint32_t held) {
    if (self->playhead == REPLAY_MOST_TICKS) return;
    self->unsaved |= held != 0 || self->playhead < self->length;
    if (self->playhead < self->length) cut_timeline(self, self->playhead);
    inputs_add(&self->timeline, held, 1);
    self->playhead = ++self->length;
}

static void save_run(playback *self) {
    if (self->unsaved) saver_save(&self->saver, &self->runner, &self->timeline, false);
    self->unsaved = false;
}

static void say_failure(const runner *ran) {
    terminal screen = terminal_open();
    const char *line = ran->failure;
    terminal_complain(&screen, "%s: on tick %" PRIu32 ", %.*s", ran->wanted.level, ran->tick,
                      (int)strcspn(line, "\n"), line);
    while ((line = strchr(line, '\n')) && *++line)
        terminal_complain_more("%.*s", (int)strcspn(line, "\n"), line);
}

static void end_run(playback *self) {
    const runner *ran = &self->runner;
    if (playback_interrupted && ran->failure && ran->end == WORKER_FAULT) return;
    bool crashed = ran->failure && worker_end_is_games_fault(ran->end);
    self->failed |= ran->failure != NULL;
    self->ended_at = self->window.now;
    self->playhead = ran->tick;
    free(self->crash_file);
    self->crash_file = NULL;
    if (ran->failure) say_failure(ran);
    if (self->watching) {
        saver_save_watched(&self->saver, ran, &self->timeline);
        return;
    }
    cut_timeline(self, ran->tick);
    if (crashed || self->unsaved || ran->seen.status == FH_WON)
        self->crash_file = saver_save(&self->saver, ran, &self->timeline, crashed);
    self->unsaved = false;
}

void playback_stop(playback *self) {
    end_run(self);
}

/* A window has real threads and a real screen, so a replay that matches headless may not match in
 * it. This stops at the end of each of the replay's steps, up to `tick`, to see. */
static void compare_up_to(playback *self, uint32_t tick) {
    const replay *watched = self->options.watched;
    runner *ran = &self->runner;
    while (!self->parted && self->matched_steps < watched->steps.count) {
        const replay_step *step = &watched->steps.items[self->matched_steps];
        uint32_t end = self->matched_ticks + step->ticks;
        if (!runner_seek(ran, &self->timeline, end < tick ? end : tick)) return;
        if (ran->tick < end && !is_over(self)) return;
        bool is_last = self->matched_steps + 1 == watched->steps.count;
        self->parted = ran->tick < end || !runner_is_at(ran, step) ||
                       (is_last && replay_end_of(ran->seen.status) != watched->end);
        if (self->parted) {
            terminal screen = terminal_open();
            terminal_complain(&screen,
                              "in the window, this replay stops matching by tick %" PRIu32
                              " (line %d), although it matches with no window",
                              ran->tick, step->line);
            terminal_complain_more("the game's rules may depend on the window, its focus, the "
                                   "mouse, sound or a thread");
            return;
        }
        self->matched_steps++;
        self->matched_ticks = end;
    }
}

static void follow_playhead(playback *self) {
    runner *ran = &self->runner;
    if (self->playhead > ran->tick && is_over(self)) self->playhead = ran->tick;
    if (self->playhead == ran->tick) return;
    if (ran->own_window && self->playhead < ran->tick) runner_stop(ran);
    uint32_t from = ran->tick;
    uint32_t furthest = from + (ran->own_window ? MOST_TICKS_AN_OWN_FRAME : MOST_TICKS_A_FRAME);
    uint32_t to = self->playhead < furthest ? self->playhead : furthest;
    bool compares = ran->own_window && self->watching && !self->options.notice;
    if (compares) compare_up_to(self, to);
    if (!compares || !ran->failure) runner_seek(ran, &self->timeline, to);
    self->stride = !self->paused && ran->tick > from ? ran->tick - from : 0;
    if (is_over(self)) end_run(self);
}

static bool start_level(playback *self, size_t level) {
    runner_stop(&self->runner);
    self->level = level;
    self->playhead = 0;
    self->runner.wanted = session_launch(self->options.session, self->options.levels.items[level]);
    if (self->watching) self->runner.wanted.respawns = self->options.watched->respawns;
    resume(self);
    /* A new window takes a moment to open, so the player says when to begin. */
    self->paused = self->waiting = self->runner.own_window && !self->watching;
    if (self->waiting) write_tick(self, 0); /* an engine has drawn nothing before its first */
    return runner_seek(&self->runner, &self->timeline, 0);
}

/* The game is loaded anew, so a level that has been edited is seen. */
static void enter_level(playback *self, size_t level, bool watching) {
    if (!watching) {
        save_run(self);
        cut_timeline(self, 0);
    }
    self->watching = watching;
    if (!start_level(self, level)) end_run(self);
}

static void seek(playback *self, double tick) {
    self->paused = true;
    self->waiting = false;
    self->playhead = (uint32_t)fmin(fmax(round(tick), 0), self->length);
}

/* Handles the controls that move the playhead, which repeat when held. False for any other. */
static bool handle_seek(playback *self, int which) {
    /* The game's own controls seek only while the game has no use for them. */
    int arrow = self->watching ? which : CONTROL_NONE;
    int shoulder = self->watching || (self->paused && !self->waiting) ? which : CONTROL_NONE;
    double second = fmax(tick_hz(self), 1);
    if (which == ',' || arrow == KEY_LEFT || arrow == PAD_LEFT) {
        seek(self, self->playhead - 1.0);
    } else if (which == '.' || arrow == KEY_RIGHT || arrow == PAD_RIGHT) {
        bool at_end = self->playhead == self->length;
        seek(self, self->playhead + 1.0);
        if (at_end && !self->watching && !is_over(self)) write_tick(self, self->held);
    } else if (which == '[' || arrow == KEY_DOWN || shoulder == PAD_LB) {
        seek(self, self->playhead - second);
    } else if (which == ']' || arrow == KEY_UP || shoulder == PAD_RB) {
        seek(self, self->playhead + second);
    } else if (which == KEY_HOME || which == KEY_END) {
        seek(self, which == KEY_HOME ? 0 : self->length);
    } else {
        return false;
    }
    return true;
}

static void handle_press(playback *self, int which) {
    size_t levels = self->options.levels.count;
    bool jumps = self->bound.presses[which] & self->bound.main_action && !self->runner.failure &&
                 self->window.now - self->ended_at > ENDING_SECONDS;
    if (!self->watching && is_over(self) && (which == KEY_ENTER || which == PAD_START || jumps)) {
        enter_level(self, (self->level + (self->runner.seen.status == FH_WON)) % levels, false);
    } else if (which == KEY_ESCAPE && !self->shows_help) {
        self->quit = true;
    } else if (which == KEY_TAB || which == KEY_ESCAPE) {
        self->shows_help = !self->shows_help;
        self->paused = true;
    } else if (which == 'p' || which == PAD_START || (self->watching && which == ' ')) {
        if (self->watching && (self->playhead == self->length || is_over(self)))
            enter_level(self, self->level, self->watching);
        else if (self->paused)
            resume(self);
        else
            self->paused = true;
    } else if (self->watching && (which == 't' || which == KEY_ENTER || which == PAD_A)) {
        self->watching = false;
        self->paused = self->waiting = self->unsaved = true;
        cut_timeline(self, self->runner.tick);
    } else if (which == 'r' || which == PAD_BACK) {
        enter_level(self, self->level, self->watching);
    } else if (which == KEY_PAGE_DOWN || which == KEY_PAGE_UP) {
        enter_level(self, (self->level + (which == KEY_PAGE_UP ? levels - 1 : 1)) % levels, false);
    } else if (which == '-' || which == '=' || which == '+') {
        self->speed = fmin(fmax(self->speed * (which == '-' ? 0.5 : 2), SLOWEST), FASTEST);
        if (!self->paused) resume(self);
    } else if (which == MOUSE_BUTTON) {
        self->dragging = overlay_is_on_slider(&self->window);
        if (self->dragging) seek(self, overlay_slider_fraction(&self->window) * self->length);
    } else if (self->waiting && self->bound.presses[which]) {
        resume(self);
    }
}

static void handle_event(playback *self, control_event event) {
    uint32_t before = self->held;
    self->down[event.which] = event.action != CONTROL_UP;
    self->held = 0;
    for (int which = 0; which < CONTROL_COUNT; which++)
        if (self->down[which]) self->held |= self->bound.presses[which];
    add_events(self, before ^ self->held, event.time);
    if (event.action == CONTROL_UP) return;
    if (!handle_seek(self, (int)event.which) && event.action == CONTROL_DOWN)
        handle_press(self, (int)event.which);
    follow_playhead(self);
}

static int on_tick(void *context, fh_tick *tick) {
    playback *self = context;
    if (!self->watching) {
        write_tick(self, tick->held);
    } else if (self->playhead < self->length) {
        self->playhead++;
    }
    return 0;
}

void playback_frame(playback *self, const window_input *input) {
    self->window = input->state;
    self->quit |= input->state.closed;
    for (size_t i = 0; i < input->events.count && !self->quit; i++)
        handle_event(self, input->events.items[i]);
    if (self->quit) return;
    self->dragging &= self->down[MOUSE_BUTTON];
    if (self->dragging) seek(self, overlay_slider_fraction(&self->window) * self->length);
    if (!self->paused && !is_over(self)) {
        fh_frame frame = {self->window.now, self->events.items, self->events.count};
        fh_loop_frame(&self->loop, &frame, on_tick, self);
    }
    self->events.count = 0;
    follow_playhead(self);
    if (self->watching && self->runner.tick == self->length) self->paused = true;
}

static play_state state_of(const playback *self) {
    if (self->runner.failure) return PLAY_STOPPED;
    if (is_over(self)) return self->runner.seen.status == FH_WON ? PLAY_WON : PLAY_DEAD;
    if (self->paused) return self->waiting ? PLAY_WAITING : PLAY_PAUSED;
    return self->watching ? PLAY_WATCHING : PLAY_PLAYING;
}

static char *message_for(const playback *self, const play_status *status) {
    double seconds = status->tick / status->tick_hz;
    switch (status->state) {
    case PLAY_STOPPED:
        return string_format("On tick %" PRIu32 ", %s%s%s", status->tick, self->runner.failure,
                             self->crash_file ? "\nThe run is in " : "",
                             self->crash_file ? self->crash_file : "");
    case PLAY_WON:
        return string_format("%s finished in %.2f s",
                             status->on_last_level && self->level ? "Last level" : "Level",
                             seconds);
    case PLAY_DEAD:
        return string_format("Dead after %.2f s", seconds);
    case PLAY_WAITING:
        return string_copy("Your turn: press a button to play on");
    default:
        return string_copy(self->watching && self->options.notice ? self->options.notice : "");
    }
}

void playback_show(const playback *self, scene *out) {
    const game_info *game = &self->options.session->game;
    const runner *ran = &self->runner;
    scene_free(out);
    out->y_up = game->traits.y_up;
    out->status = (play_status){.state = state_of(self),
                                .watching = self->watching,
                                .recording = self->options.record != NULL,
                                .shows_help = self->shows_help,
                                .on_last_level = self->level + 1 == self->options.levels.count,
                                .tick = ran->tick,
                                .length = self->length,
                                .held = self->watching ? ran->held : self->held,
                                .tick_hz = tick_hz(self),
                                .bound = self->bound};
    out->message = message_for(self, &out->status);
    string_list_append(&out->buttons, &game->buttons);

    bool running = !self->paused && !is_over(self);
    text title = {0};
    text_printf(&title, "%s: %s, %s", game->name, ran->wanted.level,
                overlay_state_name(out->status.state));
    if (!running) text_printf(&title, " on tick %" PRIu32, ran->tick);
    if (self->speed != 1) text_printf(&title, ", at %g times its speed", self->speed);
    out->title = string_printable(title.items);
    LIST_FREE(&title);

    if (running && self->stride) {
        double alpha = (self->stride - 1 + fh_loop_alpha(&self->loop)) / self->stride;
        picture_blend(&ran->previous, &ran->drawn, alpha, &out->game);
    } else {
        picture_copy(&out->game, &ran->drawn);
    }
}

bool playback_open(const play_options *options, playback *out, struct error *error) {
    const game_info *game = &options->session->game;
    *out = (playback){.options = *options,
                      .bound =
                          (options->own_window ? bindings_direct : bindings_choose)(&game->buttons),
                      .runner = {.own_window = options->own_window},
                      .saver = {.game = game,
                                .path = options->record,
                                .folder = options->out,
                                .keeps_routes = options->save},
                      .speed = 1,
                      .watching = options->watched != NULL};
    if (options->watched) replay_inputs(options->watched, &out->timeline);
    out->length = (uint32_t)inputs_ticks(&out->timeline);
    if (start_level(out, options->first_level)) return true;
    return FAIL(error, "%s: %s", out->runner.wanted.level, out->runner.failure);
}

void playback_close(playback *self) {
    /* A run in which the player did nothing is saved only if there is no other. */
    bool none_yet = self->saver.path && !self->saver.levels.count;
    self->unsaved |= self->length > 0 && !self->watching && none_yet;
    save_run(self);
    runner_free(&self->runner);
    free(self->crash_file);
    LIST_FREE(&self->saver.levels);
    LIST_FREE(&self->events);
    LIST_FREE(&self->timeline);
}
