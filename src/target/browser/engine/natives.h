/* The few things that the browser cannot do in JavaScript. window/native.mjs describes them. */
#ifndef TARGET_BROWSER_ENGINE_NATIVES_H
#define TARGET_BROWSER_ENGINE_NATIVES_H

#include "target/browser/engine/engine.h"

JSValue natives_new(void);

#endif
