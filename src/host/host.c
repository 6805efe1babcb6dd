#include "host/host.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/hash.h"
#include "host/image.h"
#include "host/libraries.h"
#include "host/module.h"
#include "host/stop.h"

typedef struct relay {
    fh_canvas canvas;
    fh_canvas *callers;
} relay;

struct host {
    fh_game game;
    void *state;
    bool automatic; /* snapshots hold the globals and the heap */
    trail *trail;
    size_t trail_bytes;
    uint32_t depth;
    fh_view view;
    relay canvas;
    bool draw_is_pure; /* so it need not run when nobody looks */
    image memory;
    size_t snapshot_bytes;
};

struct snapshot {
    trail_tip tip;
    uint32_t depth, users, count;
    uint64_t words[];
};

static void enter(host *running, game_call call) {
    running->trail->call = call;
    sandbox_inside = true;
    sandbox_clock_reads = 0;
}

static void leave(host *running) {
    sandbox_inside = false;
    running->trail->call = CALL_NONE;
}

static bool start_level(host *running, const launch *wanted, size_t own_libraries, error *why) {
    const fh_game *game = &running->game;
    module_apply(game, wanted->settings);
    region_list state = {0};
    if (game->state_size) {
        LIST_PUSH(&state, image_allocate(game->state_size));
        running->state = state.items[0].start;
    }
    enter(running, CALL_START);
    const char *refusal =
        game->start ? game->start(running->state, wanted->level, wanted->seed) : NULL;
    sandbox_inside = false;
    bool ok = !refusal || FAIL(why, "the game would not start this level: %s", refusal);
    if (ok) {
        if (running->automatic) libraries_add_globals(own_libraries, &state);
        sandbox_started(&state);
        image_open(&running->memory, &state);
    }
    LIST_FREE(&state);
    return ok;
}

host *host_open(const launch *wanted, trail *shared, size_t trail_bytes, error *why) {
    static host only; /* a game's globals allow one to a process */
    only = (host){
        .trail = shared, .trail_bytes = trail_bytes, .draw_is_pure = !wanted->project->module};
    const char *folder = wanted->project->folder;
    if (chdir(folder) != 0) {
        error_set(why, "%s: %s", folder, strerror(errno));
        return NULL;
    }
    stop_reports_to(shared);
    sandbox_open(&(sandbox_options){wanted->seed, wanted->conditions, &only.depth});
    size_t own_libraries = libraries_count();
    shared->call = CALL_LOAD;
    if (!module_load(wanted->project, &only.game, why)) return NULL;
    only.automatic = !only.game.state_size || (wanted->conditions.hold_all && sandbox_exists);
    sandbox_loaded(only.game.state_size != 0, only.game.tick_hz);
    if (wanted->level && !start_level(&only, wanted, own_libraries, why)) return NULL;
    leave(&only);
    return &only;
}

const fh_game *host_game(const host *running) {
    return &running->game;
}

const fh_view *host_observe(host *running) {
    static const fh_view blank;
    running->view = blank;
    enter(running, CALL_OBSERVE);
    running->game.observe(running->state, &running->view);
    leave(running);
    return &running->view;
}

const fh_view *host_step(host *running, uint32_t held) {
    trail_add_tick(running->trail, held);
    running->depth++;
    enter(running, CALL_TICK);
    running->game.tick(running->state, held);
    return host_observe(running);
}

const fh_view *host_frame(host *running, const fh_frame *frame) {
    running->trail->frames++;
    sandbox_set_frame_time(frame->now);
    enter(running, CALL_FRAME);
    running->game.frame(running->state, frame);
    return host_observe(running);
}

/* The caller's canvas is our code, and must not allocate from the game's heap. */
static void pass_shape_on(fh_canvas *canvas, const fh_shape *shape) {
    fh_canvas *callers = ((relay *)canvas)->callers;
    if (!callers) return;
    sandbox_inside = false;
    callers->add(callers, shape);
    sandbox_inside = true;
}

