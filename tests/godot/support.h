/* For tests that run the real Godot, which `./dev engines` provides.
 *
 *     const char *folder = godot_project(GODOT_FIXTURE("ledge"), "adapter.gd", "levels =
 * a.tscn\n"); assert_status(FOOTHOLD("check", folder, "--only", "reach"), 0);
 *
 *     int main(void) {
 *         if (!godot_set_up()) return GODOT_SKIPPED;
 *         ...
 *
 * An import takes seconds. It is kept in the build folder under the project's path, so use a
 * fixture where it lies, and do not copy it to the scratch folder. A project with no asset,
 * class_name, uid or @tool script needs no import at all, wherever it is. */
#ifndef GODOT_SUPPORT_H
#define GODOT_SUPPORT_H

#include "support/real_engine.h"

#define GODOT_FIXTURE(name) (SOURCE_DIR "/tests/godot/" name)
#define GODOT_EXAMPLE (SOURCE_DIR "/examples/godot")
#define GODOT_PROGRAM (SOURCE_DIR "/build/deps/bin/godot")

enum { GODOT_SKIPPED = TEST_SKIPPED };

/* As real_engine_set_up, and puts Godot on the PATH. */
bool godot_set_up(void);

/* As real_engine_project. */
const char *godot_project(const char *game, const char *adapter, const char *more);

/* A new copy of `game` to edit. It is in the same place for the same `name`, which no other test
 * program may use, so that its import is kept too. */
const char *godot_editable(const char *game, const char *name);

/* Runs Godot with no agent on the imported copy of `game`, headless, with these arguments:
 *     GODOT_PLAIN(GODOT_EXAMPLE, "--fixed-fps", "60", "-s", GODOT_FIXTURE("replay.gd")) */
#define GODOT_PLAIN(game, ...) godot_plain((game), WORDS(__VA_ARGS__))
const cli_run *godot_plain(const char *game, const char *const *arguments);

#endif
