/* Takes the place of target/kinds.c in foothold-engine. */
#include "support/engine.h"

const target_kind *const target_kinds[] = {&quick_engine_kind, &engine_kind, NULL};
