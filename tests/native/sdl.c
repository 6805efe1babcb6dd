/* Real SDL, with every subsystem. A door opens once its timer has fired and a second of sound has
 * been mixed, each on a thread of SDL's own. */
#include <SDL.h>

#include "runner.h"

enum { SAMPLE_RATE = 8000 };

static SDL_atomic_t samples_mixed, timer_fired;

static void mix(void *unused, Uint8 *samples, int count) {
    (void)unused;
    SDL_memset(samples, 0, (size_t)count);
    SDL_AtomicAdd(&samples_mixed, count);
}

static Uint32 fire(Uint32 interval, void *unused) {
    (void)interval, (void)unused;
    SDL_AtomicSet(&timer_fired, 1);
    return 0;
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)state, (void)level, (void)seed;
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    SDL_setenv("SDL_AUDIODRIVER", "dummy", 1);
    SDL_AudioSpec sound = {
        .freq = SAMPLE_RATE, .format = AUDIO_S8, .channels = 1, .samples = 512, .callback = mix};
    if (SDL_Init(SDL_INIT_EVERYTHING) != 0 || SDL_OpenAudio(&sound, NULL) != 0 ||
        !SDL_AddTimer(500, fire, NULL))
        return SDL_GetError();
    SDL_PauseAudio(0);
    return NULL;
}

static void tick(void *state, uint32_t held) {
    (void)state;
    for (SDL_Event event; SDL_PollEvent(&event);) continue;
    bool open = SDL_AtomicGet(&timer_fired) && SDL_AtomicGet(&samples_mixed) > SAMPLE_RATE;
    runner_tick(held, open ? 1000 : 92);
}

static void observe(const void *state, fh_view *view) {
    (void)state;
    runner_observe(view, (uint64_t)SDL_AtomicGet(&samples_mixed));
}

const fh_game *foothold_game(void) {
    static const char *const levels[] = {"1", NULL};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .buttons = runner_buttons,
                                 .levels = levels,
                                 .params = runner_params,
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
