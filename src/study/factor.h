/* One thing that a sweep varies: a parameter, or the build of the game. */
#pragma once

#include "base/text.h"

enum { FACTOR_MOST_VALUES = 1000 };

#define FACTOR_DEFAULT "default"

typedef struct factor {
    char *name;
    string_list values; /* with ranges spelled out; FACTOR_DEFAULT is the game's own */
} factor;

typedef LIST(factor) factors;

/* Appends NAME=A,B,... in which a value may also be a range, LOW..HIGH or LOW..HIGH:STEP. */
bool factors_parse(factors *list, const char *typed, struct error *error);

void factors_free(factors *list);
