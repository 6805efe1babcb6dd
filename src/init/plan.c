#include "init/plan.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "init/kind.h"
#include "project/project.h"

enum { SCAN_DEPTH = 4 };

static const init_kind *const kinds[] = {
    &init_godot, &init_program, &init_love, &init_pygame, &init_module, &init_browser,
};

/* An engine's project often holds C sources or an exported page too, so it goes before those,
 * unless they are nearer to the top. */
static bool is_better_guess(const init_kind *kind, const char *game, const init_kind *rival,
                            const char *rivals_game) {
    bool engine = kind->language == INIT_GUESS, rival_engine = rival->language == INIT_GUESS;
    return path_depth(game) < path_depth(rivals_game) ||
           (path_depth(game) == path_depth(rivals_game) && engine && !rival_engine);
}

static const init_kind *guess_kind(const folder_scan *scan, char *const *games,
                                   struct error *error) {
    const init_kind *best = NULL;
    const char *game = NULL, *native = NULL, *page = NULL;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i]->language == INIT_C) native = games[i];
        if (kinds[i]->language == INIT_JAVASCRIPT) page = games[i];
        if (!games[i] || (best && !is_better_guess(kinds[i], games[i], best, game))) continue;
        best = kinds[i];
        game = games[i];
    }
    if (native && page && best->language != INIT_GUESS) {
        error_set(error, "%s has both %s and %s; choose with --language c or --language js",
                  scan->folder, native, page);
        return NULL;
    }
    if (best || !scan->has_files) return best ? best : &init_module;
    text lacks = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        text_printf(&lacks, "%sno %s",
                    i == 0                    ? ""
                    : i + 1 < COUNT_OF(kinds) ? ", "
                                              : " and ",
                    kinds[i]->sign);
    error_set(error,
              "%s has files, but %s; for a starter game, name a new folder or give --language c or "
              "--language js",
              scan->folder, lacks.items);
    LIST_FREE(&lacks);
    return NULL;
}

bool init_plan_make(const char *folder, init_language language, init_plan *out,
                    struct error *error) {
    *out = (init_plan){0};
    char *config = path_join(folder, PROJECT_FILE);
    bool ok = !file_exists(config) || FAIL(error,
                                           "%s already exists, so nothing was written; --estimate "
                                           "says what checking that game will cost",
                                           config);
    free(config);
    if (!ok) return false;
    folder_scan scan = scan_make(folder, SCAN_DEPTH);
    char *games[COUNT_OF(kinds)];
    for (size_t i = 0; i < COUNT_OF(kinds); i++) games[i] = kinds[i]->find(&scan);
    const init_kind *guess = language == INIT_GUESS ? guess_kind(&scan, games, error) : NULL;
    ok = false;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (guess ? kinds[i] == guess : language != INIT_GUESS && kinds[i]->language == language)
            ok = kinds[i]->plan(out, &scan, games[i], error);
        free(games[i]);
    }
    scan_free(&scan);
    return ok;
}

/* Not file_write, which replaces. O_EXCL also refuses a link that leads nowhere. */
static bool create(const char *path, const char *content, struct error *error) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0 && errno == EEXIST) return FAIL(error, "%s already exists", path);
    bool ok = file >= 0 && file_write_all(file, content, strlen(content));
    if (file >= 0 && close(file) != 0) ok = false;
    if (ok) return true;
    error_set(error, "cannot write %s: %s", path, strerror(errno));
    if (file >= 0) unlink(path);
    return false;
}

bool init_plan_write(const init_plan *plan, const char *folder, struct error *error) {
    if (!folder_make(folder, error)) return false;
    string_list written = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < plan->files.count; i++) {
        char *path = path_join(folder, plan->files.items[i].name);
        ok = create(path, plan->files.items[i].content, error);
        if (ok) string_list_add(&written, path);
        free(path);
    }
    for (size_t i = 0; !ok && i < written.count; i++) unlink(written.items[i]);
    string_list_free(&written);
    return ok || FAIL(error, "%s, so nothing was written", error->message);
}

void init_plan_free(init_plan *plan) {
    for (size_t i = 0; i < plan->files.count; i++) free(plan->files.items[i].content);
    LIST_FREE(&plan->files);
    free(plan->what);
    free(plan->steps);
}
