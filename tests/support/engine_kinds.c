/* Takes the place of target/kinds.c in foothold-engine. */
#include "support/engine.h"

const target_kind *const target_kinds[] = {&engine_kind, NULL};
