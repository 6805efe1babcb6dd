/* The syntax of foothold.ini. The caller's tables say which sections and keys there are and where
 * their values go; this reads the file into them and refuses whatever they do not list.
 *
 * To add a key, add a row to its section's keys. To add a section, add a row to the sections. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct config_key config_key;

/* One value, or one item of a list. Everything is borrowed for the call. */
typedef struct config_value {
    const config_key *key;
    const char *typed; /* without quotes, comment or outer spaces; never empty */
    const char *from;  /* "FILE:LINE" */
    void *record;      /* what the section fills in */
    void *field;       /* the key's place in the record */
    bool quoted;
} config_value;

struct config_key {
    const char *name; /* in lower case */
    /* Stores the value. The reader puts the file, line and key before an error. */
    bool (*read)(const config_value *value, struct error *error);
    size_t offset;      /* of the field in the record */
    bool list;          /* `read` gets each item in turn */
    double least, most; /* for numbers */
};

typedef enum config_naming { CONFIG_UNNAMED, CONFIG_MAY_BE_NAMED, CONFIG_NAMED } config_naming;

/* [kind], or [kind NAME]. */
typedef struct config_section {
    const char *kind; /* in lower case */
    const config_key *keys;
    size_t key_count;
    config_naming naming;
    /* Returns the record to fill in, which must stay put until the next call, or NULL with an
     * error. It is called even for a section with no keys. `name` may be NULL. Without this
     * function, the record is the root. */
    void *(*open)(void *root, const char *name, const char *from, struct error *error);
} config_section;

/* Reads a file's bytes into `root`. Errors name the file and line. */
bool config_parse(const char *path, const char *bytes, size_t size, const config_section *sections,
                  size_t section_count, void *root, struct error *error);

/* Readers for the common kinds of field. */
bool config_read_string(const config_value *value,
                        struct error *error); /* char *, freeing the old one */
bool config_read_bool(const config_value *value, struct error *error);
bool config_read_count(const config_value *value, struct error *error);  /* uint64_t */
bool config_read_number(const config_value *value, struct error *error); /* double */
