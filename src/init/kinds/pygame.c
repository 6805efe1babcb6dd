/* A game in Python that uses pygame. */
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "init/kind.h"
#include "init/match.h"
#include "init/template.h"
#include "project/project.h"

#define NAME "[A-Za-z_][A-Za-z0-9_]*"
#define PLAYER "(player|player_?1|hero|character|player_rect)"
#define SCRIPT_MARK "\n#script "

enum { MOST_HOPS = 4 /* of attributes, from a variable to the player */ };

static bool is_script(const char *path) {
    return path_is_named(path, PATTERNS("*.py")) && !strstr(path, "site-packages/");
}

/* For free(): every script whose path begins with the first `length` bytes of `folder`, each
 * after a SCRIPT_MARK and the rest of its path. */
static char *read_scripts(const folder_scan *scan, const char *folder, size_t length) {
    text all = {0};
    for (size_t i = 0; i < scan->files.count; i++) {
        const char *path = scan->files.items[i];
        if (!is_script(path) || strncmp(path, folder, length) != 0) continue;
        char *source = scan_read(scan, path);
        text_printf(&all, SCRIPT_MARK "%s\n%s\n", path + length, source);
        free(source);
    }
    return text_take(&all);
}

/* How much a script looks like the one that runs the game; 0 if not at all. */
static int rate_script(const char *path, const char *source) {
    bool runs = match_any(source, "^(while |if __name__|asyncio\\.run|pgzrun\\.go)") ||
                match_any(source, "^" NAME "(\\(\\))?(\\." NAME ")?\\(\\) *$");
    if (!runs || path_is_named(path, PATTERNS("*edit*", "*test*", "setup.py"))) return 0;
    return 1 + match_any(source, "display\\.(set_mode|flip|update)") +
           2 * path_is_named(path, PATTERNS("main.py", "__main__.py", "game.py", "run*.py"));
}

static char *find(const folder_scan *scan) {
    const char *found = NULL;
    bool uses_pygame = false;
    int best = 0;
    size_t longest = 0;
    for (size_t i = 0; i < scan->files.count; i++) {
        const char *path = scan->files.items[i];
        if (!is_script(path)) continue;
        char *source = scan_read(scan, path);
        uses_pygame |= match_any(source, "^[ \t]*(import|from) [^#]*\\b(pygame|pgzrun)\\b");
        int rating = rate_script(path, source);
        /* Of the steps of a tutorial, the last is the longest. */
        bool is_longer = rating && rating == best && path_depth(path) == path_depth(found) &&
                         strlen(source) > longest;
        if (rating > best || is_longer) best = rating, found = path, longest = strlen(source);
        free(source);
    }
    return uses_pygame ? string_copy(found) : NULL;
}

/* For free(), or NULL: the key that is bound to jumping, or whose test leads to a jump. */
static char *find_jump_key(const char *all) {
    char *bound = match_first(all, "(?i)jump[a-z_]*[\"']?]? *[:=] *[[(]?[a-z.]*K_([a-z0-9]+)");
    return bound ? bound : match_first(all, "\\bK_([A-Za-z0-9]+)[^\n]*:[ \t\n]*[^:\n]*[Jj]ump");
}

/* Returns whether the scripts name a key for every button. */
static bool write_buttons(const char *all, text *out) {
    static const struct {
        const char *name, *keys[4];
    } buttons[] = {
        {"left", {"LEFT", "a"}}, {"right", {"RIGHT", "d"}}, {"jump", {"SPACE", "UP", "w", "z"}}};
    char *jump = find_jump_key(all);
    bool knows_all = true;
    for (size_t i = 0; i < COUNT_OF(buttons); i++) {
        const char *key = strcmp(buttons[i].name, "jump") == 0 ? jump : NULL;
        for (size_t k = 0; !key && k < COUNT_OF(buttons[i].keys) && buttons[i].keys[k]; k++) {
            char *pattern = string_format("\\bK_%s\\b", buttons[i].keys[k]);
            if (match_any(all, pattern)) key = buttons[i].keys[k];
            free(pattern);
        }
        knows_all &= key != NULL;
        text_printf(out, "%s\"%s\": pygame.K_%s", i ? ", " : "", buttons[i].name,
                    key ? key : buttons[i].keys[0]);
    }
    free(jump);
    return knows_all;
}

/* For free(): the name of the class or function that `at` is in, if that is at the top level and
 * begins with `keyword`. */
static char *enclosing(const char *source, const char *at, const char *keyword) {
    while (at > source && (at[-1] != '\n' || strchr(" \t\n#", *at))) at--;
    if (strncmp(at, "async ", strlen("async ")) == 0) at += strlen("async ");
    if (strncmp(at, keyword, strlen(keyword)) != 0) return NULL;
    at += strlen(keyword);
    return string_format("%.*s", (int)strcspn(at, "(: \n"), at);
}

/* For free(): the script that `at` is in, or NULL for the main one, which comes first. */
static char *script_at(const char *all, const char *at) {
    const char *name = NULL;
    for (const char *next = all; (next = strstr(next, SCRIPT_MARK)) && next < at;)
        name = next += strlen(SCRIPT_MARK);
    return name ? string_format("%.*s", (int)strcspn(name, "\n"), name) : NULL;
}

