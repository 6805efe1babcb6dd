/* The files of script/browser, which the build puts inside the engine. */
#ifndef SCRIPT_EMBEDDED_H
#define SCRIPT_EMBEDDED_H

typedef struct embedded_file {
    const char *name;
    const unsigned char *source; /* NUL-ended */
} embedded_file;

/* Ended by a NULL name. */
extern const embedded_file embedded_files[];

#endif
