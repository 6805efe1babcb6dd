#include "target/browser/loader.h"
#include "target/module/module.h"

const target_kind *const target_kinds[] = {&module_kind, &browser_kind, NULL};
