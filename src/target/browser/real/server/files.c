#include "target/browser/real/server/files.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"

#define SCRIPT "text/javascript; charset=utf-8"

/* Browsers tell pictures, sounds and fonts by their content. */
static const char *type_of(const char *path) {
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".htm", "text/html; charset=utf-8"},
        {".js", SCRIPT},
        {".mjs", SCRIPT},
        {".json", "application/json"},
        {".css", "text/css"},
        {".svg", "image/svg+xml"},
        {".xml", "text/xml"},
        {".tmx", "text/xml"},
        {".png", "image/png"},
        {".jpg", "image/jpeg"},
        {".wasm", "application/wasm"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (path_ends_with(path, types[i][0])) return types[i][1];
    return "application/octet-stream";
}

struct MHD_Response *files_respond_with(const char *content, const char *type) {
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(content), (void *)content, MHD_RESPMEM_MUST_COPY);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    return response;
}

/* The rest of `path`, or NULL if it does not begin with `folder`. */
static const char *after(const char *folder, const char *path) {
    return strncmp(path, folder, strlen(folder)) == 0 ? path + strlen(folder) : NULL;
}

static const char *find_module(const embedded_file *table, const char *folder, const char *path) {
    const char *name = after(folder, path);
    for (; name && table->name; table++)
        if (strcmp(table->name, name) == 0) return (const char *)table->source;
    return NULL;
}

static struct MHD_Response *respond_from_disk(const served_files *files, const char *path) {
    const char *unserved = after("@project/", path), *served = after(files->base, path);
    if (!unserved && !served) return NULL;
    char *name = unserved ? string_copy(unserved) : string_format("%s%s", files->root, served);
    char *absolute = path_inside(files->folder, name);
    free(name);
    int file = absolute ? open(absolute, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    free(absolute);
    if (file < 0) return NULL;
    struct stat info;
    if (fstat(file, &info) != 0 || !S_ISREG(info.st_mode) || fcntl(file, F_SETFL, 0) != 0) {
        close(file);
        return NULL;
    }
    struct MHD_Response *response = MHD_create_response_from_fd64((uint64_t)info.st_size, file);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type_of(path));
    return response;
}

struct MHD_Response *files_respond(const served_files *files, const char *path) {
    const char *content = find_module(page_modules, OWN_FOLDER "real/page/", path);
    if (!content) content = find_module(shared_modules, OWN_FOLDER "window/", path);
    /* The sandbox's other modules imitate what is real here. */
    if (!content && after(OWN_FOLDER "window/", path))
        content = "export * from '../real/page/platform.mjs';";
    for (size_t i = 0; !content && i + 1 < files->edited.count; i += 2)
        if (strcmp(files->edited.items[i], path) == 0) content = files->edited.items[i + 1];
    return content ? files_respond_with(content, type_of(path)) : respond_from_disk(files, path);
}
