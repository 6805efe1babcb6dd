/* The twin of ../counter.c, as a program. */
#include <SDL.h>
#include <stdio.h>
#include <stdlib.h>

static double SPEED = 2;
static double x;
static int ticks;

int main(void) {
    SDL_Window *window;
    SDL_Renderer *renderer;
    if (SDL_Init(SDL_INIT_VIDEO) || SDL_CreateWindowAndRenderer(64, 64, 0, &window, &renderer))
        return 1;
    for (const volatile Uint8 *held = SDL_GetKeyboardState(NULL);;) {
        SDL_PumpEvents();
        SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
        ticks++;
        if (held[SDL_SCANCODE_R]) x += SPEED;
        if (held[SDL_SCANCODE_S]) puts("hello");
        if (held[SDL_SCANCODE_C]) abort();
        while (held[SDL_SCANCODE_H]) continue;
        SDL_RenderClear(renderer);
        SDL_RenderFillRect(renderer, &(SDL_Rect){(int)x, 0, 4, 8});
        SDL_RenderPresent(renderer);
    }
}
