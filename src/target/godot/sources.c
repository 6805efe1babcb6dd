#include "target/godot/sources.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/cache.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/table.h"
#include "project/output.h"
#include "project/project.h"
#include "project/replay.h"

enum {
    MOST_TEXT_BYTES = 1 << 30,
    /* A file may change again within one step of its file system's clock, and keep its times. */
    SETTLE_SECONDS = 3,
};

/* Godot reads these as they are when the game asks for them. */
#define NEVER_IMPORTED ".cfg .gdshader .gdshaderinc .ini .json .md .txt "

/* What other tools leave about. Each new one would change the build, or cost an import. */
#define LITTER ".bak .log .orig .tmp "

bool godot_has_extension(const char *path, const char *extensions) {
    const char *dot = strrchr(path_name(path), '.'), *at = extensions;
    for (; dot && (at = strcasestr(at, dot)); at++)
        if (at[strlen(dot)] == ' ') return true;
    return false;
}

static const char *next_line(const char *line) {
    line = strchrnul(line, '\n');
    return *line ? line + 1 : line;
}

static bool line_has(const char *line, const char *part) {
    return memmem(line, strcspn(line, "\n"), part, strlen(part));
}

const char *godot_setting(const char *config, const char *key) {
    for (const char *line = config; *line; line = next_line(line)) {
        if (!string_starts_with(line, key)) continue;
        const char *sign = line + strlen(key) + strspn(line + strlen(key), " \t");
        if (*sign == '=') return sign + 1 + strspn(sign + 1, " \t");
    }
    return NULL;
}

bool godot_has_plugins(const char *config) {
    const char *section = strstr(config, "[editor_plugins]");
    const char *enabled = section ? godot_setting(section, "enabled") : NULL;
    return enabled && line_has(enabled, "\"");
}

/* The import lists the classes that have names. Their declarations come before any member, so the
 * key is of the code down to the last line that may be part of one. */
static uint64_t script_key(const char *script, uint64_t whole) {
    uint64_t code = 0, key = 0;
    bool named = false, continued = false;
    if (string_starts_with(script, "\xEF\xBB\xBF")) script += 3;
    for (const char *line = script; *line; line = next_line(line)) {
        size_t length = strcspn(line, "\r\n");
        if (!length || *line == '#') continue;
        code = hash_add(code, hash_bytes(line, length));
        bool declares =
            continued || string_starts_with(line, "class_name") ||
            string_starts_with(line, "extends") ||
            (*line == '@' && (line_has(line, "class_name") || line_has(line, "extends")));
        /* The editor runs a tool script, perhaps to import something. */
        if (*line == '@' && line_has(line, "@tool")) return whole;
        named |= declares && line_has(line, "class_name");
        continued = declares && line[length - 1] == '\\';
        if (declares) key = code;
    }
    return named ? key : 0;
}

/* The rest of the opening tag holds a count that changes with most edits. */
static uint64_t resource_key(const char *resource) {
    const char *tag = strstr(resource, "[gd_");
    if (!tag || !line_has(tag, "uid://")) return 0;
    const char *uid = strstr(tag, "uid://");
    return hash_bytes(uid, strcspn(uid, "\"\n"));
}

static bool read_source(const char *path, bool has_plugins, godot_source *source,
                        struct error *error) {
    if (!godot_has_extension(path, ".gd .godot .tres .tscn ")) {
        if (!file_hash(path, &source->content, error)) return false;
        if (has_plugins || !godot_has_extension(path, NEVER_IMPORTED) ||
            strcmp(source->path, "override.cfg") == 0)
            source->import_key = source->content;
        return true;
    }
    text content = {0};
    bool ok = file_read(path, MOST_TEXT_BYTES, &content, error);
    if (ok) {
        source->content = source->import_key = hash_bytes(content.items, content.count);
        bool is_script = godot_has_extension(path, ".gd ");
        if (is_script && !(has_plugins && string_starts_with(source->path, "addons/")))
            source->import_key = script_key(content.items, source->content);
        if (godot_has_extension(path, ".tres .tscn "))
            source->import_key = resource_key(content.items);
        source->names_csharp = !is_script && strstr(content.items, ".cs\"");
    }
    LIST_FREE(&content);
    return ok;
}

static uint64_t stamp_of(const struct stat *info, bool has_plugins) {
    if (time(NULL) - info->st_ctime < SETTLE_SECONDS) return 0;
    const int64_t facts[] = {
        (int64_t)info->st_ino, info->st_size,         info->st_mtim.tv_sec, info->st_mtim.tv_nsec,
        info->st_ctim.tv_sec,  info->st_ctim.tv_nsec, has_plugins};
    return hash_bytes(facts, sizeof facts);
}

