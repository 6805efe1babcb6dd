/* For tests that run a real engine, which `./dev engines` provides. foothold_engine_test() in
 * tests/CMakeLists.txt builds one.
 *
 *     const char *folder = real_engine_project("love", FIXTURE, "adapter.lua", "levels = a\n");
 *     assert_status(FOOTHOLD("check", folder, "--only", "reach"), 0);
 *
 *     int main(void) {
 *         if (!real_engine_set_up("/usr/bin/love")) return TEST_SKIPPED;
 *         ... */
#ifndef SUPPORT_REAL_ENGINE_H
#define SUPPORT_REAL_ENGINE_H

#include "support/cli.h"

enum { TEST_SKIPPED = 77 };

/* Gives the test a HOME of its own, and a cache in the build folder. False if the file `needed`
 * is missing; but if FOOTHOLD_NEED_ENGINES is set, as in CI, that ends the test as failed. */
bool real_engine_set_up(const char *needed);

/* A new scratch folder with a foothold.ini that says `key` = `game`, so that routes are saved
 * there, and a copy of `adapter`. That leads from `game`, or is absolute. `more` follows the keys
 * of [game]. */
const char *real_engine_project(const char *key, const char *game, const char *adapter,
                                const char *more);

/* The words of the shapes in the report's first picture, as floats. See report/picture/frames.h. */
const char *real_engine_shapes(const cli_run *run);

#endif
