#include "target/local/local.h"

#include <string.h>

#include "base/hash.h"
#include "snapshot/image.h"
#include "target/local/contract.h"

enum { FILLED_STACK_BYTES = 2048, JUNK_BYTE = 0xA5 };
enum { LEAST_SNAPSHOTS = 2 /* of a leaking heap, that must fit in memory_mb */ };

/* As measured on the examples and on public games; see docs/performance.md. */
static const target_costs declared_costs = {
    .start = 1e6, .tick = 100, .save = 50, .restore = 50, .draw = 1e4};
static const target_costs automatic_costs = {
    .start = 3e6, .tick = 1100, .save = 3000, .restore = 3000, .draw = 1e4};

typedef struct local {
    driver driver;
    local_options options;
    game_status *status;
    fh_game game;
    void *state;
    uint32_t depth; /* ticks since the level's start, which the virtual clocks count */
    uint64_t all_ticks;
    int64_t heap_at_start, most_growth;
    size_t most_fixed; /* of the process itself, that counts toward memory_mb */
    fh_view view;
    LIST(fh_target) targets; /* as many as the longest list so far */
    uint64_t target_names;   /* for contract_check_targets */
    image memory;
    target_probes probes;
    bool junk;
    bool view_is_current; /* no restore has come since */
    bool crashed;         /* the state is half changed, so no entry may run until a restore */
} local;

static local only; /* a game's globals allow one to a process */

static void enter(local *self, game_call call) {
    self->status->call = call;
    self->status->calls++;
    agent_inside = true;
    agent_clock_reads = 0;
}

static void leave(local *self) {
    agent_inside = false;
    self->status->call = CALL_NONE;
}

static void run_threads(const local *self) {
    if (self->driver.traits.holds_all) agent_run_threads();
}

static void describe(driver *base, game_info *out) {
    const local *self = (local *)base;
    struct error error;
    if (!contract_describe(&self->game, out, &error))
        stop_refused("%s: %s", self->options.source, error.message);
    if (self->options.build) out->build = self->options.build();
}

/* A restore takes back what the heap has gained only if snapshots hold it. */
static void note_heap_peak(const local *self) {
    heap_peak *most = &self->status->heap;
    int64_t grown = agent_heap().live - self->heap_at_start;
    if (grown <= most->bytes) return;
    bool held = self->driver.traits.holds_all;
    *most = (heap_peak){grown, held ? self->depth : self->all_ticks, most->rises + 1, held};
}

static const fh_view *observe(driver *base) {
    static const fh_view blank;
    local *self = (local *)base;
    if (self->crashed) return &self->view;
    self->view_is_current = true;
    self->view = blank;
    enter(self, CALL_OBSERVE);
    self->game.observe(self->state, &self->view);
    leave(self);
    note_heap_peak(self);
    return &self->view;
}

/* Writes over the place where the game's local variables are about to lie. */
__attribute__((noinline)) static void fill_stack(int byte) {
    char junk[FILLED_STACK_BYTES];
    memset(junk, byte, sizeof junk);
    __asm__ volatile("" : : "r"(junk) : "memory");
}

static const fh_view *run_tick(driver *base, uint32_t held) {
    local *self = (local *)base;
    self->depth++;
    self->all_ticks++;
    if (self->probes.fill_stack) fill_stack(self->junk ? JUNK_BYTE : 0);
    enter(self, CALL_TICK);
    run_threads(self);
    self->game.tick(self->state, held);
    run_threads(self);
    return observe(base);
}

/* A known crash is a death, at the place where the player was last seen. */
static const fh_view *run_tick_or_die(local *self, uint32_t held) {
    if (self->crashed) return &self->view;
    fh_view before = self->view_is_current ? self->view : *observe(&self->driver);
    sigjmp_buf landing;
    if (sigsetjmp(landing, 0)) {
        leave(self);
        self->crashed = true;
        self->view = before;
        self->view.status = FH_DEAD;
        self->view.broken = NULL;
    } else {
        crash_lands_at(&landing);
        run_tick(&self->driver, held);
    }
    crash_lands_at(NULL);
    return &self->view;
}

static const fh_view *step(driver *base, uint32_t held) {
    local *self = (local *)base;
    return self->status->known_crashes.count ? run_tick_or_die(self, held) : run_tick(base, held);
}

static const fh_view *run_frame(driver *base, const fh_frame *frame) {
    local *self = (local *)base;
    agent_set_frame_time(frame->now);
    enter(self, CALL_FRAME);
    run_threads(self);
    self->game.frame(self->state, frame);
    run_threads(self);
    return observe(base);
}

/* The caller's canvas is our code: it must not allocate from the game's heap, and a fault in it is
 * not the game's. */
