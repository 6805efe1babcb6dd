/* The keys of a US keyboard, by SDL's names, which adapters use whatever their platform. */
#pragma once

typedef struct key {
    const char *name; /* in lower case: "space", "left shift", "keypad 0" */
    int scancode;     /* SDL's, which is the USB usage */
    int character;    /* SDL's keycode if that is ASCII, or 0 */
} key;

/* Ended by one with no name. */
extern const key keys[];

/* In any letter case. NULL if there is none. */
const key *key_named(const char *name);
const key *key_with_scancode(int scancode);
