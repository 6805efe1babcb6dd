/* The files of script/browser, which the build puts inside the engine. */
#ifndef SCRIPT_EMBEDDED_H
#define SCRIPT_EMBEDDED_H

#include "base/embedded.h"

extern const embedded_file embedded_files[];

#endif