/* An output folder may hold the game's files too, so only those in its manifest are left out. */
static void note_outputs(const char *folder, table *outputs) {
    char *path = path_join(folder, MANIFEST_FILE);
    text manifest = {0};
    struct error ignored;
    bool found = file_read(path, MOST_TEXT_BYTES, &manifest, &ignored);
    for (const char *line = manifest.items; found && *line; line = next_line(line)) {
        int length = (int)strcspn(line, "\n") - HASH_DIGITS - 1;
        if (length <= 0) continue;
        char *output = string_format("%s/%.*s", folder, length, line + HASH_DIGITS + 1);
        table_add(outputs, hash_string(output));
        free(output);
    }
    LIST_FREE(&manifest);
    free(path);
}

static bool is_litter_or_ours(const FTSENT *entry, const table *outputs) {
    const char *name = entry->fts_name;
    return godot_has_extension(name, LITTER) || path_ends_with(name, "~") ||
           strcmp(name, PROJECT_FILE) == 0 || path_ends_with(name, REPLAY_SUFFIX) ||
           table_find(outputs, hash_string(entry->fts_path)) ||
           (strcmp(entry->fts_parent->fts_name, JOURNAL_FOLDER) == 0 &&
            strspn(name, "0123456789abcdef") == HASH_DIGITS && name[HASH_DIGITS] == '-');
}

/* A link to a folder above the project would bring in all its neighbours, and then itself. */
static bool is_cache_or_above(const char *path, const char *project, const char *cache) {
    char *real = path_absolute(path), *above = path_join(real, "");
    bool found = strcmp(real, cache) == 0 || string_starts_with(project, above);
    free(above);
    free(real);
    return found;
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const godot_source *)a)->path, ((const godot_source *)b)->path);
}

static bool scan(const char *folder, const char *config, const godot_sources *before,
                 godot_sources *out, string_list *warnings, struct error *error) {
    const char *hides = godot_setting(config, "config/use_hidden_project_data_directory");
    bool shows_data = hides && string_starts_with(hides, "false"),
         plugins = godot_has_plugins(config);
    char *cache = cache_folder(), *root = path_absolute(folder);
    table outputs = {0};
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_LOGICAL, NULL);
    if (!walk) memory_exhausted();
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        const char *name = entry->fts_name, *path = entry->fts_path;
        const char *inside = entry->fts_level ? path + strlen(root) + (root[1] != '\0') : "";
        bool hidden = entry->fts_level && name[0] == '.' && strcmp(name, ".gdignore") != 0;
        if (entry->fts_info == FTS_D) {
            if (hidden || (shows_data && strcmp(inside, "godot") == 0) ||
                (entry->fts_level &&
                 (strcmp(name, DEFAULT_FOLDER) == 0 || is_cache_or_above(path, root, cache))))
                fts_set(walk, entry, FTS_SKIP);
            else
                note_outputs(path, &outputs);
        } else if (hidden || is_litter_or_ours(entry, &outputs)) {
            continue;
        } else if (entry->fts_info == FTS_DNR ||
                   (entry->fts_info == FTS_F && access(path, R_OK) != 0)) {
            LIST_PUSH(warnings,
                      string_format("res://%s cannot be read, so it is left out", inside));
        } else if (entry->fts_info == FTS_F) {
            godot_source source = {.stamp = stamp_of(entry->fts_statp, plugins)};
            const godot_source *known = godot_sources_find(before, inside);
            bool unchanged = known && source.stamp && known->stamp == source.stamp;
            if (unchanged) source = *known;
            source.path = string_copy(inside);
            ok = unchanged || read_source(path, plugins, &source, error);
            LIST_PUSH(out, source);
        }
    }
    fts_close(walk);
    table_free(&outputs);
    free(root);
    free(cache);
    return ok;
}

bool godot_sources_scan(const char *folder, const godot_sources *before, godot_sources *out,
                        string_list *warnings, struct error *error) {
    char *path = path_join(folder, GODOT_PROJECT_FILE);
    text config = {0};
    bool ok = file_read(path, MOST_TEXT_BYTES, &config, error) &&
              scan(folder, config.items, before, out, warnings, error);
    if (out->count) qsort(out->items, out->count, sizeof *out->items, by_path);
    LIST_FREE(&config);
    free(path);
    return ok;
}

godot_source *godot_sources_find(const godot_sources *sources, const char *path) {
    if (!sources->count) return NULL;
    const godot_source wanted = {.path = (char *)path};
    return bsearch(&wanted, sources->items, sources->count, sizeof wanted, by_path);
}

void godot_sources_free(godot_sources *sources) {
    for (size_t i = 0; i < sources->count; i++) free(sources->items[i].path);
    LIST_FREE(sources);
}
