#include "report/shards.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/heap.h"
#include "base/path.h"
#include "base/table.h"
#include "report/words.h"
#include "result/json.h"
#include "session/stamp.h"

enum { MOST_BYTES = 1 << 30 };

typedef struct shard_folder {
    char *folder;
    json_t *document;
    results results; /* with their replays read */
} shard_folder;

typedef LIST(shard_folder) shard_list;

static json_t *json_of_hash(uint64_t hash) {
    return json_sprintf("%016" PRIx64, hash);
}

/* As text, since a count may be too large for JSON. */
static json_t *json_of_count(uint64_t count) {
    return count ? json_sprintf("%" PRIu64, count) : json_string("not given");
}

/* The plan alone tells whether shards belong together. The rest is there to say why not. */
void shard_describe(report *out, size_t index, size_t count, uint64_t plan) {
    const struct session *session = out->session;
    text bots = {0};
    for (size_t i = 0; i < session->bots.count; i++)
        text_printf(&bots, "%s%s", i ? "," : "", session->bots.items[i]);
    json_t *options =
        json_pack("{so so so so}", "--budget", json_of_count(session->project.budget), "--shorten",
                  json_of_count(session->shorten), "--runs", json_of_count(session->runs), "--bot",
                  json_of_text(bots.count ? bots.items : "not given"));
    LIST_FREE(&bots);
    json_object_set_new(options, "--confirm", json_string(session->confirm_in ? "on" : "off"));
    project_stamps stamps = stamp_project(session);
    json_object_set_new(
        out->document, "shard",
        json_pack("{sI sI so so so so so so}", "index", (json_int_t)index, "count",
                  (json_int_t)count, "plan", json_of_hash(plan), "options", options, "config",
                  json_of_hash(stamps.config), "levels", json_of_hash(stamps.levels), "level_files",
                  json_of_hash(stamps.level_files), "routes", json_of_hash(stamps.routes)));
}

/* Machines may differ in their own files, and a folder that holds output changes as shards run. */
static bool must_be_alike(const char *path, const char *project, const char *output) {
    static const char *const systems[] = {"/etc", "/lib", "/lib64", "/nix",
                                          "/opt", "/run", "/usr",   "/var"};
    if (*path != '/' || path_is_within(output, path) || path_is_within(project, path)) return false;
    for (size_t i = 0; i < COUNT_OF(systems); i++)
        if (path_is_within(path, systems[i])) return path_is_within(path, project);
    return true;
}

void shard_note_files(report *out, const job_list *jobs) {
    const char *project = out->session->project.folder;
    char *output = path_absolute(out->folder);
    json_t *files = json_object();
    table seen = {0};
    for (const job *each = jobs->items; each < jobs->items + jobs->count; each++) {
        for (size_t i = 0; i < each->files_read.count; i++) {
            const char *path = each->files_read.items[i];
            bool added;
            table_put(&seen, hash_string(path), &added);
            if (!added || !must_be_alike(path, project, output)) continue;
            char *relative = path_relative(project, path), *name = string_as_utf8(relative);
            json_object_set_new(files, name, json_of_hash(stamp_file(path)));
            free(name);
            free(relative);
        }
    }
    json_object_set_new(json_object_get(out->document, "shard"), "files", files);
    table_free(&seen);
    free(output);
}

void shard_mark(struct result *result, size_t job_number) {
    result_detail(result, "job", json_integer((json_int_t)job_number));
}

/* A results.json may have come from anywhere, and names only files in its own subfolders. */
static bool read_beside(const shard_folder *from, const char *subfolder, const char *name,
                        text *out, struct error *error) {
    size_t length = strlen(subfolder);
    if (strncmp(name, subfolder, length) != 0 || strchr(name + length, '/'))
        return FAIL(error, "%s/" RESULTS_FILE ": \"%s\" is not a file in %s", from->folder, name,
                    subfolder);
    char *path = path_join(from->folder, name);
    bool ok = file_read(path, MOST_BYTES, out, error);
    free(path);
    return ok;
}

