#include "target/godot/import.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/cache.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/table.h"
#include "base/tree.h"
#include "target/godot/editor.h"
#include "target/godot/sources.h"

/* Raise the number when what an entry holds changes, or the meaning of a key. */
#define CACHE_KIND "godot1"

/* What Godot makes of one of these depends on no other file, so it outlasts an import. */
#define PLAIN_ASSETS ".bmp .jpeg .jpg .mp3 .ogg .otf .png .svg .tga .ttf .wav .webp .woff .woff2 "

enum { MOST_BYTES = 1 << 30, LEAST_FREE_BYTES = 1 << 20, MOST_ERRORS_SHOWN = 12 };

/* What we know of the copy. Its file is removed before any change and written after the last, so
 * that a run that is killed leaves none. */
typedef struct copy_state {
    char *version;         /* the engine's */
    uint64_t engine_stamp; /* of its file; 0 for a script, which may run another engine tomorrow */
    uint64_t copy_stamp;   /* of the copy's files, in case a cleaner has been at them */
    godot_sources sources;
    string_list warnings; /* the import's */
} copy_state;

typedef struct importer {
    const char *game, *engine;
    char *copy, *home, *state_file;
    text config; /* project.godot */
    cache_entry entry;
    copy_state before, now;
} importer;

char *godot_copy_folder(const struct project *project, const char *engine) {
    char *program = path_absolute(engine);
    char *entry =
        cache_entry_folder(CACHE_KIND, hash_add(hash_string(project->game), hash_string(program)));
    char *copy = path_join(entry, "project");
    free(entry);
    free(program);
    return copy;
}

static void state_free(copy_state *state) {
    free(state->version);
    godot_sources_free(&state->sources);
    string_list_free(&state->warnings);
    *state = (copy_state){0};
}

static void state_read(const char *path, copy_state *state) {
    text bytes = {0};
    struct error ignored;
    file_read(path, MOST_BYTES, &bytes, &ignored);
    wire in = wire_open(&bytes);
    uint64_t checksum;
    if (WIRE_GET(&in, checksum) && checksum == hash_bytes(in.next, in.left)) {
        state->version = wire_get_string(&in);
        WIRE_GET(&in, state->engine_stamp);
        WIRE_GET(&in, state->copy_stamp);
        wire_get_strings(&in, &state->warnings);
        while (in.left && !in.cut_short) {
            godot_source source = {.path = wire_get_string(&in)};
            WIRE_GET(&in, source.stamp);
            WIRE_GET(&in, source.content);
            WIRE_GET(&in, source.import_key);
            WIRE_GET(&in, source.names_csharp);
            LIST_PUSH(&state->sources, source);
        }
    }
    LIST_FREE(&bytes);
}

static bool state_write(const char *path, const copy_state *state, struct error *error) {
    text out = {0};
    uint64_t checksum = 0;
    WIRE_PUT(&out, checksum);
    wire_put_string(&out, state->version);
    WIRE_PUT(&out, state->engine_stamp);
    WIRE_PUT(&out, state->copy_stamp);
    wire_put_strings(&out, &state->warnings);
    for (size_t i = 0; i < state->sources.count; i++) {
        const godot_source *source = &state->sources.items[i];
        wire_put_string(&out, source->path);
        WIRE_PUT(&out, source->stamp);
        WIRE_PUT(&out, source->content);
        WIRE_PUT(&out, source->import_key);
        WIRE_PUT(&out, source->names_csharp);
    }
    checksum = hash_bytes(out.items + sizeof checksum, out.count - sizeof checksum);
    memcpy(out.items, &checksum, sizeof checksum);
    bool ok = file_write(path, out.items, out.count, error) || cache_blame(error);
    LIST_FREE(&out);
    return ok;
}

static void add_to_stamp(const char *path, const struct stat *info, void *stamp) {
    *(uint64_t *)stamp +=
        hash_add(hash_add(hash_string(path), (uint64_t)info->st_size), (uint64_t)info->st_mtime);
}

static uint64_t stamp_copy(const importer *self) {
    uint64_t stamp = 0;
    tree_visit(self->copy, add_to_stamp, &stamp);
    return stamp;
}

