#include "target/module/module.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "snapshot/image.h"
#include "target/module/contract.h"
#include "target/module/sources.h"
#include "target/module/symbols.h"

enum { FILLED_STACK_BYTES = 2048, JUNK_BYTE = 0xA5 };
enum { LEAST_SNAPSHOTS = 2 /* of a leaking heap, that must fit in memory_mb */ };

/* As measured on the examples and on public games; see docs/performance.md. */
static const target_costs declared_costs = {
    .start = 1e6, .tick = 100, .save = 50, .restore = 50, .draw = 1e4};
static const target_costs automatic_costs = {
    .start = 3e6, .tick = 1100, .save = 3000, .restore = 3000, .draw = 1e4};

typedef struct module {
    driver driver;
    module_loader loader;
    game_status *status;
    fh_game game;
    void *state;
    uint32_t depth; /* ticks since the level's start, which the virtual clocks count */
    uint64_t all_ticks;
    int64_t heap_at_start, most_growth;
    fh_view view;
    image memory;
    symbols names;
    target_probes probes;
    bool junk;
    bool view_is_current; /* no restore has come since */
    bool crashed;         /* the state is half changed, so no entry may run until a restore */
} module;

static void enter(module *self, game_call call) {
    self->status->call = call;
    self->status->calls++;
    agent_inside = true;
    agent_clock_reads = 0;
}

static void leave(module *self) {
    agent_inside = false;
    self->status->call = CALL_NONE;
}

static void run_threads(const module *self) {
    if (self->driver.traits.holds_all) agent_run_threads();
}

static void describe(driver *base, game_info *out) {
    const module *self = (module *)base;
    struct error error;
    if (!contract_describe(&self->game, out, &error))
        stop_refused("%s: %s", self->loader.source, error.message);
    if (self->loader.build) out->build = self->loader.build();
}

/* A restore takes back what the heap has gained only if snapshots hold it. */
static void note_heap_peak(const module *self) {
    heap_peak *most = &self->status->heap;
    int64_t grown = agent_heap().live - self->heap_at_start;
    if (grown <= most->bytes) return;
    bool held = self->driver.traits.holds_all;
    *most = (heap_peak){grown, held ? self->depth : self->all_ticks, most->rises + 1, held};
}

