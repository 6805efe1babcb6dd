#include "host/host.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/hash.h"
#include "host/image.h"
#include "host/module.h"

struct host {
    fh_game game;
    void *state;
    trail *trail;
    size_t trail_bytes;
    uint32_t depth;
    fh_view view;
    image memory;
    size_t snapshot_bytes;
};

struct snapshot {
    trail_tip tip;
    uint32_t depth, users, count;
    uint64_t words[];
};

static bool start_level(host *running, const launch *wanted, error *why) {
    module_apply(&running->game, wanted->settings);
    image_open(&running->memory, running->game.state_size);
    running->state = running->memory.live;
    running->trail->call = CALL_START;
    const char *refusal = running->game.start
                              ? running->game.start(running->state, wanted->level, wanted->seed)
                              : NULL;
    if (refusal) return FAIL(why, "the game would not start this level: %s", refusal);
    image_set_base(&running->memory);
    return true;
}

host *host_open(const launch *wanted, trail *shared, size_t trail_bytes, error *why) {
    static host only; /* a game's globals allow one to a process */
    only = (host){.trail = shared, .trail_bytes = trail_bytes};
    const char *folder = wanted->project->folder;
    if (chdir(folder) != 0) {
        error_set(why, "%s: %s", folder, strerror(errno));
        return NULL;
    }
    shared->call = CALL_LOAD;
    if (!module_load(wanted->project, &only.game, why)) return NULL;
    if (wanted->level && !start_level(&only, wanted, why)) return NULL;
    shared->call = CALL_NONE;
    return &only;
}

const fh_game *host_game(const host *running) {
    return &running->game;
}

const fh_view *host_observe(host *running) {
    static const fh_view blank;
    running->view = blank;
    running->trail->call = CALL_OBSERVE;
    running->game.observe(running->state, &running->view);
    running->trail->call = CALL_NONE;
    return &running->view;
}

const fh_view *host_step(host *running, uint32_t held) {
    trail_add_tick(running->trail, held);
    running->depth++;
    running->trail->call = CALL_TICK;
    running->game.tick(running->state, held);
    return host_observe(running);
}

uint64_t host_ticks(const host *running) {
    return running->trail->ticks;
}

uint32_t host_depth(const host *running) {
    return running->depth;
}

void host_inputs(const host *running, inputs *out) {
    trail_inputs(running->trail, running->trail_bytes, running->trail->tip, out);
}

uint64_t host_identity(host *running) {
    if (!running->game.key) {
        packed state = image_pack(&running->memory);
        return hash_bytes(state.words, state.count * sizeof *state.words);
    }
    running->trail->call = CALL_KEY;
    uint64_t key = running->game.key(running->state);
    running->trail->call = CALL_NONE;
    return hash_add(0, key);
}

void host_changes(host *running, state_changes *out) {
    image_changes(&running->memory, out);
}

static size_t snapshot_size(size_t words) {
    return sizeof(snapshot) + words * sizeof(uint64_t);
}

/* What malloc takes for a snapshot, near enough. */
static size_t snapshot_cost(size_t words) {
    return snapshot_size(words) + 16;
}

snapshot *host_save(host *running) {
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
