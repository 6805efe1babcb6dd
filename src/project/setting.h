/* Values for a game's parameters, by name. A bool is 0 or 1. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

typedef struct setting {
    char *name;
    double value;
} setting;

/* Empty when zeroed. Owns its names. */
typedef LIST(setting) settings;

/* Sets `name`, replacing any earlier value. */
void settings_put(settings *list, const char *name, double value);

/* The setting called `name`, or NULL. */
const setting *settings_find(const settings *list, const char *name);

/* Reads a finite number, true or false. */
bool setting_parse_value(const char *typed, double *value, struct error *error);

/* Reads NAME=VALUE, where VALUE is a number, true or false, and puts it in `list`. */
bool settings_parse(settings *list, const char *assignment, struct error *error);

void settings_free(settings *list);