static bool parse(shard_folder *from, const char *path, const text *content, struct error *error) {
    json_error_t problem;
    from->document = json_loadb(content->items, content->count, 0, &problem);
    if (!from->document) return FAIL(error, "%s:%d: %s", path, problem.line, problem.text);
    json_int_t schema = json_integer_value(json_object_get(from->document, "schema"));
    if (schema != RESULTS_SCHEMA)
        return FAIL(error, "%s: has schema %lld, and this foothold reads %d", path,
                    (long long)schema, RESULTS_SCHEMA);
    if (!json_is_object(json_object_get(from->document, "shard")))
        return FAIL(
            error, "%s: is not from a run with --shard, or that run stopped at its baseline", path);
    const json_t *list = json_object_get(from->document, "results");
    for (size_t i = 0; i < json_array_size(list); i++) {
        struct result *result = results_add_json(&from->results, json_array_get(list, i));
        if (!result || !json_is_integer(json_object_get(result->details, "job")))
            return FAIL(error, "%s: result %zu is damaged", path, i + 1);
        if (strcmp(result->kind, KIND_INTERRUPTED) == 0)
            return FAIL(error, "%s: this shard was stopped before it finished; run it again", path);
        text replay_file = {0};
        bool ok = !result->replay_path ||
                  read_beside(from, "replays/", result->replay_path, &replay_file, error);
        result->replay_text = replay_file.items;
        if (!ok) return false;
    }
    return json_is_array(list) || FAIL(error, "%s: has no list of results", path);
}

static bool read_shard(shard_folder *from, const char *typed, struct error *error) {
    char *path =
        strcmp(from->folder, typed) == 0 ? path_join(typed, RESULTS_FILE) : string_copy(typed);
    text content = {0};
    bool ok = file_read(path, MOST_BYTES, &content, error) && parse(from, path, &content, error);
    LIST_FREE(&content);
    free(path);
    return ok;
}

static const json_t *member(const shard_folder *from, const char *object, const char *key) {
    return json_object_get(object ? json_object_get(from->document, object) : from->document, key);
}

/* The first key that two objects both have, with different values; or NULL. */
static const char *first_difference(const json_t *one, const json_t *other) {
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)one, key, value) {
        const json_t *twin = json_object_get(other, key);
        if (twin && !json_equal(value, twin)) return key;
    }
    return NULL;
}

/* Compares an object of named values, and gives the two that differ. */
static bool check_values(const shard_folder *first, const shard_folder *other, const char *object,
                         const char *key, const char *difference, struct error *error) {
    const json_t *ours = member(first, object, key), *theirs = member(other, object, key);
    const char *name = first_difference(ours, theirs);
    if (!name) return true;
    char *one = json_to_words(json_object_get(ours, name)),
         *two = json_to_words(json_object_get(theirs, name));
    error_set(error, "%s is from %s than %s: %s is %s in %s, and %s in %s", other->folder,
              difference, first->folder, name, two, other->folder, one, first->folder);
    free(one);
    free(two);
    return false;
}

/* What is left to make two plans differ, when all that shards spell out is alike. */
static const char *rest_of_plan(const shard_folder *first) {
    const char *command = json_text_at(first->document, "command");
    if (!command || !member(first, "shard", "options"))
        return "other options, levels, saved routes, builds or config";
    if (strcmp(command, "margins") == 0) return "other options (--param)";
    if (strcmp(command, "mutate") == 0) return "other options (--only or --named)";
    if (strcmp(command, "sweep") == 0) return "other options (--only), or other builds in --vary,";
    return "other options (--only)";
}

static bool check_alike(const shard_folder *first, const shard_folder *other, struct error *error) {
    static const struct {
        const char *object, *key, *difference;
        bool named_values;
    } parts[] = {{NULL, "command", "another command", false},
                 {NULL, "foothold", "another version of foothold", false},
                 {"game", "build", "another build of the game", false},
                 {"game", "params", "other parameter values", true},
                 {"shard", "count", "another number of shards", false},
                 {"shard", "config", "another " PROJECT_FILE, false},
                 {"game", "seed", "another seed", false},
                 {"shard", "options", "other options", true},
                 {NULL, "factors", "other options (--vary)", false},
                 {"shard", "levels", "other options (--level), or other levels,", false},
                 {"shard", "level_files", "other level files", false},
                 {"shard", "routes", "other options (--fresh), or other saved routes,", false}};
    const json_t *seeds = member(first, "game", "seeds"), *others = member(other, "game", "seeds");
    const char *difference = (seeds || others) && !json_equal(seeds, others) ? "other seeds" : NULL;
    for (size_t i = 0; !difference && i < COUNT_OF(parts); i++) {
        const char *object = parts[i].object, *key = parts[i].key;
        const json_t *ours = member(first, object, key), *theirs = member(other, object, key);
        if (parts[i].named_values &&
            !check_values(first, other, object, key, parts[i].difference, error))
            return false;
        if ((ours || theirs) && !json_equal(ours, theirs))
            difference = ours && theirs ? parts[i].difference : "another version of foothold";
    }
    if (!difference && !json_equal(member(first, "shard", "plan"), member(other, "shard", "plan")))
        difference = rest_of_plan(first);
    return !difference ||
           FAIL(error, "%s is from %s than %s", other->folder, difference, first->folder);
}