static const fh_view *observe(driver *base) {
    static const fh_view blank;
    module *self = (module *)base;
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
    module *self = (module *)base;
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
static const fh_view *run_tick_or_die(module *self, uint32_t held) {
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
    module *self = (module *)base;
    return self->status->known_crashes.count ? run_tick_or_die(self, held) : run_tick(base, held);
}

static const fh_view *run_frame(driver *base, const fh_frame *frame) {
    module *self = (module *)base;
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
    module *from;
} relay;

static void pass_shape_on(fh_canvas *canvas, const fh_shape *shape) {
    const relay *self = (relay *)canvas;
    /* Copied first, so that a bad pointer is the game's fault. */
    fh_shape copy = *shape;
    if (copy.kind == FH_SHAPE_TEXT && copy.text) (void)*(const volatile char *)copy.text;
    agent_inside = false;
    self->from->status->call = CALL_NONE;
    self->callers->add(self->callers, &copy);
    self->from->status->call = CALL_DRAW;
    agent_inside = true;
}

static void drop_shape(fh_canvas *canvas, const fh_shape *shape) {
    (void)canvas, (void)shape;
}

static const fh_view *draw(driver *base, fh_canvas *canvas) {
    static relay through; /* a game may keep the pointer */
    module *self = (module *)base;
    through =
        (relay){{canvas ? pass_shape_on : drop_shape, canvas && canvas->whole_level}, canvas, self};
    if (self->crashed) return &self->view;
    enter(self, CALL_DRAW);
    if (self->game.draw && (canvas || !base->traits.draw_is_pure))
        self->game.draw(self->state, &through.canvas);
    return observe(base);
}

static bool counts_time(driver *base) {
    return !base->traits.has_key && agent_clock_was_read();
}

static uint64_t identity(driver *base) {
    module *self = (module *)base;
    if (self->crashed) return hash_add(0, UINT64_MAX);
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
    const heap_peak *peak = &((module *)base)->status->heap;
    if (peak->in_snapshots && heap_peak_is_leak(peak) &&
        peak->bytes > ((module *)base)->most_growth)
        memory_exhausted();
    agent_before_snapshot();
    return (saved_state){image_pack(&((module *)base)->memory), 0};
}

static void restore(driver *base, packed words, uint32_t depth) {
    module *self = (module *)base;
    agent_before_snapshot();
    self->depth = depth;
    self->crashed = self->view_is_current = false;
    if (!self->probes.unrestored) {
        image_unpack(&self->memory, words);
        return;
    }
    region variable = symbols_extent(&self->names, self->probes.unrestored);
    char *kept = memory_copy(variable.start, variable.size);
    image_unpack(&self->memory, words);
    memcpy(variable.start, kept, variable.size);
    free(kept);
}

static void changes(driver *base, state_changes *out) {
    image_changes(&((module *)base)->memory, out);
}

static uint64_t *word_address(driver *base, uint32_t word) {
    return image_word_address(&((module *)base)->memory, word);
}

static uint64_t read_word(driver *base, uint32_t word) {
    return *word_address(base, word);
}

static void write_word(driver *base, uint32_t word, uint64_t value) {
    *word_address(base, word) = value;
}

static state_variable variable_at(driver *base, uint32_t word, unsigned byte) {
    return symbols_find(&((module *)base)->names, (char *)word_address(base, word) + byte);
}

static void set_probes(driver *base, target_probes probes) {
    ((module *)base)->probes = probes;
}

static heap_use heap(driver *base) {
    (void)base;
    return agent_heap();
}

static game_traits traits_of(const fh_game *game, const module_loader *loader, bool holds_all) {
    const target_costs *native = game->state_size ? &declared_costs : &automatic_costs;
    return (game_traits){.costs = loader->costs ? *loader->costs : *native,
                         .tick_hz = game->tick_hz,
                         .y_up = game->y_up,
                         .ignores_level = !game->start,
                         .has_key = game->key != NULL,
                         .has_frame = game->frame != NULL,
                         .has_draw = game->draw != NULL,
                         .draw_is_pure = loader->draw_is_pure,
                         .has_words = true,
                         .in_worker = true,
                         .can_vary = agent_exists,
                         .guards_files = agent_traps_calls(),
                         .holds_all = holds_all,
                         .can_hold_all = !holds_all && agent_exists};
}

static void start_level(module *self, const target_options *options) {
    const fh_game *game = &self->game;
    contract_apply(game, options->settings);
    region_list state = {0};
    if (game->state_size) {
        LIST_PUSH(&state, image_allocate(game->state_size));
        self->state = state.items[0].start;
    }
    self->names.declared = (region){.start = self->state, .size = game->state_size};
    memcpy((void *)&self->names.code, (const void *)&game->tick, sizeof self->names.code);
    enter(self, CALL_START);
    const char *refusal =
        game->start ? game->start(self->state, options->level, options->seed) : NULL;
    if (refusal) stop_refused("the game would not start this level: %s", refusal);
    run_threads(self);
    leave(self);
    self->heap_at_start = agent_heap().live;
    agent_started(&state);
    image_open(&self->memory, &state);
    LIST_FREE(&state);
}

driver *module_open(const module_loader *loader, const target_options *options,
                    game_status *status) {
    static module only; /* a game's globals allow one to a process */
    only = (module){.driver = {.describe = describe,
                               .step = step,
                               .observe = observe,
                               .frame = run_frame,
                               .draw = draw,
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
                    .loader = *loader,
                    .status = status,
                    .most_growth = (int64_t)(options->project->memory_mb << 20) / LEAST_SNAPSHOTS,
                    .junk = options->conditions.junk};
    const char *folder = options->project->folder;
    if (chdir(folder) != 0) stop_refused("%s: %s", folder, strerror(errno));
    agent_open(&(agent_options){options->seed, options->conditions, &only.depth});
    status->call = CALL_LOAD;
    struct error error;
    if (!contract_adopt(loader->load(options->project), &only.game, &error))
        stop_refused("%s: %s", loader->source, error.message);
    bool holds_all = agent_loaded(only.game.state_size != 0, only.game.tick_hz);
    only.driver.traits = traits_of(&only.game, loader, holds_all);
    if (options->level) start_level(&only, options);
    /* Describing reads the game's lists, and a list that does not end is the game's fault. */
    if (options->level) leave(&only);
    return &only.driver;
}

void module_find_entry(const char *path, const char *name, void *entry) {
    agent_inside = true; /* its constructors are its code too */
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    agent_inside = false;
    if (!library) stop_refused("cannot load the module: %s", dlerror());
    void *found = dlsym(library, name);
    if (!found)
        stop_refused("%s: does not export %s; define it as foothold/game.h declares", path, name);
    memcpy(entry, (const void *)&found, sizeof found);
}

static const fh_game *load_users_module(const struct project *project) {
    const fh_game *(*entry)(void);
    module_find_entry(project->module, "foothold_game", (void *)&entry);
    agent_inside = true;
    const fh_game *exported = entry();
    agent_inside = false;
    return exported;
}

static bool claims(const struct project *project) {
    return project->module != NULL;
}

static bool inspect(const struct project *project, game_info *out, struct error *error) {
    static const char asan_mark[] = "\0__asan_init";
    const char *named_at = project->module_from;
    if (!file_exists(project->module))
        return FAIL(error, "%s%sthe module %s does not exist; build the game first",
                    named_at ? named_at : "", named_at ? ": " : "", project->module);
    text content = {0};
    bool ok = file_read(project->module, (size_t)4 << 30, &content, error);
    if (ok) out->build = hash_bytes(content.items, content.count);
    if (ok) sources_warn_if_newer(project->module, &out->warnings);
    if (ok && agent_exists && memmem(content.items, content.count, asan_mark, sizeof asan_mark))
        ok = FAIL(error,
                  "%s: it was built with AddressSanitizer, which needs the heap that the "
                  "checker manages; build it without -fsanitize=address",
                  project->module);
    LIST_FREE(&content);
    return ok;
}

static driver *open_users_module(const target_options *options, game_status *status) {
    module_loader loader = {.load = load_users_module, .source = options->project->module};
    return module_open(&loader, options, status);
}

const target_kind module_kind = {.claims = claims, .inspect = inspect, .open = open_users_module};
