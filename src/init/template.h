/* The files of target/KIND/init, by their bare names. In them, @NAME@ stands for a value. */
#pragma once

#include "base/embedded.h"
#include "init/plan.h"

extern const embedded_file init_templates[];

/* Pairs of an @NAME@ and its value. NULL stands for none. */
#define VALUES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* For free(). @FOOTHOLD@ is always the command that runs this program. */
char *template_fill(const char *template, const char *const *values);

/* Plans a file. `name` is borrowed for as long as the plan lives. */
void template_add_file(init_plan *plan, const char *name, const char *template,
                       const char *const *values);

/* `path` as a value in foothold.ini, for free(). */
char *config_quote(const char *path);

/* Appends a space, `flag` and `path` to a shell command. */
void command_add_path(text *command, const char *flag, const char *path);
