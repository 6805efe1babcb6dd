/* Reading a script of many megabytes, which would take seconds in JavaScript. Offsets count UTF-16
 * units, as a JavaScript string's do. window/native.mjs describes the results. */
#pragma once

#include <quickjs/quickjs.h>

JSValue bundle_braces(JSContext *context, JSValueConst self, int count, JSValueConst *arguments);
JSValue bundle_mappings(JSContext *context, JSValueConst self, int count, JSValueConst *arguments);
JSValue bundle_base64(JSContext *context, JSValueConst self, int count, JSValueConst *arguments);