static bool find_version(importer *self, struct error *error) {
    struct stat info;
    if (stat(self->engine, &info) != 0 || access(self->engine, X_OK) != 0)
        return FAIL(error, "%s: cannot run this as Godot: %s", self->engine, strerror(errno));
    char magic[4] = {0};
    int descriptor = open(self->engine, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (read(descriptor, magic, sizeof magic) > 0 && memcmp(magic, "\177ELF", sizeof magic) == 0) {
        /* A launcher such as snap's is small, and no more to be trusted than a script. */
        enum { LEAST_ENGINE_BYTES = 40 << 20 };
        if (info.st_size >= LEAST_ENGINE_BYTES)
            add_to_stamp(self->engine, &info, &self->now.engine_stamp);
    }
    if (descriptor >= 0) close(descriptor);
    bool known = self->now.engine_stamp && self->now.engine_stamp == self->before.engine_stamp;
    self->now.version = known ? string_copy(self->before.version)
                              : godot_editor_version(self->engine, self->home, error);
    return self->now.version;
}

static bool read_config(importer *self, struct error *error) {
    char *path = path_join(self->game, GODOT_PROJECT_FILE);
    bool ok = file_read(path, MOST_BYTES, &self->config, error);
    const char *format = ok ? godot_setting(self->config.items, "config_version") : NULL;
    enum { GODOT_4_FORMAT = 5 };
    if (format && strtol(format, NULL, 10) < GODOT_4_FORMAT)
        ok = FAIL(error, "%s: is a project of Godot 3 or older, and Foothold needs Godot 4", path);
    free(path);
    return ok;
}

/* Refuses what cannot work, and warns of what is untested. */
static bool check_support(const importer *self, string_list *warnings, struct error *error) {
    const char *csharp = NULL, *extension = NULL;
    for (size_t i = 0; i < self->now.sources.count; i++) {
        const godot_source *source = &self->now.sources.items[i];
        /* Many add-ons come with C# wrappers that a game in GDScript never loads. */
        bool in_addon = string_starts_with(source->path, "addons/");
        if (source->names_csharp && !in_addon)
            return FAIL(error, "%s/%s: uses a C# script, and Foothold runs only GDScript",
                        self->game, source->path);
        if (!in_addon && godot_has_extension(source->path, ".cs .csproj ")) csharp = source->path;
        if (godot_has_extension(source->path, ".gdextension ")) extension = source->path;
    }
    if (csharp)
        LIST_PUSH(warnings, string_format("res://%s is for C#, which Foothold does not run; no "
                                          "scene seems to use C#",
                                          csharp));
    if (extension)
        LIST_PUSH(warnings,
                  string_format("res://%s is a GDExtension, and those are untested", extension));

    const char *features = godot_setting(self->config.items, "config/features");
    const char *wanted = features ? memmem(features, strcspn(features, "\n"), "\"4.", 3) : NULL;
    long minor = wanted ? strtol(wanted + 3, NULL, 10) : 0;
    if (minor > strtol(self->now.version + 2, NULL, 10))
        LIST_PUSH(warnings, string_format("the project was saved by Godot 4.%ld, but is run by %s",
                                          minor, self->now.version));
    return true;
}

/* Godot writes through links, so only a real copy keeps it from the user's files. */
static bool copy_file(const importer *self, godot_source *source, struct error *error) {
    char *from = path_join(self->game, source->path), *to = path_join(self->copy, source->path);
    char *folder = path_folder(to);
    int in = open(from, O_RDONLY | O_CLOEXEC), out = -1;
    struct stat info = {0};
    bool ok = (in >= 0 && fstat(in, &info) == 0) || FAIL(error, "%s: %s", from, strerror(errno));
    if (ok) {
        ssize_t sent = -1;
        if (folder_make(folder, error) && tree_remove(to, error))
            out = open(to, O_WRONLY | O_CREAT | O_CLOEXEC, (info.st_mode & 0111) | 0644);
        while (out >= 0 && (sent = sendfile(out, in, NULL, MOST_BYTES)) > 0) continue;
        if ((out >= 0 && close(out) != 0) || sent != 0) {
            error_set(error, "%s: cannot copy this to the cache: %s", from, strerror(errno));
            ok = cache_blame(error);
        }
    }
    /* If it was edited since the scan, remember what we have, or undoing that would go unseen. */
    uint64_t copied;
    if (ok && file_hash(to, &copied, &(struct error){0}) && copied != source->content) {
        source->content = source->import_key = copied;
        source->stamp = 0;
    }
    if (in >= 0) close(in);
    free(folder);
    free(to);
    free(from);
    return ok;
}

/* Also removes the uid that Godot gave it, and the folders that this leaves empty. */
static void remove_file(const importer *self, const char *name) {
    char *path = path_join(self->copy, name), *uid = string_format("%s.uid", name);
    char *uid_path = path_join(self->copy, uid);
    if (!godot_sources_find(&self->now.sources, uid)) unlink(uid_path);
    while (remove(path) == 0) *strrchr(path, '/') = '\0';
    free(uid_path);
    free(uid);
    free(path);
}

static bool same_in_both(const importer *self, const char *name) {
    const godot_source *before = godot_sources_find(&self->before.sources, name),
                       *now = godot_sources_find(&self->now.sources, name);
    return before && now ? before->content == now->content : before == now;
}

static bool copy_changes(const importer *self, struct error *error) {
    for (size_t i = 0; i < self->before.sources.count; i++) {
        const char *name = self->before.sources.items[i].path;
        if (!godot_sources_find(&self->now.sources, name)) remove_file(self, name);
    }
    for (size_t i = 0; i < self->now.sources.count; i++) {
        godot_source *source = &self->now.sources.items[i];
        if (!same_in_both(self, source->path) && !copy_file(self, source, error)) return false;
    }
    return true;
}

typedef struct clearing {
    char *imported; /* the folder of what Godot made from assets, with a slash */
    table reusable; /* by the hash of an asset's bare name: 1 if all of that name are unchanged */
} clearing;

static void remove_unless_reusable(const char *path, const struct stat *info, void *context) {
    (void)info;
    const clearing *self = context;
    /* These are named ASSET-HASH.KIND. */
    const char *name = path_name(path), *hyphen = strrchr(name, '-');
    const uint32_t *reusable =
        hyphen && string_starts_with(path, self->imported)
            ? table_find(&self->reusable, hash_bytes(name, (size_t)(hyphen - name)))
            : NULL;
    if (reusable && *reusable) return;
    char *left = string_copy(path);
    while (remove(left) == 0) *strrchr(left, '/') = '\0';
    free(left);
}

/* Godot finds changes by their times, to the second, and never removes what it has generated. So
 * each import starts from a new copy, with nothing of the last but its unchanged plain assets. */
static bool copy_afresh(const importer *self, bool reuse, struct error *error) {
    clearing plan = {.imported = path_join(self->copy, ".godot/imported/")};
    for (size_t i = 0; reuse && i < self->now.sources.count; i++) {
        const char *name = self->now.sources.items[i].path;
        if (!godot_has_extension(name, PLAIN_ASSETS)) continue;
        char *options = string_format("%s.import", name);
        bool first;
        uint32_t *reusable = table_put(&plan.reusable, hash_string(path_name(name)), &first);
        *reusable = (first || *reusable) && same_in_both(self, name) && same_in_both(self, options);
        free(options);
    }
    tree_visit(self->copy, remove_unless_reusable, &plan);
    table_free(&plan.reusable);
    free(plan.imported);
    bool ok = true;
    for (size_t i = 0; ok && i < self->now.sources.count; i++)
        ok = copy_file(self, &self->now.sources.items[i], error);
    return ok;
}

/* The first asset that Godot tried to import and could not, or NULL. */
static const char *failed_asset(const importer *self) {
    const char *failed = NULL;
    for (size_t i = 0; !failed && i < self->now.sources.count; i++) {
        const char *name = self->now.sources.items[i].path;
        char *path = string_format("%s/%s.import", self->copy, name);
        text options = {0};
        struct error ignored;
        if (file_read(path, MOST_BYTES, &options, &ignored) &&
            godot_setting(options.items, "valid"))
            failed = name;
        LIST_FREE(&options);
        free(path);
    }
    return failed;
}

/* Appends a line of Godot's, with the copy's paths as the user knows them. */
static void add_quote(const importer *self, const char *line, text *out) {
    for (const char *at; (at = strstr(line, self->copy)); line = at + strlen(self->copy))
        text_printf(out, "%.*s%s", (int)(at - line), line, self->game);
    text_printf(out, "%s", line);
}

static bool refuse_import(const importer *self, const string_list *errors, struct error *error) {
    text said = {0};
    for (size_t i = 0; i < errors->count && i < MOST_ERRORS_SHOWN; i++) {
        text_printf(&said, "\n  ");
        add_quote(self, errors->items[i], &said);
    }
    text_add(&said, "", 0);
    error_set(error, "%s: the project does not import: Godot %s%s", self->game, error->message,
              said.items);
    LIST_FREE(&said);
    return false;
}

static void warn_of_asset(importer *self, const char *asset, const string_list *errors) {
    text warning = {0};
    text_printf(&warning, "Godot could not import res://%s", asset);
    for (size_t i = 0; i < errors->count; i++) {
        if (!strstr(errors->items[i], asset)) continue;
        text_printf(&warning, ": ");
        add_quote(self, errors->items[i], &warning);
        break;
    }
    LIST_PUSH(&self->now.warnings, text_take(&warning));
}

/* With no asset, named class or uid, all that the editor would make is an empty list of classes. */
static bool needs_editor(const importer *self) {
    size_t inputs_of_import = 0;
    for (size_t i = 0; i < self->now.sources.count; i++)
        inputs_of_import += self->now.sources.items[i].import_key != 0;
    return inputs_of_import > 1; /* project.godot is one */
}

static bool write_no_classes(const importer *self, struct error *error) {
    static const char empty[] = "list=[]\n";
    char *path = path_join(self->copy, ".godot/global_script_class_cache.cfg");
    bool ok = file_write(path, empty, strlen(empty), error) || cache_blame(error);
    free(path);
    return ok;
}

static bool run_import(importer *self, struct error *error) {
    if (!needs_editor(self)) return write_no_classes(self, error);
    fprintf(stderr, "foothold: importing a copy of the Godot project, which takes a while; later "
                    "runs reuse it\n");
    string_list errors = {0};
    const char *failed = NULL;
    bool ok = false, again = true;
    /* A plugin cannot load until its own assets and classes are in, and some versions crash as they
     * leave a first import. A second pass mends both. */
    for (int pass = 0; pass < 2 && again; pass++) {
        string_list_free(&errors);
        /* The editor turns off a plugin that failed to load. */
        if (pass &&
            !copy_file(self, godot_sources_find(&self->now.sources, GODOT_PROJECT_FILE), error))
            return false;
        ok = godot_editor_import(self->engine, self->home, self->copy, self->entry.turn, &errors,
                                 error);
        failed = failed_asset(self);
        again = !ok || failed || (errors.count && godot_has_plugins(self->config.items));
    }
    /* Godot exits with 0 whatever it failed to write. */
    struct statvfs disk;
    if (statvfs(self->copy, &disk) == 0 && disk.f_blocks &&
        disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES) {
        error_set(error, "%s: the disk filled up while a copy was imported", self->game);
        ok = cache_blame(error);
    } else if (!ok) {
        refuse_import(self, &errors, error);
    } else if (failed) {
        warn_of_asset(self, failed, &errors);
    }
    string_list_free(&errors);
    return ok;
}

/* A hash of the files' names and contents, or of only what an import reads. */
static uint64_t hash_state(const copy_state *state, bool for_import) {
    uint64_t hash = hash_string(state->version ? state->version : "");
    for (size_t i = 0; i < state->sources.count; i++) {
        const godot_source *source = &state->sources.items[i];
        if (for_import && !source->import_key) continue;
        hash = hash_add(hash_add(hash, hash_string(source->path)),
                        for_import ? source->import_key : source->content);
    }
    return hash;
}

static bool update_copy(importer *self, struct error *error) {
    copy_state *before = &self->before, *now = &self->now;
    now->copy_stamp = stamp_copy(self);
    bool sound = before->version && strcmp(before->version, now->version) == 0 &&
                 before->copy_stamp == now->copy_stamp;
    bool imported = sound && hash_state(before, true) == hash_state(now, true);
    for (size_t i = 0; imported && i < before->warnings.count; i++)
        string_list_add(&now->warnings, before->warnings.items[i]);
    if (!imported || hash_state(before, false) != hash_state(now, false)) {
        cache_wait_until_unused(&self->entry);
        unlink(self->state_file);
        bool reuse = sound && same_in_both(self, GODOT_PROJECT_FILE) &&
                     same_in_both(self, "override.cfg") && !godot_has_plugins(self->config.items);
        if (imported ? !copy_changes(self, error)
                     : !copy_afresh(self, reuse, error) || !run_import(self, error))
            return false;
        now->copy_stamp = stamp_copy(self);
    }
    return state_write(self->state_file, now, error);
}

static bool set_build(const importer *self, const struct project *project, game_info *out,
                      struct error *error) {
    out->build = hash_state(&self->now, false);
    if (!project->adapter) return true;
    char *path = path_join(project->folder, project->adapter);
    uint64_t adapter = 0;
    bool ok = file_hash(path, &adapter, error);
    out->build = hash_add(out->build, adapter);
    free(path);
    return ok;
}

bool godot_import(const struct project *project, const char *engine, game_info *out,
                  struct error *error) {
    importer self = {
        .game = project->game, .engine = engine, .copy = godot_copy_folder(project, engine)};
    char *folder = path_folder(self.copy);
    self.home = path_join(folder, "home");
    self.state_file = path_join(folder, "state");
    bool ok = read_config(&self, error) && cache_begin_turn(folder, &self.entry, error);
    if (ok) {
        state_read(self.state_file, &self.before);
        ok = find_version(&self, error) &&
             godot_sources_scan(self.game, &self.before.sources, &self.now.sources, &out->warnings,
                                error) &&
             check_support(&self, &out->warnings, error) && set_build(&self, project, out, error) &&
             update_copy(&self, error);
        cache_end_turn(&self.entry);
    }
    string_list_append(&out->warnings, &self.now.warnings);
    state_free(&self.now);
    state_free(&self.before);
    LIST_FREE(&self.config);
    free(self.state_file);
    free(self.home);
    free(self.copy);
    free(folder);
    return ok;
}