/* Follows the player up through the classes that hold it, to a variable. Returns the way from that,
 * for free(), or NULL. Sets the variable's `*script`, and its `*function` if it is a local. */
static char *find_player(const char *all, char **script, char **function) {
    char *line = match_first(all, "^([ \t]*(self\\.)?" PLAYER " *= *[A-Za-z].*)"), *way = NULL;
    for (int hop = 0; line && hop < MOST_HOPS; hop++) {
        const char *at = strstr(all, line);
        char *name = match_first(line, "(" NAME ") *="), *class = enclosing(all, at, "class ");
        char *longer =
            way ? string_format("%s.%s", name, way)
                : string_format("%s%s", name, strstr(line, "GroupSingle(") ? ".sprite" : "");
        free(*script);
        *script = script_at(all, at);
        bool is_attribute = class && match_any(line, "^[ \t]*self\\.");
        free(way);
        way = longer;
        free(name);
        free(line);
        line = NULL;
        if (is_attribute) {
            char *pattern = string_format("^([ \t]*(self\\.)?" NAME " *= *%s\\(.*)", class);
            line = match_first(all, pattern);
            free(pattern);
        }
        if (!class) *function = enclosing(all, at, "def ");
        free(class);
        if (is_attribute && !line) { /* as in Game().run() */
            longer = string_format("self.%s", way);
            free(way);
            way = longer;
            string_list calls = {0};
            match_all(all, "^[ \t]*[A-Z]" NAME "\\(\\)\\.(" NAME ")\\(", &calls);
            if (calls.count) {
                *function = string_copy(LIST_LAST(&calls));
            } else {
                free(way);
                way = NULL;
            }
            string_list_free(&calls);
        }
    }
    free(line);
    return way;
}

static void write_fields(const char *all, text *out) {
    static const char *const fields[][2] = {
        {"grounded", "self\\.(on_ground|on_floor|grounded|is_grounded) *="},
        {"vx", "self\\.(vx|vel_x|x_vel|change_x|velocity_x) *="},
        {"vy", "self\\.(vy|vel_y|y_vel|change_y|velocity_y) *="}};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        char *name = match_first(all, fields[i][1]);
        if (name) text_printf(out, "        # \"%s\": player.%s,\n", fields[i][0], name);
        free(name);
    }
}

static const char *guess_box(const char *all) {
    if (!match_any(all, "(?i)(rect\\.x|\\[0]) *[-+]= *[a-z_.]*(scroll|shift)"))
        return "        \"player\": player,  # a Rect or a sprite, where it is in the level\n";
    return "        # TODO: the game scrolls by moving its sprites, so measure x from a fixed "
           "tile.\n"
           "        \"player\": player.rect.move(-tile.rect.x, 0),\n";
}

static char *guess_engine(const folder_scan *scan) {
    static const char *const pythons[] = {".venv/bin/python", "venv/bin/python", "env/bin/python"};
    for (size_t i = 0; i < COUNT_OF(pythons); i++) {
        char *path = path_join(scan->folder, pythons[i]);
        bool exists = file_exists(path);
        free(path);
        if (exists) return string_format("engine = %s", pythons[i]);
    }
    return string_copy("; If no `python3` on the PATH has pygame:\n; engine = /path/to/python");
}

static bool plan(init_plan *plan, const folder_scan *scan, const char *game, struct error *error) {
    (void)error;
    char *main = scan_read(scan, game), *script = NULL, *function = NULL;
    char *others = read_scripts(scan, game, (size_t)(path_name(game) - game));
    char *all = string_format("\n%s\n%s", main, others),
         *way = find_player(all, &script, &function);
    const char *scoped = way && script ? script : path_name(game);
    text buttons = {0}, view = {0};
    bool knows_keys = write_buttons(all, &buttons);
    write_fields(all, &view);
    char *owned[] = {
        function ? string_format("\"%s\", \"%s\"", scoped, function)
                 : string_format("\"%s\"", scoped),
        string_format("g.%s%s", way ? way : "player",
                      way ? "" : "  # TODO: where is it? A check will suggest a place."),
        text_take(&buttons),
        text_take(&view),
        config_quote(game),
        guess_engine(scan)};
    const char *const *values = VALUES(
        "@SCOPE@", owned[0], "@PLAYER@", owned[1], "@BUTTONS@", owned[2], "@VIEW@", owned[3],
        "@GAME@", owned[4], "@ENGINE@", owned[5], "@ADAPTER@", "adapter.py", "@BOX@",
        guess_box(all), "@BUTTONS_NOTE@", knows_keys ? "" : "  # TODO: are these its keys?",
        "@START@", match_any(all, "\\bK_RETURN\\b") ? "foothold.press(pygame.K_RETURN)" : "pass");
    template_add_file(plan, "adapter.py", "pygame.py.in", values);
    template_add_file(plan, PROJECT_FILE, "pygame.ini.in", values);
    plan->what = string_format("an adapter to finish, for the pygame game in %s", game);
    plan->steps = template_fill("pygame.steps.in", values);
    for (size_t i = 0; i < COUNT_OF(owned); i++) free(owned[i]);
    free(way);
    free(all);
    free(others);
    free(function);
    free(script);
    free(main);
    return true;
}

const init_kind init_pygame = {INIT_GUESS, "script that runs pygame", find, plan};
