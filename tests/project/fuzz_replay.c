/* A libFuzzer target: any replay is refused with its name, or reads back as it is written. */
#include <string.h>

#include "project/replay.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_round_trip(const replay *read) {
    text first = {0}, second = {0};
    replay again;
    struct error error;
    replay_format(read, &first);
    if (!replay_parse("f", first.items, first.count, &again, &error)) abort();
    replay_format(&again, &second);
    if (strcmp(first.items, second.items) != 0) abort();
    replay_free(&again);
    LIST_FREE(&first);
    LIST_FREE(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    replay read;
    struct error error;
    if (replay_parse("f", (const char *)data, size, &read, &error)) {
        check_round_trip(&read);
    } else if (strncmp(error.message, "f:", 2) != 0) {
        abort();
    }
    replay_free(&read);
    return 0;
}
