/* A game in C or C++ that uses SDL or raylib, to be checked as its own executable. Its keys, its
 * player and the folder that it runs in are guessed from its sources. */
#include <glob.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"
#include "init/kind.h"
#include "init/match.h"
#include "init/program/player.h"
#include "init/template.h"
#include "project/project.h"

#define ADAPTER_FILE "foothold.lua"

enum { MOST_EXECUTABLE_BYTES = 1 << 30, MOST_ASSETS = 40 };

static bool is_source(const char *path) {
    return path_is_named(path, PATTERNS("*.c", "*.cc", "*.cpp", "*.cxx", "*.h", "*.hh", "*.hpp")) &&
           !path_is_named(path, PATTERNS("SDL*.h", "ray*.h", "rlgl.h", "stb_*", "imgui*"));
}

static char *join_sources(const folder_scan *scan) {
    text all = {0};
    text_printf(&all, "\n");
    for (size_t i = 0; i < scan->files.count; i++) {
        if (!is_source(scan->files.items[i])) continue;
        char *code = scan_read(scan, scan->files.items[i]);
        text_printf(&all, "%s\n", code);
        free(code);
    }
    return text_take(&all);
}

/* The same file as a module would have, so that this kind is preferred to that. */
static char *find(const folder_scan *scan) {
    char *code = join_sources(scan);
    bool presents = match_any(
        code, "\\b(SDL_RenderPresent|SDL_UpdateWindowSurface|SDL_GL_SwapWindow|EndDrawing) *\\(");
    free(code);
    return presents ? init_module.find(scan) : NULL;
}

/* The executable. */

static bool is_game(const char *path) {
    static const char *const marks[] = {"SDL_PollEvent", "SDL_CreateWindow", "InitWindow"};
    text content = {0};
    struct error ignored;
    bool found = false;
    if (file_read(path, MOST_EXECUTABLE_BYTES, &content, &ignored) && content.count > 4 &&
        memcmp(content.items, "\177ELF", 4) == 0)
        for (size_t i = 0; i < COUNT_OF(marks) && !found; i++)
            found = memmem(content.items, content.count, marks[i], strlen(marks[i])) != NULL;
    LIST_FREE(&content);
    return found;
}

/* The newest that has been built. The scan has left out the folders that builds go to. */
static char *find_built(const char *folder) {
    text pattern = {0};
    text_add_glob_literal(&pattern, folder);
    text_printf(&pattern, "/{*,*/*,*/*/*}");
    glob_t found = {0};
    glob(pattern.items, GLOB_BRACE, NULL, &found);
    const char *newest = NULL;
    time_t built = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        struct stat file;
        if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || !(file.st_mode & S_IXUSR) ||
            (newest && file.st_mtime <= built) ||
            path_is_named(path, PATTERNS("*.so", "*.so.*", "*.o")) || !is_game(path))
            continue;
        newest = path;
        built = file.st_mtime;
    }
    char *relative = string_copy(newest ? newest + strlen(folder) + 1 : NULL);
    globfree(&found);
    LIST_FREE(&pattern);
    return relative;
}

static char *guess_program(const folder_scan *scan) {
    char *built = find_built(scan->folder);
    if (built) return built;
    char *cmake = scan_read(scan, "CMakeLists.txt"), *make = scan_read(scan, "Makefile");
    char *target = match_first(cmake, "(?i)add_executable *\\([[:space:]]*([A-Za-z0-9_.-]+)");
    if (!target) target = match_first(cmake, "(?i)^ *project *\\( *\"?([A-Za-z0-9_.-]+)");
    char *program = target ? string_format("build/%s", target)
                           : match_first(make, "^TARGET[ \t]*[:?]?=[ \t]*([A-Za-z0-9_./-]+)");
    if (!program) program = match_first(make, " -o +([A-Za-z0-9_./-]+)");
    free(target);
    free(make);
    free(cmake);
    return program ? program : string_copy("game");
}

static size_t count_found(const folder_scan *scan, const char *from, const string_list *assets) {
    size_t count = 0;
    for (size_t i = 0; i < assets->count && i < MOST_ASSETS; i++) {
        char *path = string_format("%s/%s/%s", scan->folder, from, assets->items[i]);
        count += file_exists(path);
        free(path);
    }
    return count;
}

