/* Takes the place of a function wherever it lies: in a shared library or linked statically, hidden
 * or called directly. Its first instructions are overwritten with a jump.
 *
 * Code is in no snapshot, so a restore leaves a redirection as it stands. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef void (*any_function)(void);

enum { JUMP_BYTES = 12 };

typedef struct redirection {
    const char *name;
    any_function to; /* NULL: it returns at once, for which a function of any length has room */

    any_function from; /* NULL if the program has no such function, which is then left out */
    unsigned char saved[JUMP_BYTES];
    bool is_on;
} redirection;

#define REDIRECT(function, replacement)                                                            \
    { .name = #function, .to = (any_function)(replacement) }

/* Looks in the executable, in what its libraries export, and then among the hidden functions of the
 * library that exports `neighbor`, which may be NULL. Returns NULL if there is none. */
any_function redirect_find_one(const char *name, const char *neighbor);

void redirect_find(redirection *all, size_t count, const char *neighbor);

/* While one is off, `from` may be called as it was. */
void redirect_set(redirection *all, size_t count, bool on);
