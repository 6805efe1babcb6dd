/* Fills in SDL's jump table. */
#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

#include "agent/stop.h"
#include "base/memory.h"
#include "target/program/sdl/sdl.h"

enum { FIRST_API_OF_SDL3 = 2, SLOTS_IN_2_0_18 = 762 };

typedef int32_t table_filler(uint32_t api, void *table, uint32_t bytes);

typedef struct jump_table {
    void **slots;
    uint32_t api, bytes;
    table_filler *fill;
} jump_table;

static const struct place {
    size_t offset;
    unsigned short in_sdl2, in_sdl3;
} places[] = {
#define FUNCTION(name, in_sdl2, in_sdl3, ...) {offsetof(sdl_functions, name), in_sdl2, in_sdl3},
#include "target/program/sdl/functions.inc"
#undef FUNCTION
};

int sdl_version;
sdl_functions sdl;

static jump_table chosen;
static sdl_functions replaced;

int sdl_succeed(void) {
    return sdl_version == 3;
}

static void replace_functions(void) {
    size_t count = chosen.bytes / sizeof(void *);
    sdl_version = chosen.api < FIRST_API_OF_SDL3 ? 2 : 3;
    if (count < SLOTS_IN_2_0_18)
        stop_refused("the game's SDL is older than 2.0.18; build it with a newer one");
    for (const struct place *place = places; place < places + COUNT_OF(places); place++) {
        size_t slot = sdl_version == 2 ? place->in_sdl2 : place->in_sdl3;
        if (!slot || slot >= count) continue;
        void *ours;
        memcpy((void *)&ours, (char *)&replaced + place->offset, sizeof ours);
        memcpy((char *)&sdl + place->offset, (void *)&chosen.slots[slot], sizeof ours);
        if (ours) chosen.slots[slot] = ours;
    }
}

void sdl_open(void) {
    sdl_video_open(&replaced);
    sdl_input_open(&replaced);
    if (!program_in_window) sdl_drawing_open(&replaced);
    if (chosen.slots) replace_functions();
}

/* The function with which the copy of SDL that has this table would fill it in. */
static table_filler *find_own_filler(const void *table) {
    Dl_info file;
    void *library = dladdr(table, &file) ? dlopen(file.dli_fname, RTLD_NOW | RTLD_NOLOAD) : NULL;
    void *found = library ? dlsym(library, "SDL_DYNAPI_entry") : NULL;
    Dl_info holder;
    if (!found || !dladdr(found, &holder) || holder.dli_fbase != file.dli_fbase)
        found = program_symbol("SDL_DYNAPI_entry");
    if (!found) found = program_symbol("initialize_jumptable"); /* after --gc-sections */
    if (!found)
        stop_refused("the game's SDL is linked statically, and its SDL_DYNAPI_entry has been left "
                     "out; link with -Wl,-u,SDL_DYNAPI_entry");
    table_filler *fill;
    memcpy((void *)&fill, (void *)&found, sizeof fill);
    return fill;
}

__attribute__((visibility("default"))) table_filler SDL_DYNAPI_entry;

/* sdl2-compat is an SDL2 that calls SDL3. The game's calls are those of SDL2, then. */
int32_t SDL_DYNAPI_entry(uint32_t api, void *table, uint32_t bytes) {
    table_filler *fill = find_own_filler(table);
    int32_t result = fill(api, table, bytes);
    if (result < 0 || (chosen.slots && chosen.api <= api)) return result;
    if (chosen.slots) chosen.fill(chosen.api, (void *)chosen.slots, chosen.bytes);
    chosen = (jump_table){(void **)table, api, bytes, fill};
    if (program_is_hosted) replace_functions();
    return result;
}
