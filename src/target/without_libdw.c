/* Takes the place of the files that read debug information, in a build without libdw. */
#include "target/module/sources.h"
#include "target/program/executable.h"

void sources_warn_if_newer(const char *what, const char *module, string_list *warnings) {
    (void)what, (void)module, (void)warnings;
}

const char *executable_fault(const text *content) {
    (void)content;
    return "cannot be read, since this foothold was built without libdw";
}
