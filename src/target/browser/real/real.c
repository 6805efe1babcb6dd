#include "target/browser/real/real.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "base/channel.h"
#include "target/browser/real/site.h"

/* Generous, since WebGL may be drawn in software on a busy machine. */
enum { LOAD_SECONDS = 120, TICK_SECONDS = 30, LOOKS_A_SECOND = 10 };

/* For `play` it is opened before any worker, so that one tab can go from each to the next. */
static site served;

static struct {
    driver driver;
    driver *sandbox;
    game_status *status;
    int channel;
    pid_t chromium;     /* 0: the browser is the user's */
    const char *folder; /* Chromium's */
    text answer;
    fh_view view;
    bool closed;
} real;

bool real_can_confirm(struct error *error) {
    char *server = site_find_server(error), *chromium = server ? site_find_chromium(error) : NULL;
    bool found = chromium != NULL;
    free(server);
    free(chromium);
    return found;
}

bool real_can_browse(void) {
    struct error ignored;
    char *server = site_find_server(&ignored);
    bool found = server != NULL;
    free(server);
    return found && site_has_opener();
}

char *real_browse(struct error *error) {
    if (!site_open(&served, error)) return NULL;
    site_open_in_browser(&served);
    return string_copy(served.address);
}

void real_begin(const target_options *options) {
    struct error error;
    if (options->confirm && !site_open(&served, &error)) stop_refused("%s", error.message);
    real.channel = site_start_server(&served, options->project->folder);
    real.folder = options->confirm;
    if (options->confirm) real.chromium = site_start_chromium(&served, options->confirm);
}

/* What follows `word` in the answer, or NULL if the answer is of another sort. */
static const char *after(const char *word) {
    size_t length = strlen(word);
    bool matches = real.answer.count >= length && memcmp(real.answer.items, word, length) == 0;
    return matches ? real.answer.items + length : NULL;
}

/* Looks are counted, and not the clock, because the pool may pause this process. */
static bool answers_within(int seconds) {
    for (int look = 0; !seconds || look < seconds * LOOKS_A_SECOND; look++) {
        if (poll(&(struct pollfd){real.channel, POLLIN, 0}, 1, 1000 / LOOKS_A_SECOND) > 0)
            return true;
        if (real.chromium && waitpid(real.chromium, NULL, WNOHANG) == real.chromium) {
            char *said = site_chromium_said(real.folder);
            stop_refused("the browser ended%s%.300s", *said ? ", and printed: " : "", said);
        }
    }
    return false;
}

/* `call` is what the page is doing. With 0 `seconds`, there is no limit. */
static void receive(game_call call, int seconds) {
    if (!answers_within(seconds)) {
        if (real.chromium) stop_refused("the page did not answer within %d s", seconds);
        real.status->call = call;
        stop_threw("spent more than %d s", seconds);
    }
    if (!channel_receive(real.channel, &real.answer)) stop_refused("foothold-serve has ended");
    real.closed = after("closed") != NULL;
    if (real.closed && real.chromium) stop_refused("the game left its page");
    if (after("refused ")) stop_refused("%s", after("refused "));
    if (after("threw ")) {
        real.status->call = call;
        stop_threw("threw %s", after("threw "));
    }
}

/* False once the user has closed the page. Releases `command`. */
static bool ask(text *command, game_call call, int seconds) {
    if (!real.closed) {
        channel_send(real.channel, command);
        receive(call, seconds);
    }
    LIST_FREE(command);
    return !real.closed;
}

static const fh_view *ask_for_view(text *command, game_call call) {
    if (!ask(command, call, TICK_SECONDS)) return &real.view;
    char *next = (char *)after("view ");
    if (!next) stop_refused("the page answered out of turn");
    double numbers[7];
    for (size_t i = 0; i < COUNT_OF(numbers); i++) numbers[i] = strtod(next, &next);
    real.view = (fh_view){.status = numbers[0] == FH_WON    ? FH_WON
                                    : numbers[0] == FH_DEAD ? FH_DEAD
                                                            : FH_PLAYING,
                          .player = {numbers[1], numbers[2], numbers[3], numbers[4]},
                          .room = (uint32_t)numbers[5],
                          .grounded = numbers[6] != 0};
    return &real.view;
}

static const fh_view *step(driver *unused, uint32_t held) {
    (void)unused;
    text command = {0};
    text_printf(&command, "tick %" PRIu32, held);
    return ask_for_view(&command, CALL_TICK);
}

static const fh_view *observe(driver *unused) {
    (void)unused;
    return &real.view;
}

static void show(driver *unused, double seconds, const char *title, window_controls *out) {
    (void)unused, (void)seconds;
    text command = {0};
    text_printf(&command, "show %s", title);
    /* A browser may put a hidden tab to sleep. */
    if (!ask(&command, CALL_DRAW, 0)) LIST_PUSH(out, (window_control){.name = WINDOW_CLOSED});
    for (char *next = (char *)after("controls"); next && *next == '\n';) {
        window_control moved = {0};
        moved.down = strtoul(next, &next, 10);
        moved.repeats = strtoul(next, &next, 10);
        moved.buttons = (uint32_t)strtoul(next, &next, 10);
        next += *next == ' ';
        int length = (int)strcspn(next, "\n");
        snprintf(moved.name, sizeof moved.name, "%.*s", length, next);
        LIST_PUSH(out, moved);
        next += length;
    }
}

static void describe(driver *unused, game_info *out) {
    (void)unused;
    real.sandbox->describe(real.sandbox, out);
}

static saved_state save_nothing(driver *unused) {
    (void)unused;
    static const uint64_t none;
    return (saved_state){.words = {&none, 0}};
}

driver *real_open(driver *sandbox, const string_list *files, game_status *status) {
    real.sandbox = sandbox;
    real.status = status;
    real.driver = (driver){.traits = sandbox->traits,
                           .describe = describe,
                           .step = step,
                           .observe = observe,
                           .show = show,
                           .save = save_nothing};
    text message = {0};
    for (size_t i = 0; i < files->count; i++) wire_put_string(&message, files->items[i]);
    channel_send(real.channel, &message);
    receive(CALL_START, real.chromium ? LOAD_SECONDS : 0);
    text_printf(&message, "observe%s", real.chromium ? " unseen" : "");
    ask_for_view(&message, CALL_OBSERVE);
    return &real.driver;
}
