#include "tiled/files.h"

#include "tiled/scalar.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct tiled_file {
    const char *key, *kind;
    void *content; /* NULL while it is being read */
    struct tiled_file *next;
} tiled_file;

/* Reads to the end rather than asking for the size, which a pipe does not have. */
char *tiled_read_disk(const char *path, size_t *size) {
    FILE *stream = fopen(path, "rb");
    if (!stream) return NULL;
    char *bytes = NULL;
    bool done = false;
    *size = 0;
    for (size_t room = 1 << 16; !done; room *= 4) {
        if (room > TILED_MAX_FILE_BYTES) room = TILED_MAX_FILE_BYTES + 1;
        char *grown = realloc(bytes, room);
        if (!grown) break;
        bytes = grown;
        *size += fread(bytes + *size, 1, room - *size, stream);
        if (ferror(stream)) break;
        done = feof(stream) || *size > TILED_MAX_FILE_BYTES;
    }
    int cause = errno;
    fclose(stream);
    if (!done) free(bytes);
    errno = cause;
    return done ? bytes : NULL;
}

static bool begins(const char *bytes, size_t size, const char *mark) {
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

/* The content decides the format, since the same endings are used for both. */
static const tiled_node *parse(tiled_loader *loader, const char *path, const char *kind,
                               const char *bytes, size_t size) {
    size_t start = begins(bytes, size, "\xef\xbb\xbf") ? 3 : 0, at = start;
    bool wide = begins(bytes, size, "\xff\xfe") || begins(bytes, size, "\xfe\xff");
    if (wide) at = 2;
    while (at < size && (tiled_is_space(bytes[at]) || (wide && !bytes[at]))) at++;
    const char *cause = "this is neither XML nor a JSON object, so it is not a Tiled file";
    if (at == size)
        cause = "the file is empty";
    else if (bytes[at] == '<')
        return tiled_parse_xml(loader, path, bytes, size);
    else if (bytes[at] == '{' && wide)
        cause = "this JSON is in UTF-16; save it as UTF-8";
    else if (bytes[at] == '{')
        return tiled_parse_json(loader, path, bytes + start, size - start, kind);
    else if (begins(bytes, size, "version https://git-lfs"))
        cause = "this is a Git LFS pointer; run `git lfs pull` to get the file";
    tiled_fail(loader, FH_TILED_MALFORMED, (tiled_site){path, 1}, "%s", cause);
    return NULL;
}

const tiled_node *tiled_open(tiled_loader *loader, const char *path, const char *kind,
                             tiled_site from) {
    size_t size = 0;
    char *bytes = loader->source(path, &size);
    if (!bytes) {
        bool named = from.line > 0;
        tiled_fail(loader, FH_TILED_UNREADABLE, from, "cannot read the %s%s%.400s: %s", kind,
                   named ? " " : "", named ? path : "", strerror(errno));
        return NULL;
    }
    loader->site = (tiled_site){path, 0};
    if (size > TILED_MAX_FILE_BYTES)
        tiled_fail(loader, FH_TILED_TOO_LARGE, loader->site, "the file is larger than %d MiB",
                   TILED_MAX_FILE_BYTES >> 20);
    const tiled_node *root =
        tiled_charge(loader, size, 1) ? parse(loader, path, kind, bytes, size) : NULL;
    free(bytes);
    if (!root || tiled_is(root, kind)) return root;
    tiled_fail(loader, FH_TILED_MALFORMED, root->site, "expected a %s, but this is a \"%.80s\"",
               kind, root->name);
    return NULL;
}

/* From the root, a drive, or the scheme of a URL. */
static bool is_absolute(const char *path) {
    size_t first = strcspn(path, "/\\");
    return path[first] && (first == 0 || path[first - 1] == ':');
}

static size_t folder_length(const char *path) {
    size_t length = strlen(path);
#ifdef _WIN32
    while (length > 0 && path[length - 1] != '/' && path[length - 1] != '\\') length--;
#else
    while (length > 0 && path[length - 1] != '/') length--;
#endif
    return length;
}

const char *tiled_resolve(tiled_loader *loader, const tiled_node *node, const char *reference) {
    size_t length = strlen(reference);
    if (length == 0) return "";
    size_t folder = is_absolute(reference) ? 0 : folder_length(node->site.file);
    char *path = tiled_keep(loader, folder + length + 1, 1);
    if (!path) return "";
    memcpy(path, node->site.file, folder);
    memcpy(path + folder, reference, length + 1);
    for (char *c = strchr(path + folder, '\\'); c; c = strchr(c, '\\')) *c = '/';
    return path;
}

/* `path` without "." and "x/..", so that two ways to one file compare equal. Files are still opened
 * as written, because "x" may be a link. */
static const char *key_of(tiled_loader *loader, const char *path) {
    char *key = tiled_scratch(loader, strlen(path) + 2, 1);
    if (!key) return "";
    size_t used = 0, names = 0;
    if (*path == '/') key[used++] = '/';
    while (*path) {
        size_t length = strcspn(path, "/");
        bool up = length == 2 && begins(path, length, "..");
        if (up && names > 0) {
            used--, names--;
            while (used > 0 && key[used - 1] != '/') used--;
        } else if (length > 1 || (length == 1 && *path != '.')) {
            memcpy(key + used, path, length);
            used += length;
            key[used++] = '/';
            names += !up;
        }
        path += length + (path[length] == '/');
    }
    key[used] = '\0';
    return key;
}

void *tiled_follow(tiled_loader *loader, const tiled_node *node, const char *reference,
                   const char *kind, tiled_file_reader *read) {
    const char *path = tiled_resolve(loader, node, reference);
    const char *key = key_of(loader, path);
    if (!tiled_ok(loader)) return NULL;
    for (const tiled_file *file = loader->files; file; file = file->next) {
        if (strcmp(file->key, key) != 0 || strcmp(file->kind, kind) != 0) continue;
        if (!file->content)
            tiled_fail(loader, FH_TILED_MALFORMED, node->site, "the %s %.400s leads back to itself",
                       kind, path);
        return file->content;
    }
    if (loader->file_count++ == TILED_MAX_FILES)
        tiled_fail(loader, FH_TILED_TOO_LARGE, node->site, "the map refers to more than %d files",
                   TILED_MAX_FILES);
    if (loader->chain == TILED_MAX_CHAIN)
        tiled_fail(loader, FH_TILED_TOO_LARGE, node->site,
                   "files refer to one another more than %d deep", TILED_MAX_CHAIN);
    tiled_file *file = tiled_scratch(loader, 1, sizeof *file);
    if (!file) return NULL;
    *file = (tiled_file){key, kind, NULL, loader->files};
    loader->files = file;
    const tiled_node *root = tiled_open(loader, path, kind, node->site);
    if (!root) return NULL;
    loader->chain++;
    file->content = read(loader, root);
    loader->chain--;
    return tiled_ok(loader) ? file->content : NULL;
}
