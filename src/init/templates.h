/* The files of init/templates. In them, @NAME@ stands for a value that plan.c supplies. */
#ifndef INIT_TEMPLATES_H
#define INIT_TEMPLATES_H

#include "base/embedded.h"

extern const embedded_file init_templates[];

#endif
