/* Names for a game's memory, from the symbol tables of its files. For a worker. */
#ifndef CHECKS_DOCTOR_SYMBOLS_H
#define CHECKS_DOCTOR_SYMBOLS_H

#include "host/host.h"

/* The variable that holds `address`. Without a symbol for it, the word. */
region symbols_extent(const void *address);

/* "`dash_used`", "byte 24 of the state" or "the heap behind `level`". For free(). */
char *symbols_describe(host *running, const void *address);

#endif
