/* The files of init/templates. In them, @NAME@ stands for a value that plan.c supplies. */
#pragma once

#include "base/embedded.h"

extern const embedded_file init_templates[];
