/* A LÖVE game. Its keys, its player and the player's fields are guessed from the usual names. */
#include <string.h>

#include "base/path.h"
#include "init/kind.h"
#include "init/match.h"
#include "init/template.h"
#include "project/project.h"

#define ADAPTER_FILE "foothold.lua"
#define NAME "[A-Za-z_][A-Za-z0-9_]*"
#define ASSIGNED "[ \t]*=[^=]"

typedef struct guess {
    string_list names, sources; /* of the game's own scripts, the nearest first */
    text all, of_player;        /* those joined, and the ones that are named for the player */
    text scope, buttons, start, player, dead, box, view;
} guess;

static char *find(const folder_scan *scan) {
    for (size_t i = 0; i < scan->files.count; i++) {
        const char *path = scan->files.items[i];
        if (strcmp(path_name(path), "main.lua") != 0) continue;
        char *source = scan_read(scan, path);
        bool is_love = match_any(source, "\\blove\\.[a-z]");
        free(source);
        if (is_love) return string_copy(path);
    }
    for (size_t i = 0; i < scan->files.count; i++)
        if (path_is_named(scan->files.items[i], PATTERNS("*.love")))
            return string_copy(scan->files.items[i]);
    return NULL;
}

static void read_scripts(guess *g, const folder_scan *scan, const char *main) {
    size_t prefix = (size_t)(path_name(main) - main);
    for (size_t i = 0; i < scan->files.count; i++) {
        const char *path = scan->files.items[i];
        if (strncmp(path, main, prefix) != 0 || !path_is_named(path, PATTERNS("*.lua")) ||
            match_any(path + prefix, "(?i)(^|/)(libs?|libraries|vendor|sti|hump)/|[\"\\\\]"))
            continue;
        char *source = scan_read(scan, path);
        text_printf(&g->all, "%s\n", source);
        if (path_is_named(path, PATTERNS("*player*", "*hero*")))
            text_printf(&g->of_player, "%s\n", source);
        string_list_add(&g->names, path + prefix);
        LIST_PUSH(&g->sources, source);
        if (strcmp(path, main) != 0) continue;
        /* What main.lua holds is the likeliest to be the game's own, so it goes first. */
        LIST_LAST(&g->sources) = g->sources.items[0];
        g->sources.items[0] = source;
        char *name = LIST_LAST(&g->names);
        LIST_LAST(&g->names) = g->names.items[0];
        g->names.items[0] = name;
    }
}

/* The first of `keys` that the game tests for or binds, or else mentions. */
static const char *find_key(const guess *g, const char *const *keys, const char *action) {
    char *bound = string_format("(?i)%s.*", action);
    char *then_bound = string_format(", *[\"']%s[\"'] *\\)", action);
    const char *found = NULL;
    const char *const ways[][2] = {{"[Bb]ind[A-Za-z]* *\\(", then_bound},
                                   {bound, ""},
                                   {"(Down *\\(.*|[Kk]ey *== *|code *== *)", ""},
                                   {"", ""}};
    for (size_t way = 0; way < COUNT_OF(ways) && !found; way++) {
        for (const char *const *key = keys; *key && !found; key++) {
            char *pattern =
                string_format("%s[\"'](key:|sc:)?%s[\"']%s", ways[way][0], *key, ways[way][1]);
            /* An action that is called "left" is not the key of that name. */
            if ((ways[way][0] != bound || strcmp(*key, action) != 0) &&
                match_any(g->all.items, pattern))
                found = *key;
            free(pattern);
        }
    }
    free(then_bound);
    free(bound);
    return found;
}

