/* The few things that the browser cannot do in JavaScript. browser/native.mjs describes them. */
#ifndef SCRIPT_NATIVES_H
#define SCRIPT_NATIVES_H

#include "script/engine.h"

JSValue natives_new(void);

#endif