/* Each shard knows only the files that its own jobs read, so any two may disagree. */
static bool check_files(const shard_list *shards, struct error *error) {
    json_t *known = json_object();
    const char *name = NULL;
    for (size_t i = 0; !name && i < shards->count; i++) {
        const json_t *files = member(&shards->items[i], "shard", "files");
        name = first_difference(files, known);
        json_object_update(known, (json_t *)files);
        if (!name) continue;
        size_t earlier = 0;
        while (!json_object_get(member(&shards->items[earlier], "shard", "files"), name)) earlier++;
        error_set(error, "%s, which the game reads, was not the same for %s as for %s", name,
                  shards->items[i].folder, shards->items[earlier].folder);
    }
    json_decref(known);
    return !name;
}

static bool check_whole(const shard_list *shards, struct error *error) {
    if (!shards->count) return FAIL(error, "there are no shards to merge");
    json_int_t count = json_integer_value(member(shards->items, "shard", "count"));
    if (count < 1 || count > MOST_SHARDS)
        return FAIL(error, "%s: its shard.count is damaged", shards->items[0].folder);
    const char **holders = (const char **)memory_new((size_t)count + 1, sizeof *holders);
    bool ok = true;
    for (const shard_folder *each = shards->items; ok && each < shards->items + shards->count;
         each++) {
        json_int_t index = json_integer_value(member(each, "shard", "index"));
        ok = check_alike(shards->items, each, error) &&
             ((index >= 1 && index <= count) ||
              FAIL(error, "%s: its shard.index is damaged", each->folder));
        if (ok && holders[index])
            ok = FAIL(error, "%s and %s are both shard %lld/%lld", holders[index], each->folder,
                      (long long)index, (long long)count);
        if (ok) holders[index] = each->folder;
    }
    text missing = {0};
    for (json_int_t index = 1; ok && index <= count; index++)
        if (!holders[index])
            text_printf(&missing, "%s%lld/%lld", missing.count ? ", " : "", (long long)index,
                        (long long)count);
    if (missing.count) ok = FAIL(error, "shards are missing: %s", missing.items);
    LIST_FREE(&missing);
    free((void *)holders);
    return ok;
}

static void copy_log(const shard_folder *from, const struct result *result, report *out) {
    const char *name = json_text_at(result->details, "log");
    text content = {0};
    struct error ignored;
    if (name && read_beside(from, "logs/", name, &content, &ignored))
        report_write(out, name, content.items, content.count);
    LIST_FREE(&content);
}

static void join(shard_list *shards, report *out) {
    json_object_update(out->document, shards->items[0].document);
    static const char *const own[] = {"shard", "seconds", "seeds", "causes", "answers", "results"};
    for (size_t i = 0; i < COUNT_OF(own); i++) json_object_del(out->document, own[i]);
    report_say_warnings(out);
    results all = {0};
    heap order = {0};
    for (shard_folder *each = shards->items; each < shards->items + shards->count; each++) {
        for (size_t i = 0; i < each->results.count; i++) {
            struct result *result = each->results.items[i];
            uint32_t number = (uint32_t)(all.count + i);
            heap_push(&order,
                      (uint64_t)json_integer_value(json_object_get(result->details, "job")) << 32 |
                          number,
                      number);
            json_object_del(result->details, "job");
            copy_log(each, result, out);
            char *level = result_level_and_seed(result);
            terminal_fit_level(&out->screen, level);
            free(level);
        }
        gallery_read(&out->gallery, each->folder, &each->results);
        results_take(&all, &each->results);
    }
    results ordered = {0};
    while (order.count) LIST_PUSH(&ordered, all.items[heap_pop(&order).value]);
    report_add(out, &ordered, !json_object_get(out->document, "factors"));
    LIST_FREE(&order);
    LIST_FREE(&all);
}

bool shards_merge(const string_list *paths, output_folder *folder, bool verbose, int *status,
                  struct error *error) {
    shard_list shards = {0};
    bool ok = true;
    for (size_t i = 0; i < paths->count; i++) {
        const char *typed = paths->items[i];
        bool is_file = path_ends_with(typed, ".json") && !folder_exists(typed);
        LIST_PUSH(&shards,
                  (shard_folder){.folder = is_file ? path_folder(typed) : string_copy(typed)});
        ok = ok && read_shard(&LIST_LAST(&shards), typed, error);
    }
    report merged;
    ok = ok && check_whole(&shards, error) && check_files(&shards, error) &&
         report_open(&merged, "merge", NULL, folder, error);
    if (ok) {
        merged.screen.verbose = verbose;
        join(&shards, &merged);
        *status = report_close(&merged);
    }
    for (size_t i = 0; i < shards.count; i++) {
        free(shards.items[i].folder);
        json_decref(shards.items[i].document);
        results_free(&shards.items[i].results);
    }
    LIST_FREE(&shards);
    return ok;
}