const fh_view *host_draw(host *running, fh_canvas *canvas) {
    running->trail->frames++;
    running->canvas = (relay){{pass_shape_on, canvas && canvas->whole_level}, canvas};
    enter(running, CALL_DRAW);
    if (running->game.draw && (canvas || !running->draw_is_pure))
        running->game.draw(running->state, &running->canvas.canvas);
    return host_observe(running);
}

heap_use host_heap(const host *running) {
    (void)running;
    return sandbox_heap();
}

uint64_t host_ticks(const host *running) {
    return running->trail->ticks;
}

uint32_t host_depth(const host *running) {
    return running->depth;
}

uint32_t host_last_input(const host *running) {
    return running->trail->tip.last.held;
}

void host_inputs(const host *running, inputs *out) {
    trail_inputs(running->trail, running->trail_bytes, running->trail->tip, out);
}

bool host_counts_time(const host *running) {
    return !running->game.key && sandbox_clock_was_read();
}

uint64_t host_identity(host *running) {
    if (!running->game.key) {
        packed state = image_pack(&running->memory);
        uint64_t bytes = hash_bytes(state.words, state.count * sizeof *state.words);
        return host_counts_time(running) ? hash_add(bytes, running->depth) : bytes;
    }
    enter(running, CALL_KEY);
    uint64_t key = running->game.key(running->state);
    leave(running);
    return hash_add(0, key);
}

void host_changes(host *running, state_changes *out) {
    image_changes(&running->memory, out);
}

void state_changes_between(const state_changes *first, const state_changes *second,
                           state_changes *out) {
    out->count = 0;
    for (size_t i = 0, j = 0; i < first->count || j < second->count;) {
        uint32_t first_word = i < first->count ? first->items[i].word : UINT32_MAX;
        uint32_t second_word = j < second->count ? second->items[j].word : UINT32_MAX;
        uint32_t word = first_word < second_word ? first_word : second_word;
        uint64_t flipped = first_word == word ? first->items[i++].flipped : 0;
        flipped ^= second_word == word ? second->items[j++].flipped : 0;
        if (flipped) LIST_PUSH(out, (state_change){word, flipped});
    }
}

void *host_word_address(const host *running, uint32_t word) {
    return image_word_address(&running->memory, word);
}

region host_declared_state(const host *running) {
    return (region){running->state, running->game.state_size, true};
}

static size_t snapshot_size(size_t words) {
    return sizeof(snapshot) + words * sizeof(uint64_t);
}

/* What malloc takes for a snapshot, near enough. */
static size_t snapshot_cost(size_t words) {
    return snapshot_size(words) + 16;
}

snapshot *host_save(host *running) {
    if (running->automatic) sandbox_check_escapes();
    packed state = image_pack(&running->memory);
    snapshot *saved = malloc(snapshot_size(state.count));
    if (!saved) memory_exhausted();
    saved->tip = trail_keep(running->trail);
    saved->depth = running->depth;
    saved->users = 1;
    saved->count = (uint32_t)state.count;
    memcpy(saved->words, state.words, state.count * sizeof *state.words);
    running->snapshot_bytes += snapshot_cost(state.count);
    return saved;
}

void host_restore(host *running, const snapshot *saved) {
    if (running->automatic) sandbox_check_escapes();
    image_unpack(&running->memory, (packed){saved->words, saved->count});
    trail_return(running->trail, saved->tip);
    running->depth = saved->depth;
}

snapshot *snapshot_share(snapshot *saved) {
    saved->users++;
    return saved;
}

void host_release(host *running, snapshot *saved) {
    if (!saved || --saved->users) return;
    trail_release(running->trail, saved->tip);
    running->snapshot_bytes -= snapshot_cost(saved->count);
    free(saved);
}

uint32_t snapshot_depth(const snapshot *saved) {
    return saved->depth;
}

size_t host_memory(const host *running) {
    return running->snapshot_bytes + running->trail->used * sizeof(trail_node);
}
