/* The files of script/browser, which the build puts inside the engine. */
#ifndef TARGET_BROWSER_ENGINE_EMBEDDED_H
#define TARGET_BROWSER_ENGINE_EMBEDDED_H

#include "base/embedded.h"

extern const embedded_file embedded_files[];

#endif
