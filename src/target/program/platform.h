/* What a platform (SDL2, SDL3, raylib) and the rest of foothold-program.so know of each other.
 *
 * A platform takes the place of a few of its library's functions. It ends frames, puts keys where
 * the game looks for them, and says what is drawn. The library is also loaded into any program
 * that the game runs, where program_is_hosted is false and a platform must change nothing.
 *
 * This library's statics are in no snapshot. What changes as the game plays belongs in memory from
 * malloc or whole_allocate, made before the first frame ends. */
#pragma once

#include <foothold/canvas.h>

#include "target/program/keys.h"

typedef struct platform {
    /* For the game's next frame. A key may go down and up again before it. */
    void (*send_key)(const key *which, bool down);

    /* The same for the mouse's left button, at a pixel of the window. If `down` is as it was, the
     * mouse moves there. */
    void (*send_mouse)(int x, int y, bool down);

    /* In a window: sets the title, puts the last frame on the screen, and passes each of the
     * window's real events to program_note_key or program_note_control instead of the game. */
    void (*show)(const char *title);

    /* A picture is of one more frame, which is then undone. `look` is optional, and comes before
     * that frame. `draw` comes after it, and calls program_clear and then program_draw. */
    void (*look)(void);
    void (*draw)(void);
} platform;

extern bool program_is_hosted;
extern bool program_is_playing; /* the level has begun */

/* The game has a real window, and draws for real, but a frame is not shown until `show`. */
extern bool program_in_window;

/* The game has presented a frame. Returns when it is to run the next. */
void program_end_frame(const platform *from);

/* The game is closing its window. Many small ones leave their loop once they are won or lost, with
 * no frame to show it. */
void program_end_last_frame(const platform *from);

/* The game has looked for input. If it keeps doing that and presents nothing, as a pause screen
 * may, this ends a frame for it. */
void program_note_poll(const platform *from);

/* The game has asked that a frame wait for the display, or that it not. */
void program_note_vsync(bool is_on);

double program_tick_seconds(void);

void program_note_key(const key *which, bool down, bool repeats);
void program_note_control(const char *name); /* WINDOW_CLOSED or WINDOW_UNFOCUSED */

/* A function or a variable in the executable's own symbol table, or NULL. This finds those of a
 * library that is linked statically. */
void *program_symbol(const char *name);

/* The same, in the library that holds `address`, unless that is stripped. */
void *program_symbol_beside(const void *address, const char *name);

/* Visits the name of each symbol that the executable takes from a library. */
void program_visit_imports(void (*visit)(const char *name));

/* Drawing, in the screen's coordinates. A platform need not work out any shapes unless they are
 * wanted, which holds for a whole frame. */

extern bool program_wants_shapes;

/* Optional, before program_clear: what the screen shows of the world, unless the adapter says. */
void program_note_camera(fh_box camera);

void program_clear(double width, double height, fh_color background);
void program_draw(const fh_shape *shape);
