/* The few things that the browser cannot do in JavaScript. window/native.mjs describes them. */
#pragma once

#include "target/browser/engine/engine.h"

JSValue natives_new(void);
