/* The variables that C or C++ sources declare, by a glance at their text: globals, the members of
 * structs and classes, and the locals of `main`. Macros are not expanded. */
#pragma once

#include "base/text.h"

#define OWNER_MAIN "main()"

typedef struct declared {
    char *owner; /* a struct or class, OWNER_MAIN, or "" for a global */
    char *type;  /* its last word, so a smart pointer or a vector has that of what it holds */
    char *name;  /* "" for a base class, or for what a typedef stands for */
    bool is_static, is_array;
} declared;

typedef LIST(declared) declarations;

void declarations_read(const char *code, declarations *out);
void declarations_free(declarations *all);
