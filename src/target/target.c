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
    target_stepping *stepping; /* or NULL */
    const void *stepping_context;

    bool respawns, has_known_crashes;
    uint32_t most_deaths;
    life life;
    fh_view shown; /* of a player who is dead for now */
};

struct snapshot {
    input_tree_tip tip;
    uint32_t depth, count, other_bytes;
    life life;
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

void target_weigh(struct target *target, const target_options *options) {
    if (target->game->weigh) target->game->weigh(target->game, options);
}

void target_enable_respawns(struct target *target, bool has_known_crashes) {
    target->respawns = true;
    target->has_known_crashes = has_known_crashes;
    target->most_deaths = ANY_DEATHS;
}

bool target_respawns(const struct target *target) {
    return target->respawns;
}

const life *target_life(const struct target *target) {
    return &target->life;
}

uint32_t target_allow_deaths(struct target *target, uint32_t most) {
    uint32_t before = target->most_deaths;
    target->most_deaths = most;
    return before;
}

static const fh_view *show(struct target *target, const fh_view *view) {
    const life *now = &target->life;
    if (!now->dead_ticks || view->status != FH_DEAD || now->crashed ||
        now->deaths > target->most_deaths ||
        now->dead_ticks > RESPAWN_SECONDS * target->game->traits.tick_hz)
        return view;
    target->shown = *view;
    target->shown.status = FH_PLAYING;
    target->shown.grounded = false;
    target->shown.bounds = (fh_box){0};
    return &target->shown;
}

/* Counts `ticks` in the state that the game has just come to. */
static const fh_view *live(struct target *target, const fh_view *view, uint32_t ticks) {
    if (!target->respawns) return view;
    life *now = &target->life;
    if (view->status != FH_DEAD) {
        now->dead_ticks = 0;
        return view;
    }
    if (!now->dead_ticks) now->deaths++;
    now->dead_ticks += now->dead_ticks ? ticks : 1;
    if (target->has_known_crashes) {
        now->crashed = target_identity(target) == CRASHED_IDENTITY;
        view = target->game->observe(target->game);
    }
    return show(target, view);
}

void target_step_through(struct target *target, target_stepping *step, const void *context,
                         uint32_t ticks) {
    target->stepping = step;
    target->stepping_context = context;
    target->game->traits.tick_hz /= ticks;
    target->game->traits.costs.tick *= ticks;
}

const fh_view *target_step(struct target *target, uint32_t held) {
    const fh_view *view =
        target->stepping ? target->stepping(target, held, target->stepping_context) : NULL;
    input_tree_add_tick(target->tree, held);
    target->depth++;
    /* Frames have counted their own deaths. */
    return view ? view : live(target, target->game->step(target->game, held), 1);
}

const fh_view *target_observe(struct target *target) {
    return show(target, target->game->observe(target->game));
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
    return live(target, target->game->frame(target->game, frame), 0);
}

const fh_view *target_draw(struct target *target, fh_canvas *canvas) {
    return show(target, target->game->draw(target->game, canvas));
}

target_listing target_list(struct target *target) {
    return target->game->list(target->game);
}

void target_show(struct target *target, double seconds, const char *title, window_controls *out) {
    out->count = 0;
    target->game->show(target->game, seconds, title, out);
}

uint64_t target_ticks(const struct target *target) {
    return target->tree->head->ticks;
}

void target_count_ticks(struct target *target, uint64_t ticks) {
    target->tree->head->ticks += ticks;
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

void snapshot_inputs(const struct target *target, const snapshot *saved, inputs *out) {
    input_tree_inputs_to(target->tree, saved->tip, out);
}

bool target_inputs_since(const struct target *target, const snapshot *saved, inputs *out) {
    return target->depth >= saved->depth &&
           input_tree_inputs_since(target->tree, saved->tip, target->depth - saved->depth, out);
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
    saved->life = target->life;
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
    target->life = saved->life;
}

void target_release(struct target *target, snapshot *saved) {
    if (!saved) return;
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
    driver *game = target->game;
    size_t shared = game->shared_bytes ? game->shared_bytes(game) : 0;
    return shared + target->snapshot_bytes + target->tree->head->used * sizeof(input_tree_node);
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
