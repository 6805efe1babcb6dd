/* Runs a libFuzzer target without libFuzzer. The target itself aborts if a promise is broken. */
#include <glob.h>

#include "support/scratch.h"
#include "support/test.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void seeds_and_their_prefixes_are_read_or_refused(void **state) {
    (void)state;
    glob_t seeds;
    assert_int_equal(glob(SEEDS, 0, NULL, &seeds), 0);
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        const char *seed = scratch_read(seeds.gl_pathv[i]);
        size_t size = strlen(seed), step = size / 200 + 1;
        for (size_t cut = 0; cut <= size; cut += step)
            assert_int_equal(LLVMFuzzerTestOneInput((const uint8_t *)seed, size - cut), 0);
    }
    globfree(&seeds);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeds_and_their_prefixes_are_read_or_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
