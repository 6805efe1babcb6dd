#include "play/own_window.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/clock.h"
#include "report/terminal.h"

/* The shortest frame, for a window that does not wait for its display. */
static const double RUNNING_FRAME_SECONDS = 1.0 / 120, STILL_FRAME_SECONDS = 1.0 / 30;

/* A key that is still down as a new window opens repeats within this time. */
static const double REPEAT_SECONDS = 0.5;

/* As engines name them. F5 and F6 are for a game whose own buttons take R and P. */
static const struct {
    const char *name;
    int which;
} named_controls[] = {
    {"space", ' '},     {"enter", KEY_ENTER}, {"return", KEY_ENTER},    {"escape", KEY_ESCAPE},
    {"left", KEY_LEFT}, {"right", KEY_RIGHT}, {"up", KEY_UP},           {"down", KEY_DOWN},
    {"home", KEY_HOME}, {"end", KEY_END},     {"pageup", KEY_PAGE_UP},  {"pagedown", KEY_PAGE_DOWN},
    {"f5", 'r'},        {"f6", 'p'},          {"pad start", PAD_START}, {"pad back", PAD_BACK},
};

static int control_named(const char *name) {
    if (isgraph((unsigned char)name[0]) && !name[1]) return tolower(name[0]);
    for (size_t i = 0; i < COUNT_OF(named_controls); i++)
        if (strcasecmp(name, named_controls[i].name) == 0) return named_controls[i].which;
    return CONTROL_NONE;
}

/* A control that is down. One that went down in an earlier window may never come up in this one, so
 * it holds no button, and is forgotten unless it is heard from. */
typedef struct held_control {
    window_control last;
    double forget_at; /* or 0 */
} held_control;

typedef LIST(held_control) held_controls;

static uint32_t buttons_of(const held_controls *down) {
    uint32_t held = 0;
    for (size_t i = 0; i < down->count; i++) held |= down->items[i].last.buttons;
    return held;
}

static void add_button_events(uint32_t before, uint32_t held, window_input *out) {
    for (unsigned button = 0; button < PROJECT_MOST_BUTTONS; button++) {
        control_action action = held >> button & 1 ? CONTROL_DOWN : CONTROL_UP;
        if ((held ^ before) >> button & 1)
            LIST_PUSH(&out->events, (control_event){out->state.now, GAME_BUTTON + button, action});
    }
}

static void leave_window(held_controls *down, window_input *out) {
    add_button_events(buttons_of(down), 0, out);
    for (size_t i = 0; i < down->count; i++) {
        down->items[i].last.buttons = 0;
        down->items[i].forget_at = out->state.now + REPEAT_SECONDS;
    }
}

/* Adds the events that one control makes. */
static void translate(const playback *played, const window_control *moved, held_controls *down,
                      window_input *out) {
    double now = out->state.now;
    uint32_t before = buttons_of(down);
    bool releases_all = strcmp(moved->name, WINDOW_UNFOCUSED) == 0, repeats = moved->repeats;
    out->state.closed |= strcmp(moved->name, WINDOW_CLOSED) == 0;
    for (size_t i = down->count; i-- > 0;) {
        const held_control *other = &down->items[i];
        bool is_forgotten = other->forget_at != 0 && now > other->forget_at;
        bool is_same = strcmp(other->last.name, moved->name) == 0;
        repeats |= is_same && !is_forgotten;
        if (releases_all || is_forgotten || is_same) down->items[i] = down->items[--down->count];
    }
    if (moved->down) LIST_PUSH(down, (held_control){.last = *moved});

    /* A key that is one of the game's buttons is ours only while the game has no use for it. */
    int which = control_named(moved->name);
    bool is_games = moved->buttons && !played->watching &&
                    (played->runner.seen.status == FH_PLAYING || repeats);
    bool may_repeat = which == '.' || which == KEY_RIGHT; /* going back opens a new window */
    if (which && moved->down && !is_games && (!repeats || may_repeat)) {
        LIST_PUSH(&out->events, (control_event){now, which, CONTROL_DOWN});
        LIST_PUSH(&out->events, (control_event){now, which, CONTROL_UP});
    }
    add_button_events(before, buttons_of(down), out);
}

static void say_keys(const playback *played) {
    terminal screen = terminal_open();
    const string_list *buttons = &played->options.session->game.buttons;
    bool in_browser = played->options.in_browser;
    text names = {0};
    for (size_t i = 0; i < buttons->count; i++)
        text_printf(&names, "%s%s", i ? ", " : "", buttons->items[i]);
    if (played->watching) {
        terminal_say(&screen, "Your keys do not reach the game until you take over, with T.");
    } else if (names.count) {
        terminal_say(&screen, "Play with the game's own keys%s for: %s.",
                     in_browser ? "" : " or pad", names.items);
    }
    terminal_say(&screen,
                 "  P or F6  pause      . ]  a tick, a second forward    - =  slower, faster");
    terminal_say(&screen, "  R or F5  restart    , [  back, %s       Esc  quit",
                 in_browser ? "in a fresh page" : "in a new window");
    LIST_FREE(&names);
}

/* The keys that lead on from a state in which the game stands still, or NULL. */
static const char *way_on(const play_status *status) {
    if (status->state == PLAY_WAITING) return "press a button to play";
    if (status->state < PLAY_WON) return NULL;
    if (status->watching) return "R: watch again, [: back a second";
    if (status->state == PLAY_DEAD) return "Enter: try again, [: back a second";
    return status->on_last_level ? "Enter: start over" : "Enter: next level, R: play again";
}

bool own_window_has_display(void) {
    const char *x11 = getenv("DISPLAY"), *wayland = getenv("WAYLAND_DISPLAY");
    return (x11 && *x11) || (wayland && *wayland);
}

void own_window_run(playback *played) {
    runner *ran = &played->runner;
    terminal screen = terminal_open();
    scene shown = {0};
    window_controls done = {0};
    held_controls down = {0};
    window_input input = {0};
    pid_t window = ran->supervisor;
    uint32_t shown_tick = 0;
    say_keys(played);
    while (!played->quit && !playback_interrupted && !ran->failure) {
        double began = clock_seconds();
        play_state before = shown.status.state;
        playback_show(played, &shown);
        const play_status *status = &shown.status;
        if (status->state != before && status->state >= PLAY_WON)
            terminal_say(&screen, "%s: %s", ran->wanted.level, shown.message);
        fflush(stdout);

        const char *hint = way_on(status);
        char *title = hint ? string_format("%s (%s)", shown.title, hint) : string_copy(shown.title);
        double seconds = ran->tick > shown_tick ? (ran->tick - shown_tick) / status->tick_hz : 0;
        bool open = runner_show(ran, seconds, title, &done);
        free(title);
        shown_tick = ran->tick;
        if (!open) {
            playback_stop(played);
            break;
        }

        input.state.now = clock_seconds();
        input.events.count = 0;
        if (window != ran->supervisor) leave_window(&down, &input);
        window = ran->supervisor;
        for (size_t i = 0; i < done.count; i++) translate(played, &done.items[i], &down, &input);
        playback_frame(played, &input);

        double frame = status->state < PLAY_PAUSED ? RUNNING_FRAME_SECONDS : STILL_FRAME_SECONDS;
        double spare = began + frame - clock_seconds();
        if (spare > 0) usleep((useconds_t)(spare * 1e6));
    }
    LIST_FREE(&input.events);
    LIST_FREE(&down);
    LIST_FREE(&done);
    scene_free(&shown);
}
