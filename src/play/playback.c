#include "play/playback.h"

#include <inttypes.h>
#include <math.h>

#include "play/overlay.h"
#include "report/terminal.h"

/* A longer seek is spread over several frames, so that the window stays responsive. */
enum { MOST_TICKS_A_FRAME = 20000 };

/* For this long after a run ends, jump is ignored, so that a late press skips no ending. */
static const double ENDING_SECONDS = 0.6;

/* The most game time that one frame catches up on. */
static const double CATCH_UP_SECONDS = 0.2;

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
    uint32_t depth = (uint32_t)fmax(tick_hz(self) * CATCH_UP_SECONDS, 2);
    fh_loop_init(&self->loop, &(fh_loop_options){.tick_hz = tick_hz(self), .depth = depth});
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

static void end_run(playback *self) {
    const runner *ran = &self->runner;
    bool crashed = ran->failure && worker_end_is_games_fault(ran->end);
    self->failed |= ran->failure != NULL;
    self->ended_at = self->window.now;
    self->playhead = ran->tick;
    free(self->crash_file);
    self->crash_file = NULL;
    terminal screen = terminal_open();
    if (ran->failure)
        terminal_complain(&screen, "%s: on tick %" PRIu32 ", %s", ran->wanted.level, ran->tick,
                          ran->failure);
    if (self->watching) return;
    cut_timeline(self, ran->tick);
    if (crashed || self->unsaved || ran->seen.status == FH_WON)
        self->crash_file = saver_save(&self->saver, ran, &self->timeline, crashed);
    self->unsaved = false;
}

static void follow_playhead(playback *self) {
    runner *ran = &self->runner;
    uint32_t from = ran->tick, furthest = from + MOST_TICKS_A_FRAME;
    if (self->playhead > from && is_over(self)) self->playhead = from;
    if (self->playhead == from) return;
    runner_seek(ran, &self->timeline, self->playhead < furthest ? self->playhead : furthest);
    self->stride = !self->paused && ran->tick > from ? ran->tick - from : 0;
    if (is_over(self)) end_run(self);
}

static bool start_level(playback *self, size_t level) {
    runner_stop(&self->runner);
    self->level = level;
    self->playhead = 0;
    self->runner.wanted = session_launch(self->options.session, self->options.levels.items[level]);
    resume(self);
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
    for (size_t i = 0; i < game->buttons.count; i++)
        string_list_add(&out->buttons, game->buttons.items[i]);

    bool running = !self->paused && !is_over(self);
    text title = {0};
    text_printf(&title, "%s: %s, %s", game->name, ran->wanted.level,
                overlay_state_name(out->status.state));
    if (!running) text_printf(&title, " on tick %" PRIu32, ran->tick);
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
    *out = (playback){
        .options = *options,
        .bound = bindings_choose(&options->session->game.buttons),
        .saver = {.game = &options->session->game, .path = options->record, .folder = options->out},
        .watching = options->watched != NULL};
    if (options->watched) replay_inputs(options->watched, &out->timeline);
    out->length = (uint32_t)inputs_ticks(&out->timeline);
    if (start_level(out, options->first_level)) return true;
    return FAIL(error, "%s: %s", out->runner.wanted.level, out->runner.failure);
}

void playback_close(playback *self) {
    /* A run in which the player did nothing is saved only if there is no other. */
    self->unsaved |= self->length > 0 && !self->watching && !self->saver.levels.count;
    save_run(self);
    runner_free(&self->runner);
    free(self->crash_file);
    LIST_FREE(&self->saver.levels);
    LIST_FREE(&self->events);
    LIST_FREE(&self->timeline);
}
