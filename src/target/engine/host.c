#include "target/engine/host.h"

#include <inttypes.h>
#include <link.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "agent/whole.h"
#include "target/engine/told.h"
#include "target/engine/window.h"
#include "target/local/local.h"
#include "target/remote/remote.h"

enum { MOST_START_SECONDS = 120 /* of the game's time */, MOST_QUEUED = 64 };

/* In every snapshot. */
typedef struct host_state {
    fh_view view;
    char broken[512];
    bool is_broken; /* for the next view */

    /* For frames: the display's last time, on its clock and on the game's, and the masks of
     * buttons that the game has not yet seen. */
    double display_now, display_at;
    double ticked_at; /* for a game that ignores the display */
    uint32_t held, queued, queue[MOST_QUEUED];
} host_state;

static engine_request request;
static game_status *status;
static mailbox *mail;
static host_state *state;
static told_game described = {.game = {.tick_hz = 60}};
static char command[sizeof "frame" + MOST_QUEUED * sizeof " 4294967295"];
static fh_canvas *canvas; /* while drawing */
static uint64_t last_key, frames_waited;
static bool has_started;
static LIST(fh_target) listed;
static string_list listed_names;

/* The entries of the fh_game. Each gives the glue a command, and runs until the answer. */

static const char *start(void *unused, const char *level, uint64_t seed) {
    (void)unused, (void)level, (void)seed;
    whole_run();
    return NULL;
}

static void tick(void *unused, uint32_t held) {
    (void)unused;
    whole_next_frame(1 / described.game.tick_hz);
    state->held = held;
    state->display_at = state->ticked_at = whole_now();
    snprintf(command, sizeof command, "tick %" PRIu32, held);
    whole_run();
}

static void run_frame(void) {
    char *end = stpcpy(command, "frame");
    for (uint32_t i = 0; i < state->queued; i++) end += sprintf(end, " %" PRIu32, state->queue[i]);
    state->queued = 0;
    whole_run();
}

static void run_frames_that_are_due(void) {
    const double length = 1 / described.game.tick_hz, rounding = 1e-6;
    while (state->ticked_at + length <= state->display_at + rounding &&
           state->view.status == FH_PLAYING) {
        whole_next_frame(length);
        state->ticked_at = whole_now();
        run_frame();
        if (state->view.broken) return;
    }
}

/* An engine's clock is monotonic, so it does not step back with the display's. A game that caps its
 * own rate has slept through some of the display's frames. */
static void frame(void *unused, const fh_frame *shown) {
    (void)unused;
    for (const fh_event *event = shown->events; event < shown->events + shown->event_count;
         event++) {
        uint32_t bit = (uint32_t)1 << event->button;
        state->held = event->down ? state->held | bit : state->held & ~bit;
        if (state->queued == MOST_QUEUED) state->queued--;
        state->queue[state->queued++] = state->held;
    }
    state->display_at += fmax(shown->now - state->display_now, 0);
    state->display_now = shown->now;
    if (described.ignores_display) {
        run_frames_that_are_due();
    } else if (state->display_at > whole_now()) {
        whole_next_frame(0);
        whole_next_frame(state->display_at - whole_now());
        run_frame();
    }
}

static void observe(const void *unused, fh_view *view) {
    (void)unused;
    *view = state->view;
}

static uint64_t key(const void *unused) {
    (void)unused;
    snprintf(command, sizeof command, "key");
    whole_run();
    return last_key;
}

static void draw(void *unused, fh_canvas *on) {
    (void)unused;
    canvas = on;
    snprintf(command, sizeof command, "draw %d", on->whole_level);
    whole_run();
    canvas = NULL;
}

static size_t targets(const void *unused, fh_target *out, size_t capacity) {
    (void)unused;
    listed.count = 0;
    snprintf(command, sizeof command, "list");
    whole_run();
    for (size_t i = 0; i < listed.count && i < capacity; i++) out[i] = listed.items[i];
    return listed.count;
}

static void show(const char *wanted) {
    snprintf(command, sizeof command, "%s", wanted);
    whole_run_timeless();
}

static state_variable (*name_memory)(const char *address);

void host_name_memory_with(state_variable (*name_at)(const char *address)) {
    name_memory = name_at;
}

static state_variable variable_at(const char *address, region declared) {
    (void)declared;
    if (name_memory) return name_memory(address);
    return (state_variable){.name = "a value in the engine's memory"};
}

static void serve(void) {
    fh_game *game = &described.game;
    game->version = FH_GAME_VERSION;
    game->start = start;
    game->tick = tick;
    game->observe = observe;
    game->key = described.has_key ? key : NULL;
    game->frame = described.has_frame ? frame : NULL;
    game->draw = described.has_draw ? draw : NULL;
    game->targets = described.has_targets ? targets : NULL;
    if (request.plain.window)
        remote_serve(window_driver_open(game, show, status), true, mail, request.plain.lifeline);
    local_options how = {.source = request.source,
                         .costs = &request.plain.costs,
                         .draw_is_pure = true,
                         .undoes_draw = described.draws_a_frame,
                         .shares_pages = true,
                         .tracking = request.plain.tracking,
                         .cannot_vary = !request.plain.can_vary,
                         .variable_at = variable_at};
    target_options options = {.project =
                                  &(struct project){.memory_mb = request.plain.memory_mb,
                                                    .memory_is_set = request.plain.memory_is_set},
                              .level = request.level,
                              .seed = request.plain.seed,
                              .conditions = request.plain.conditions};
    driver *opened = local_open(game, &how, &options, status);
    opened->traits.ignores_level = described.ignores_level;
    remote_serve(opened, request.level != NULL, mail, request.plain.lifeline);
}