/* The line for foothold.ini: the folder from which most of the files that the code names exist. */
static char *guess_working_folder(const folder_scan *scan, const char *code, const char *program,
                                  const char *main) {
    string_list assets = {0};
    match_all(code,
              "(?i)\"([a-z0-9_.][a-z0-9_./ -]*\\.(png|bmp|jpg|wav|ogg|mp3|ttf|txt|tmx|json))\"",
              &assets);
    char *folders[] = {string_copy("."), path_folder(program), path_folder(main)};
    size_t best = 0;
    for (size_t i = 1; i < COUNT_OF(folders); i++)
        if (count_found(scan, folders[i], &assets) > count_found(scan, folders[best], &assets))
            best = i;
    char *quoted = config_quote(folders[best]);
    char *line = best ? string_format("working_folder = %s", quoted)
                      : string_copy("; If it looks for its files from another folder:\n"
                                    "; working_folder = build");
    free(quoted);
    for (size_t i = 0; i < COUNT_OF(folders); i++) free(folders[i]);
    string_list_free(&assets);
    return line;
}

/* The adapter. */

/* The first of `keys` that the game names on a line with `action`, or else at all. */
static const char *find_key(const char *code, const char *const *keys, const char *action) {
    const char *found = NULL;
    for (int is_bound = 1; is_bound >= 0 && !found; is_bound--) {
        for (const char *const *key = keys; *key && !found; key++) {
            char *named = string_format("\\b(SDLK_|SDL_SCANCODE_|KEY_)%s\\b", *key);
            char *pattern = is_bound
                                ? string_format("(?i)%s.*%s|%s.*%s", action, named, named, action)
                                : string_format("(?i)%s", named);
            if (match_any(code, pattern)) found = *key;
            free(pattern);
            free(named);
        }
    }
    return found;
}

static void add_button(text *out, const char *name, const char *key) {
    text_printf(out, "%s%s = \"%s\"", out->count ? ", " : "", name, key);
}

/* False if one of them is only the usual key. A needless button only slows the search, while a
 * missing one can fail a level, so a game with ladders gets up and down too. */
static bool write_buttons(text *out, const char *code) {
    const char *left = find_key(code, PATTERNS("left", "a"), "left");
    const char *right = find_key(code, PATTERNS("right", "d"), "right");
    const char *jump = find_key(code, PATTERNS("space", "up", "w", "z", "x", "c"), "jump");
    add_button(out, "left", left ? left : "left");
    add_button(out, "right", right ? right : "right");
    add_button(out, "jump", jump ? jump : "space");
    if (match_any(code, "(?i)ladder|climb|crouch")) {
        const char *up = find_key(code, PATTERNS("up", "w"), "up");
        const char *down = find_key(code, PATTERNS("down", "s"), "down");
        if (up && jump && strcmp(up, jump) != 0) add_button(out, "up", up);
        if (down) add_button(out, "down", down);
    }
    return left && right && jump;
}

static bool plan(init_plan *plan, const folder_scan *scan, const char *main, struct error *error) {
    (void)error;
    char *code = join_sources(scan), *program = guess_program(scan);
    text buttons = {0};
    bool knows_keys = write_buttons(&buttons, code);
    player_guess found = guess_player(code);
    char *player = found.place, *box = found.box, *grounded = found.grounded;
    char *quoted = config_quote(program);
    char *view = grounded ? string_format("            grounded = player.%s,\n", grounded) : NULL;
    char *working = guess_working_folder(scan, code, program, main);
    bool has_menu = match_any(code, "\\b(SDLK_RETURN|SDL_SCANCODE_RETURN|KEY_ENTER)\\b");
    const char *const *values = VALUES(
        "@PROGRAM@", quoted, "@ADAPTER@", ADAPTER_FILE, "@WORKING_FOLDER@", working, "@BUTTONS@",
        buttons.items, "@BUTTONS_NOTE@", knows_keys ? "" : " -- TODO: are these its keys?",
        "@START@", has_menu ? "        -- foothold.press(\"return\")\n" : "", "@PLAYER@",
        player ? player : "g.player -- TODO: where is it? Members follow pointers: g.world.hero",
        "@BOX@", box, "@WINS@", found.wins, "@DEATHS@", found.deaths, "@VIEW@", view ? view : "");
    template_add_file(plan, ADAPTER_FILE, "program.lua.in", values);
    template_add_file(plan, PROJECT_FILE, "program.ini.in", values);
    plan->what = string_format("an adapter to finish, for the program %s", program);
    plan->steps = template_fill("program.steps.in", values);
    char *owned[] = {code,     program, buttons.items, player,     box,         quoted,
                     grounded, view,    working,       found.wins, found.deaths};
    for (size_t i = 0; i < COUNT_OF(owned); i++) free(owned[i]);
    return true;
}

const init_kind init_program = {INIT_GUESS, "SDL or raylib program", find, plan};
