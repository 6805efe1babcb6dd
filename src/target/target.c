#include "target/target.h"

#include <string.h>

#include "target/kind.h"

/* What malloc adds to a block, near enough. */
enum { BLOCK_OVERHEAD = 16 };

struct target {
    driver *game;
    input_tree *tree;
    uint32_t depth;
    size_t snapshot_bytes;
    snapshot *start;
};

struct snapshot {
    input_tree_tip tip;
    uint32_t depth, users, count, other_bytes;
    uint64_t words[];
};

const target_kind *target_kind_of(const struct project *project) {
    const target_kind *const *kind = target_kinds;
    while (kind[1] && !(*kind)->claims(project)) kind++;
    return *kind;
}

struct target *target_open(driver *game, bool started, input_tree *tree) {
    static struct target only; /* a game's globals allow one to a process */
    only = (struct target){.game = game, .tree = tree};
    if (started) only.start = target_save(&only);
    return &only;
}

const game_traits *target_traits(const struct target *target) {
    return &target->game->traits;
}

void target_describe(struct target *target, game_info *out) {
    *out = (game_info){.traits = target->game->traits};
    target->game->describe(target->game, out);
}

const fh_view *target_step(struct target *target, uint32_t held) {
    input_tree_add_tick(target->tree, held);
    target->depth++;
    return target->game->step(target->game, held);
}

const fh_view *target_observe(struct target *target) {
    return target->game->observe(target->game);
}

const fh_view *target_play(struct target *target, const inputs *moves) {
    const fh_view *view = target_observe(target);
    for (input_cursor at = inputs_begin(moves); view->status == FH_PLAYING && inputs_next(&at);)
        view = target_step(target, at.held);
    return view;
}

void target_reset(struct target *target) {
    target_restore(target, target->start);
}

const fh_view *target_frame(struct target *target, const fh_frame *frame) {
    return target->game->frame(target->game, frame);
}

const fh_view *target_draw(struct target *target, fh_canvas *canvas) {
    return target->game->draw(target->game, canvas);
}

uint64_t target_ticks(const struct target *target) {
    return target->tree->head->ticks;
}

uint32_t target_depth(const struct target *target) {
    return target->depth;
}

uint32_t target_last_input(const struct target *target) {
    return target->tree->head->tip.last.held;
}

void target_inputs(const struct target *target, inputs *out) {
    input_tree_inputs(target->tree, out);
}

uint64_t target_identity(struct target *target) {
    return target->game->identity(target->game);
}

bool target_counts_time(struct target *target) {
    return target->game->counts_time(target->game);
}

static size_t snapshot_cost(const snapshot *saved) {
    return sizeof *saved + saved->count * sizeof(uint64_t) + BLOCK_OVERHEAD + saved->other_bytes;
}

snapshot *target_save(struct target *target) {
    saved_state state = target->game->save(target->game);
    size_t bytes = state.words.count * sizeof(uint64_t);
    snapshot *saved = malloc(sizeof *saved + bytes);
    if (!saved) memory_exhausted();
    saved->tip = input_tree_keep(target->tree);
    saved->depth = target->depth;
    saved->users = 1;
    saved->count = (uint32_t)state.words.count;
    saved->other_bytes = (uint32_t)state.other_bytes;
    memcpy(saved->words, state.words.words, bytes);
    target->snapshot_bytes += snapshot_cost(saved);
    return saved;
}

void target_restore(struct target *target, const snapshot *saved) {
    target->game->restore(target->game, (packed){saved->words, saved->count}, saved->depth);
    input_tree_return(target->tree, saved->tip);
    target->depth = saved->depth;
}

snapshot *snapshot_share(snapshot *saved) {
    saved->users++;
    return saved;
}

void target_release(struct target *target, snapshot *saved) {
    if (!saved || --saved->users) return;
    if (target->game->release)
        target->game->release(target->game, (packed){saved->words, saved->count});
    input_tree_release(target->tree, saved->tip);
    target->snapshot_bytes -= snapshot_cost(saved);
    free(saved);
}

uint32_t snapshot_depth(const snapshot *saved) {
    return saved->depth;
}

size_t target_memory(const struct target *target) {
    return target->snapshot_bytes + target->tree->head->used * sizeof(input_tree_node);
}

void target_changes(struct target *target, state_changes *out) {
    target->game->changes(target->game, out);
}

uint64_t target_read_word(struct target *target, uint32_t word) {
    return target->game->read_word(target->game, word);
}

void target_write_word(struct target *target, uint32_t word, uint64_t value) {
    target->game->write_word(target->game, word, value);
}

state_variable target_variable_at(struct target *target, uint32_t word, unsigned byte) {
    return target->game->variable_at(target->game, word, byte);
}

void target_set_probes(struct target *target, target_probes probes) {
    target->game->set_probes(target->game, probes);
}

heap_use target_heap(struct target *target) {
    return target->game->heap(target->game);
}
