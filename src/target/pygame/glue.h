/* The scripts of glue/, and what the checker and its library agree on in order to run them. */
#pragma once

#include "base/embedded.h"

extern const embedded_file pygame_glue[];

/* For `python -c`. Its arguments are the game's top folder, and then the game's own sys.argv. */
#define PYGAME_BOOT                                                                                \
    "exec(compile((lambda c: c.PYFUNCTYPE(c.c_char_p, c.c_char_p)(('foothold_pygame_glue', "       \
    "c.pythonapi)))(__import__('ctypes'))(b'boot.py'), '<foothold boot>', 'exec'), {})"

/* Names a descriptor that holds what fc-list has printed. */
#define PYGAME_FONTS_VARIABLE "FOOTHOLD_FONTS"
