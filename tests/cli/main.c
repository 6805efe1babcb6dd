/* An argument picks tests by name, with * for any text. */
#include "cli/fixture.h"

int main(int count, char **words) {
    if (count > 1) cmocka_set_test_filter(words[1]);
    return run_errors_tests() + run_routes_tests() + run_output_tests() + run_folder_tests() +
               run_ci_tests() + run_faults_tests() + run_progress_tests() !=
           0;
}
