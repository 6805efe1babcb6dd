#include "target/engine/request.h"

#include <sys/stat.h>
#include <unistd.h>

void request_write(const engine_request *request, text *out) {
    WIRE_PUT(out, request->plain);
    wire_put_optional(out, request->level);
    wire_put_string(out, request->changes);
    wire_put_string(out, request->adapter);
    wire_put_string(out, request->source);
}

bool request_read(engine_request *out) {
    const char *named = getenv(REQUEST_VARIABLE);
    int file = named ? (int)strtol(named, NULL, 10) : -1;
    struct stat about;
    if (fstat(file, &about) != 0) return false;
    text bytes = {memory_new((size_t)about.st_size, 1), (size_t)about.st_size, 0};
    bool whole = pread(file, bytes.items, bytes.count, 0) == about.st_size;
    close(file);
    wire in = wire_open(&bytes);
    WIRE_GET(&in, out->plain);
    out->level = wire_get_optional(&in);
    out->changes = wire_get_string(&in);
    out->adapter = wire_get_string(&in);
    out->source = wire_get_string(&in);
    LIST_FREE(&bytes);
    return whole && !in.cut_short;
}
