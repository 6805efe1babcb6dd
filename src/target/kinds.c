#include "target/browser/loader.h"
#include "target/godot/godot.h"
#include "target/love/love.h"
#include "target/module/module.h"
#include "target/program/program.h"
#include "target/pygame/pygame.h"

const target_kind *const target_kinds[] = {&module_kind,  &godot_kind,   &love_kind, &pygame_kind,
                                           &program_kind, &browser_kind, NULL};
