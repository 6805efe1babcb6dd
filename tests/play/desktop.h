/* An X server of the test's own, and real key presses on it. A window's title says what it shows,
 * so no test need wait for a fixed time. */
#ifndef TESTS_PLAY_DESKTOP_H
#define TESTS_PLAY_DESKTOP_H

#include "support/cli.h"

enum { DESKTOP_SKIPPED = 77 };

/* False, having said so, if Xvfb or xdotool is missing. */
bool desktop_exists(void);

/* The set-up and the tear-down of a group of tests. */
int desktop_start(void **unused);
int desktop_stop(void **unused);

/* Whether the program succeeds. */
bool desktop_run(const char *const *words);

#define XDO(...) assert_true(desktop_run(WORDS(XDOTOOL, __VA_ARGS__)))

/* It also gives the window the keyboard, which no window manager is here to do. */
void await_title(const char *pattern);

void hold_until(const char *key, const char *pattern);

/* Plays the game "witness", which LÖVE and pygame each have a twin of, to a win, and closes its
 * window. On the way it uses the mouse and keys that are no buttons, which must not reach the game.
 */
void win_in_witness(void);

#endif