typedef struct relay {
    fh_canvas canvas;
    fh_canvas *callers;
    local *from;
} relay;

static void pass_shape_on(fh_canvas *canvas, const fh_shape *shape) {
    const relay *self = (relay *)canvas;
    /* Copied first, so that a bad pointer is the game's fault. */
    fh_shape copy = *shape;
    if (copy.kind == FH_SHAPE_TEXT && copy.text) (void)*(const volatile char *)copy.text;
    bool inside = agent_inside;
    agent_inside = false;
    self->from->status->call = CALL_NONE;
    self->callers->add(self->callers, &copy);
    self->from->status->call = CALL_DRAW;
    agent_inside = inside;
}

static void drop_shape(fh_canvas *canvas, const fh_shape *shape) {
    (void)canvas, (void)shape;
}

static size_t call_targets(local *self) {
    size_t capacity = self->targets.count;
    memset(self->targets.items, 0, capacity * sizeof(fh_target));
    enter(self, CALL_TARGETS);
    size_t count = self->game.targets(self->state, self->targets.items, capacity);
    /* Read here, so that a bad pointer is the game's fault. */
    for (size_t i = 0; i < count && i < capacity; i++)
        if (self->targets.items[i].name) (void)*(const volatile char *)self->targets.items[i].name;
    leave(self);
    return count;
}

static target_listing list(driver *base) {
    local *self = (local *)base;
    if (self->crashed) return (target_listing){0};
    /* Room to spare, for a game that takes no notice of the capacity. */
    LIST_RESERVE(&self->targets, MOST_TARGETS);
    size_t count;
    while ((count = call_targets(self)) > self->targets.count && count <= MOST_TARGETS)
        self->targets.count = count;
    target_listing listed = {self->targets.items, count};
    struct error error;
    if (!contract_check_targets(listed, &self->target_names, &error))
        stop_refused("%s: %s", self->options.source, error.message);
    return listed;
}

static bool counts_time(driver *base) {
    return !base->traits.has_key && agent_clock_was_read();
}

static uint64_t identity(driver *base) {
    local *self = (local *)base;
    if (self->crashed) return CRASHED_IDENTITY;
    if (!self->game.key) {
        packed state = image_pack(&self->memory);
        uint64_t bytes = hash_bytes(state.words, state.count * sizeof *state.words);
        return counts_time(base) ? hash_add(bytes, self->depth) : bytes;
    }
    enter(self, CALL_KEY);
    uint64_t key = self->game.key(self->state);
    leave(self);
    return hash_add(0, key);
}

static saved_state save(driver *base) {
    /* A search would go on for days, evicting and replaying the few snapshots that fit. */
    const heap_peak *peak = &((local *)base)->status->heap;
    if (peak->in_snapshots && heap_peak_is_leak(peak) && peak->bytes > ((local *)base)->most_growth)
        memory_exhausted();
    agent_before_snapshot();
    image *memory = &((local *)base)->memory;
    packed words = image_pack(memory);
    if (memory->shares_pages) image_keep(memory, words);
    return (saved_state){words, 0};
}

static void release(driver *base, packed words) {
    image_release(&((local *)base)->memory, words);
}

static size_t shared_bytes(driver *base) {
    const local *self = (local *)base;
    size_t fixed = self->memory.fixed_bytes;
    return image_bytes(&self->memory) - (fixed > self->most_fixed ? fixed - self->most_fixed : 0);
}

static void begin(driver *base) {
    image_forget_numbers(&((local *)base)->memory);
}

static void restore(driver *base, packed words, uint32_t depth) {
    local *self = (local *)base;
    agent_before_snapshot();
    self->depth = depth;
    self->crashed = self->view_is_current = false;
    if (!self->probes.unrestored) {
        image_unpack(&self->memory, words);
        return;
    }
    region variable = self->options.extent_of(self->probes.unrestored);
    char *kept = memory_copy(variable.start, variable.size);
    image_unpack(&self->memory, words);
    memcpy(variable.start, kept, variable.size);
    free(kept);
}

static const fh_view *draw(driver *base, fh_canvas *canvas) {
    static relay through; /* a game may keep the pointer */
    local *self = (local *)base;
    through =
        (relay){{canvas ? pass_shape_on : drop_shape, canvas && canvas->whole_level}, canvas, self};
    if (self->crashed) return &self->view;
    packed before = {0};
    if (canvas && self->options.undoes_draw) {
        before = save(base).words;
        before.words = memory_copy(before.words, before.count * sizeof *before.words);
    }
    enter(self, CALL_DRAW);
    if (self->game.draw && (canvas || !base->traits.draw_is_pure))
        self->game.draw(self->state, &through.canvas);
    if (before.words) {
        leave(self);
        restore(base, before, self->depth);
        release(base, before);
        free((void *)before.words);
    }
    return observe(base);
}