/* What the glue tells. */

static const char *answer(const char *question) {
    if (strcmp(question, "level") == 0) return request.level ? request.level : "";
    if (strcmp(question, "adapter") == 0) return request.adapter;
    if (strcmp(question, "source") == 0) return request.source;
    if (strcmp(question, "changes") == 0) return request.changes;
    if (strcmp(question, "window") == 0) return request.plain.window ? "1" : "";
    if (strcmp(question, "seed") != 0) stop_refused("the glue asked for \"%s\"", question);
    snprintf(command, sizeof command, "%" PRIu64, request.plain.seed);
    return command;
}

static void wait_a_frame(const char *what_for) {
    if ((double)++frames_waited > MOST_START_SECONDS * described.game.tick_hz)
        stop_refused("%s: the level had not begun after %d s of the game's time: %s",
                     request.source, MOST_START_SECONDS, what_for);
    whole_next_frame(1 / described.game.tick_hz);
}

static const char *take_view(const double *numbers, size_t count, const char *mode) {
    state->view = told_view(numbers, count, mode);
    if (state->is_broken) state->view.broken = state->broken;
    state->is_broken = false;
    if (!has_started) state->display_at = state->ticked_at = whole_now();
    has_started = true;
    whole_pause();
    return command;
}

static void take_target(fh_target one, const char *name) {
    if (!listed.count) string_list_free(&listed_names);
    string_list_add(&listed_names, name);
    one.name = LIST_LAST(&listed_names);
    LIST_PUSH(&listed, one);
}

static const char *hear(const char *verb, const double *numbers, size_t count, const char *words) {
    if (strcmp(verb, "view") == 0) return take_view(numbers, count, words);
    if (strcmp(verb, "ask") == 0) return answer(words);
    if (strcmp(verb, "threw") == 0) stop_threw("%s", words);
    if (strcmp(verb, "refuse") == 0) stop_refused("%s", words);
    if (strcmp(verb, "key") == 0) {
        last_key = told_facts(words);
        whole_pause();
        return command;
    }
    if (strcmp(verb, "shown") == 0 || strcmp(verb, "listed") == 0) {
        whole_pause();
        return command;
    }
    if (strcmp(verb, "control") == 0) {
        window_note_control(numbers, count, words);
    } else if (strcmp(verb, "target") == 0) {
        take_target(told_target(numbers, count), words);
    } else if (strcmp(verb, "broken") == 0) {
        snprintf(state->broken, sizeof state->broken, "%s", words);
        state->is_broken = true;
    } else if (strcmp(verb, "shapes") == 0) {
        if (canvas) told_shapes(numbers, count, words, canvas);
    } else if (strcmp(verb, "wait") == 0) {
        wait_a_frame(words);
    } else if (strcmp(verb, "loaded") == 0) {
        told_finish(&described);
        whole_begin(serve);
    } else if (!told_describe(&described, verb, numbers, count, words)) {
        stop_refused("the glue told \"%s\"", verb);
    }
    return "";
}

const char *foothold_tell(const char *verb, const double *numbers, size_t count,
                          const char *words) {
    if (!status) return "";
    status->calls++;
    agent_inside = false;
    const char *reply = hear(verb, numbers, count, words ? words : "");
    agent_inside = true;
    return reply;
}

/* Taking over. */

static void do_nothing(void) {
}

/* The stack's canary and the key that scrambles saved pointers are random, and end up all over the
 * memory that a search reads. They can be replaced only before anything has used them. The one code
 * of ours that runs before every library's constructor is the resolver of an indirect function. */
__attribute__((used, no_stack_protector)) static void (*fix_guards(void))(void) {
    __asm__ volatile("movq %0, %%fs:0x28; movq %0, %%fs:0x30" : : "r"(0xF007B01DF007B000));
    return do_nothing;
}

static void need_fixed_guards(void) __attribute__((ifunc("fix_guards")));

/* Older linkers put strings with the code, which is far larger and so is searched last. */
static int search_program(struct dl_phdr_info *program, size_t size, void *mark) {
    static const ElfW(Word) wanted[] = {PF_R, PF_R | PF_X};
    (void)size;
    for (size_t turn = 0; turn < COUNT_OF(wanted); turn++) {
        for (int i = 0; i < program->dlpi_phnum; i++) {
            const ElfW(Phdr) *part = &program->dlpi_phdr[i];
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers. */
            const void *start = (const void *)(program->dlpi_addr + part->p_vaddr);
            if (part->p_type == PT_LOAD && part->p_flags == wanted[turn] &&
                memmem(start, part->p_filesz, mark, strlen(mark)))
                return 1;
        }
    }
    return -1;
}

bool host_program_holds(const char *mark) {
    return dl_iterate_phdr(search_program, (void *)mark) == 1;
}

const engine_request *host_take_over(void (*printed)(const char *bytes, size_t size)) {
    if (!request_read(&request)) return NULL;
    need_fixed_guards();
    unsetenv(REQUEST_VARIABLE);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* a wrapper that forks has not passed that on */
    instance_memory *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED,
                                   request.plain.memory_file, 0);
    if (shared == MAP_FAILED) memory_exhausted();
    status = &shared->status;
    mail = &shared->mailbox;
    close(request.plain.memory_file);
    status->process = getpid();
    status->stop = STOP_NONE;
    stop_reports_to(status);
    agent_open(&(agent_options){.seed = request.plain.seed,
                                .conditions = request.plain.conditions,
                                .windows_paths = request.plain.windows_paths,
                                .whole_process = true,
                                .in_window = request.plain.window,
                                .printed = printed});
    state = whole_allocate(sizeof *state);
    agent_inside = true;
    return &request;
}
