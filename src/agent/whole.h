/* The agent in a program that owns its process, such as a game engine.
 *
 * A snapshot then holds all of the process's private memory, the main stack included, but for the
 * agent's own library and heap. The main thread has a second stack, outside every snapshot, on
 * which the checker's code runs while the game is paused. So a restore can change the very call in
 * which the game waits, and the game goes on from there. */
#pragma once

#include <stddef.h>

/* The limit on the main stack that the program must be started with. */
enum { WHOLE_STACK_BYTES = 8 << 20 };

/* Zeroed memory that every snapshot holds. */
void *whole_allocate(size_t size);

/* In the game's main thread: pauses it, and calls `checker`, which must not return. */
void whole_begin(void (*checker)(void));

/* For the checker: runs the game until it pauses. */
void whole_run(void);

/* The same, for work that is no part of the game: its clocks stand as before, afterwards. */
void whole_run_timeless(void);

/* In the game's main thread: returns when the checker next runs the game. */
void whole_pause(void);

/* As a display would: moves the clocks to `seconds` after the last frame, unless the game has slept
 * past that, and lets its other threads catch up. */
void whole_next_frame(double seconds);

/* The game's time, in seconds from any origin. */
double whole_now(void);