/* False if one of them is only the usual key. */
static bool write_buttons(guess *g) {
    const char *const *const keys[] = {PATTERNS("left", "a"), PATTERNS("right", "d"),
                                       PATTERNS("space", "up", "w", "z", "x", "c", "j", "k")};
    const char *const actions[] = {"left", "right", "jump"};
    bool is_sure = true;
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        bool goes_with_a = i == 1 && strstr(g->buttons.items, "\"a\"");
        const char *key = find_key(g, goes_with_a ? PATTERNS("d", "right") : keys[i], actions[i]);
        is_sure &= key != NULL;
        text_printf(&g->buttons, "%s%s = \"%s\"", i ? ", " : "", actions[i], key ? key : *keys[i]);
    }
    return is_sure;
}

/* How the adapter reaches a name that a file has outside its functions, for free(), or NULL. */
static char *reach_variable(guess *g, const char *pattern) {
    char *as_local = string_format("^local +(function +|%s *, *)*(%s)\\b", NAME, pattern);
    char *as_global = string_format("^function +(%s)\\(|^[ \t]*(%s)%s.*[^,[:space:]] *$", pattern,
                                    pattern, ASSIGNED);
    char *as_inner = string_format("(local |function.*[(, ])(%s)( *[=,)]|$)", pattern);
    char *whole = string_format("\\b(%s)\\b", pattern), *found = NULL;
    for (size_t i = 0; i < g->sources.count && !found; i++) {
        const char *source = g->sources.items[i];
        bool is_local = match_any(source, as_local);
        if (!is_local && (!match_any(source, as_global) || match_any(source, as_inner))) continue;
        char *line = string_format("(%s)", is_local ? as_local : as_global);
        char *declaration = match_first(source, line), *name = match_first(declaration, whole);
        if (is_local && !g->scope.count)
            text_printf(&g->scope, "local game = foothold.scope(\"%s\")\n", g->names.items[i]);
        found = !is_local ? string_copy(name)
                : strstr(g->scope.items, g->names.items[i])
                    ? string_format("game.%s", name)
                    : string_format("foothold.scope(\"%s\").%s", g->names.items[i], name);
        free(name);
        free(declaration);
        free(line);
    }
    free(whole);
    free(as_inner);
    free(as_global);
    free(as_local);
    return found;
}

/* For free(), or NULL: a player that is a field of such a variable. */
static char *reach_field(guess *g) {
    char *field = match_first(g->all.items, "^[ \t]*(" NAME "\\.(player|hero))" ASSIGNED);
    char *name = field ? match_first(field, "(" NAME ")") : NULL;
    char *owner = name ? reach_variable(g, name) : NULL;
    char *found = owner ? string_format("%s%s", owner, strchr(field, '.')) : NULL;
    free(owner);
    free(name);
    free(field);
    return found;
}

static void write_player(guess *g) {
    char *found = reach_variable(g, "player|hero");
    if (!found && !match_any(g->all.items, "self\\.(player|hero)" ASSIGNED)) {
        found = reach_field(g);
        if (!found) found = reach_variable(g, "Player|Hero");
    }
    text_printf(&g->player, "%s",
                found ? found : "nil -- TODO: where is it? A check will suggest a place.");
    free(found);
}

static const char *source_of_player(const guess *g) {
    return g->of_player.count ? g->of_player.items : g->all.items;
}

/* The first of these fields that the player is given, for free(), or NULL. */
static char *find_field(const guess *g, const char *names) {
    char *pattern = string_format("\\b(%s)" ASSIGNED, names);
    char *found = match_first(source_of_player(g), pattern);
    free(pattern);
    return found;
}

static void write_box(guess *g) {
    const char *source = source_of_player(g);
    char *body = match_first(source, "(\\.[A-Za-z_.]+) *= *love\\.physics\\.newBody");
    char *collider = match_first(source, "(\\." NAME ") *= *[A-Za-z_.]+:new[A-Za-z]*Collider");
    char *place = find_field(g, "pos|position"), *size = find_field(g, "w|width");
    if (body) {
        text_printf(&g->box, "player and player%s,", body);
    } else if (match_any(source, ":new[A-Za-z]*Collider")) {
        text_printf(&g->box, "player and player%s.body,", collider ? collider : "");
    } else if (size && !place) {
        text_printf(&g->box, "player, -- its x, y, w and h; is x, y its top left corner?");
    } else {
        char *at = string_format("player%s%s", place ? "." : "", place ? place : "");
        text_printf(&g->box, "player and {x = %s.x, y = %s.y, w = 16, h = 16}, -- TODO: its size",
                    at, at);
        free(at);
    }
    free(size);
    free(place);
    free(collider);
    free(body);
}