static void changes(driver *base, state_changes *out) {
    image_changes(&((local *)base)->memory, out);
}

static uint64_t *word_address(driver *base, uint32_t word) {
    return image_word_address(&((local *)base)->memory, word);
}

static uint64_t read_word(driver *base, uint32_t word) {
    return *word_address(base, word);
}

static void write_word(driver *base, uint32_t word, uint64_t value) {
    *word_address(base, word) = value;
}

static state_variable variable_at(driver *base, uint32_t word, unsigned byte) {
    const local *self = (local *)base;
    region declared = {.start = self->state, .size = self->game.state_size};
    return self->options.variable_at((char *)word_address(base, word) + byte, declared);
}

static void set_probes(driver *base, target_probes probes) {
    ((local *)base)->probes = probes;
}

static heap_use heap(driver *base) {
    (void)base;
    return agent_heap();
}

static game_traits traits_of(const fh_game *game, const local_options *how, bool holds_all) {
    const target_costs *native = game->state_size ? &declared_costs : &automatic_costs;
    return (game_traits){.costs = how->costs ? *how->costs : *native,
                         .tick_hz = game->tick_hz,
                         .y_up = game->y_up,
                         .ignores_level = !game->start,
                         .has_key = game->key != NULL,
                         .has_frame = game->frame != NULL,
                         .has_draw = game->draw != NULL,
                         .has_targets = game->targets != NULL,
                         .draw_is_pure = how->draw_is_pure,
                         .has_words = true,
                         .in_worker = true,
                         .can_vary = agent_exists && !how->cannot_vary,
                         .guards_files = agent_traps_calls(),
                         .holds_all = holds_all,
                         .can_hold_all = !holds_all && agent_exists};
}

static void start_level(local *self, const target_options *options) {
    const fh_game *game = &self->game;
    contract_apply(game, options->settings);
    region_list state = {0};
    if (game->state_size) {
        LIST_PUSH(&state, image_allocate(game->state_size));
        self->state = state.items[0].start;
    }
    enter(self, CALL_START);
    const char *refusal =
        game->start ? game->start(self->state, options->level, options->seed) : NULL;
    if (refusal) stop_refused("the game would not start this level: %s", refusal);
    run_threads(self);
    leave(self);
    self->heap_at_start = agent_heap().live;
    agent_started(&state);
    struct error error;
    image_options how = {.shares_pages = self->options.shares_pages,
                         .tracking = self->options.tracking};
    if (!image_open(&self->memory, &state, how, &error)) stop_refused("%s", error.message);
    LIST_FREE(&state);
}

void local_start(driver *game, const target_options *options) {
    start_level((local *)game, options);
}

size_t local_written_bytes(const driver *game) {
    const hot_pages *hot = ((const local *)game)->memory.hot;
    size_t words = 0;
    for (size_t i = 0; i < hot->count; i++) words += hot->items[i].words;
    return words * sizeof(uint64_t);
}

const uint32_t *local_depth(void) {
    return &only.depth;
}

driver *local_open(const fh_game *exported, const local_options *how, const target_options *options,
                   game_status *status) {
    only = (local){.driver = {.describe = describe,
                              .step = step,
                              .observe = observe,
                              .frame = run_frame,
                              .draw = draw,
                              .list = list,
                              .identity = identity,
                              .counts_time = counts_time,
                              .save = save,
                              .restore = restore,
                              .changes = changes,
                              .read_word = read_word,
                              .write_word = write_word,
                              .variable_at = variable_at,
                              .set_probes = set_probes,
                              .heap = heap},
                   .options = *how,
                   .status = status,
                   .most_growth = (int64_t)(options->project->memory_mb << 20) / LEAST_SNAPSHOTS,
                   .junk = options->conditions.junk};
    if (how->shares_pages) {
        /* Large art alone can fill the default, and must still leave room to search. */
        only.most_fixed =
            options->project->memory_is_set ? SIZE_MAX : (options->project->memory_mb << 20) / 2;
        only.driver.release = release;
        only.driver.shared_bytes = shared_bytes;
        only.driver.begin = begin;
    }
    struct error error;
    if (!contract_adopt(exported, &only.game, &error))
        stop_refused("%s: %s", how->source, error.message);
    bool holds_all = agent_loaded(only.game.state_size != 0, only.game.tick_hz);
    only.driver.traits = traits_of(&only.game, how, holds_all);
    if (options->level) start_level(&only, options);
    /* Describing reads the game's lists, and a list that does not end is the game's fault. */
    if (options->level) leave(&only);
    return &only.driver;
}
