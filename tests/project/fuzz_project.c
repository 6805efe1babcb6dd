/* A libFuzzer target: any foothold.ini is read, or refused with its name. */
#include <string.h>

#include "project/project.h"

#define PATH SOURCE_DIR "/tests/project/foothold.ini"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void use_inputs(const struct project *project) {
    char *names[] = {"left", "right", "jump"};
    input_set set;
    struct error error;
    if (input_set_make(project, &(string_list){names, COUNT_OF(names), 0}, &set, &error) &&
        !set.masks.count)
        abort();
    input_set_free(&set);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* Without slashes, no pattern can walk the rest of the disk. */
    char *bytes = memory_copy(data, size);
    for (size_t i = 0; i < size; i++)
        if (bytes[i] == '/') bytes[i] = '_';
    struct project project;
    struct error error;
    if (project_parse(PATH, bytes, size, &project, &error)) {
        use_inputs(&project);
    } else if (strncmp(error.message, PATH ":", strlen(PATH ":")) != 0) {
        abort();
    }
    project_free(&project);
    free(bytes);
    return 0;
}