static void write_fields(guess *g) {
    static const char *const fields[][2] = {
        {"grounded", "(is_?)?[Gg]rounded|(is_?)?[Oo]n_?[Gg]round|(is_?)?[Oo]n_?[Ff]loor"},
        {"vx", "vx|dx|[Xx]_?([Vv]el(ocity)?|[Ss]peed)|vel(ocity)?_?[Xx]|speed_?[Xx]"},
        {"vy", "vy|dy|[Yy]_?([Vv]el(ocity)?|[Ss]peed)|vel(ocity)?_?[Yy]|speed_?[Yy]"}};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        char *found = find_field(g, fields[i][1]);
        if (found)
            text_printf(&g->view, "            %s = player and player.%s,\n", fields[i][0], found);
        free(found);
    }
    char *dead = find_field(g, "dead|is_?[Dd]ead"), *alive = find_field(g, "alive|is_?[Aa]live");
    if (dead || alive) {
        text_printf(&g->dead, "player and %splayer.%s", dead ? "" : "not ", dead ? dead : alive);
    } else {
        text_printf(&g->dead, "false");
    }
    free(alive);
    free(dead);
}

static void write_start(guess *g) {
    char *loader = reach_variable(g, "(load|start|begin|goto)_?([Ll]evel|[Mm]ap|[Ss]tage)");
    if (match_any(g->all.items, "[\"']return[\"']"))
        text_printf(&g->start, "        -- foothold.press(\"return\")\n");
    if (loader) text_printf(&g->start, "        -- %s(tonumber(level) or level)\n", loader);
    free(loader);
}

static const char *text_of(const text *part) {
    return part->count ? part->items : "";
}

static bool plan(init_plan *plan, const folder_scan *scan, const char *game, struct error *error) {
    (void)error;
    bool is_archive = path_is_named(game, PATTERNS("*.love"));
    guess g = {0};
    text_printf(&g.all, "\n");
    if (!is_archive) read_scripts(&g, scan, game);
    bool knows_keys = write_buttons(&g);
    write_player(&g);
    write_box(&g);
    write_fields(&g);
    write_start(&g);
    char *path = is_archive ? string_copy(game) : path_folder(game), *quoted = config_quote(path);
    const char *const *values =
        VALUES("@SCOPE@", text_of(&g.scope), "@BUTTONS@", g.buttons.items, "@BUTTONS_NOTE@",
               knows_keys ? "" : " -- TODO: are these its keys?", "@START@", text_of(&g.start),
               "@PLAYER@", g.player.items, "@DEAD@", g.dead.items, "@BOX@", g.box.items, "@VIEW@",
               text_of(&g.view), "@GAME@", quoted, "@ADAPTER@", ADAPTER_FILE);
    template_add_file(plan, ADAPTER_FILE, "love.lua.in", values);
    template_add_file(plan, PROJECT_FILE, "love.ini.in", values);
    plan->what = string_copy("an adapter to finish, for a LÖVE game");
    plan->steps = template_fill("love.steps.in", values);
    text *parts[] = {&g.all,    &g.of_player, &g.scope, &g.buttons, &g.start,
                     &g.player, &g.dead,      &g.box,   &g.view};
    for (size_t i = 0; i < COUNT_OF(parts); i++) LIST_FREE(parts[i]);
    string_list_free(&g.sources);
    string_list_free(&g.names);
    free(quoted);
    free(path);
    return true;
}

const init_kind init_love = {INIT_GUESS, "main.lua", find, plan};
