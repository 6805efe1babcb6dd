/* A Godot 4 project. From its outline this guesses the player, the levels, and how one is won and
 * lost. The adapter has every type spelled out, since it lies in the user's project, where any
 * warning may be an error. */
#include <string.h>

#include "base/path.h"
#include "init/godot/buttons.h"
#include "init/godot/pickups.h"
#include "init/kind.h"
#include "init/match.h"
#include "init/template.h"
#include "project/project.h"

#define ADAPTER_FILE "foothold.gd"
#define WON "won|win|victory|(level|stage|goal|exit|game)_(complete|finish|clear|won|reach)\\w*"
#define DEAD "dead|died|death|killed|dying|fell|fallen|game_over"

enum { GODOT_4_CONFIG_VERSION = 5, LINE_WIDTH = 100 };

static const char *const carried =
    "^var +((has|got|num)_\\w*keys?|keys?(_(count|collected))?|(is_)?(holding|carrying)\\w*)"
    " *(: *(bool|int)|:? *= *(false|0))";
static const char *const alive_flag = "^var +((player_)?(is_)?alive)\\b[^=\n]*= *true";
static const char *const health_names =
    "^[@a-z_ ]*\\bvar +((current_|player_)?(health|hp|hit_?points|lives))\\b";

typedef struct guess {
    godot_outline project;
    godot_roles roles;
    godot_pickups pickups;
    /* The adapter's parts, and a line for each thing that the user should look at. */
    text members, start, started, won, dead, view, notes;
} guess;

static bool any_script_matches(const godot_outline *project, const char *pattern) {
    for (size_t i = 0; i < project->scripts.count; i++)
        if (match_any(project->scripts.items[i].code, pattern)) return true;
    return false;
}

/* Adds a TODO to a part of the adapter, and the same words to what is printed. */
PRINTF_LIKE(4)
static void add_todo(guess *g, text *part, const char *indent, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *typed = string_vformat(format, arguments), *words = string_printable(typed);
    va_end(arguments);
    text_printf(part, "%s# TODO: %s\n", indent, words);
    text_printf(&g->notes, "#   - %s\n", words);
    free(words);
    free(typed);
}

static void add_quoted(text *out, const char *before, const char *string, const char *after) {
    char *quoted = gdscript_quote(string);
    text_printf(out, "%s%s%s", before, quoted, after);
    free(quoted);
}

/* A declaration with its items on one line if they fit, or else on one each. */
static void add_items(text *out, const char *opening, const string_list *items,
                      const char *closing) {
    size_t width = strlen(opening);
    for (size_t i = 0; i < items->count; i++) width += strlen(items->items[i]) + strlen(", ");
    bool fits = width <= LINE_WIDTH;
    text_printf(out, "%s", opening);
    for (size_t i = 0; i < items->count; i++)
        text_printf(out, "%s%s%s",
                    !fits ? "\n\t"
                    : i   ? ", "
                          : "",
                    items->items[i], fits ? "" : ",");
    text_printf(out, "%s%s\n", fits ? "" : "\n", closing);
}

static void add_button_todo(guess *g, const char *advice, const string_list *list) {
    text all = {0};
    for (size_t i = 0; i < list->count; i++)
        text_printf(&all, "%s%s", i ? ", " : "", list->items[i]);
    if (all.count) add_todo(g, &g->members, "", "%s: %s.", advice, all.items);
    LIST_FREE(&all);
}

static void write_buttons(guess *g) {
    char *code = controls_code(&g->roles);
    godot_buttons buttons = buttons_guess(&g->project, code);
    free(code);
    if (!buttons.names.count) {
        text all = {0};
        for (size_t i = 0; i < g->project.scripts.count; i++)
            text_printf(&all, "%s\n", g->project.scripts.items[i].code);
        buttons_free(&buttons);
        buttons = buttons_guess(&g->project, all.items ? all.items : "");
        LIST_FREE(&all);
        add_todo(g, &g->members, "", "name the buttons; no player was found that reads any.");
    }
    add_button_todo(g, "for a faster search, delete what no level needs of", &buttons.doubtful);
    add_button_todo(g, "add to the buttons what a level may need of", &buttons.left_out);
    string_list pairs = {0};
    for (size_t i = 0; i < buttons.names.count; i++)
        LIST_PUSH(&pairs,
                  string_format("\"%s\": %s", buttons.names.items[i], buttons.inputs.items[i]));
    add_items(&g->members, "var buttons: Dictionary = {", &pairs, "}");
    string_list_free(&pairs);
    buttons_free(&buttons);
}

static void write_levels(guess *g) {
    string_list paths = {0};
    for (size_t i = 0; i < g->roles.levels.count; i++)
        LIST_PUSH(&paths, gdscript_quote(g->roles.levels.items[i]->path));
    if (!paths.count) {
        add_todo(g, &g->members, "", "list the levels' scenes; \"game\" is the main scene.");
        string_list_add(&paths, "\"game\"");
    }
    add_items(&g->members, "var levels: Array[String] = [", &paths, "]");
    string_list_free(&paths);
}

static void write_start(guess *g) {
    const godot_loader *loader = &g->roles.loader;
    if (!loader->host) {
        if (g->roles.player && g->roles.levels.count &&
            !has_player(&g->roles, g->roles.levels.items[0]))
            add_todo(g, &g->members, "",
                     "the levels hold no player; write a start() if nothing adds one.");
        return;
    }
    const godot_node *node = loader->node;
    text_printf(&g->start, "\n\nfunc start(level: String, _seed: int) -> void:\n");
    add_todo(g, &g->start, "\t", "check that a level is started by %s.%s().", node->name,
             loader->function);
    char *path = string_format("res://%s", loader->host->path);
    add_quoted(&g->start, "\tvar _error: Error = get_tree().change_scene_to_file(", path,
               ")\n\tawait get_tree().process_frame\n\tawait get_tree().process_frame\n");
    add_quoted(&g->start, "\tvar loader: Node = get_tree().current_scene.get_node(",
               node->path + (node == loader->host->nodes.items ? 0 : strlen("./")), ")\n");
    text_printf(&g->start, "\tawait loader.call(\"%s\", %s)\n\tawait get_tree().process_frame\n",
                loader->function, loader->arguments);
    free(path);
}

static void write_player(guess *g) {
    text_printf(&g->members, "var foothold: Variant\nvar player: %s\n",
                g->roles.player && strstr(node_type(g->roles.player), "Body2D")
                    ? node_type(g->roles.player)
                    : "Node2D");
    const char *name = g->roles.player ? g->roles.player->name : "Player";
    bool by_name = true;
    for (size_t i = 0; i < g->roles.levels.count; i++) {
        const char *here = name;
        by_name &= count_players(&g->roles, g->roles.levels.items[i], &here) &&
                   (!i || !strcmp(here, name));
        name = here;
    }
    const godot_script *script = g->roles.player ? node_script(g->roles.player) : NULL;
    if (!g->roles.player) add_todo(g, &g->started, "\t", "find the player's body.");
    if (by_name || !script || !path_ends_with(script->path, ".gd")) {
        add_quoted(&g->started, "\tplayer = get_tree().root.find_child(", name, ", true, false)\n");
        return;
    }
    char *path = string_format("res://%s", script->path);
    text_printf(
        &g->started,
        "\tfor node: Node in get_tree().root.find_children(\"*\", \"Node2D\", true, false):\n");
    add_quoted(&g->started, "\t\tif node.get_script() == load(", path, "):\n\t\t\tplayer = node\n");
    free(path);
}

/* Looks in the player, the autoloads and the first level's root, for a
 * signal or a flag whose name fits `names`. Returns its name, for free(), having added a test for
 * it to `test`; or NULL. */
static char *find_sign(guess *g, const char *names, const char *member, text *test) {
    char *signal = string_format("^signal +((\\w+_)?(%s))\\b", names);
    char *flag = string_format("^var +((is_|has_|player_)?(%s))\\b *(: *bool|:? *= *false)", names);
    char *found = NULL;
    size_t autoloads = g->project.autoloads.count;
    for (size_t i = 0; !found && i < autoloads + 2; i++) {
        bool autoload = i > 0 && i <= autoloads;
        const godot_node *node = autoload                ? &g->project.autoloads.items[i - 1]
                                 : i == 0                ? g->roles.player
                                 : g->roles.levels.count ? g->roles.levels.items[0]->nodes.items
                                                         : NULL;
        const godot_script *script = node ? node_script(node) : NULL;
        if (!script) continue;
        const char *owner = autoload ? node->name : i == 0 ? "player" : "get_tree().current_scene";
        char *name = match_first(script->code, flag);
        if (name) {
            if (!autoload) text_printf(test, "is_instance_valid(%s) and ", owner);
            text_printf(test, "%s.get(\"%s\") == true", owner, name);
        } else if ((name = match_first(script->code, signal)) &&
                   (i == 0 || !match_any(name, "enem|boss|mob"))) {
            char *pattern = string_format("^signal +%s *\\((([^)]|\n)*\\w([^)]|\n)*)\\)", name);
            char *parameters = match_first(script->code, pattern);
            int count = parameters != NULL;
            for (const char *at = parameters; at && (at = strchr(at, ',')); at++) count++;
            text_printf(&g->members, "var %s: bool = false\n", member);
            text_printf(&g->started,
                        "\t@warning_ignore(\"return_value_discarded\")\n"
                        "\t%s.connect(\"%s\", set.bind(\"%s\", true)",
                        owner, name, member);
            if (count) text_printf(&g->started, ".unbind(%d)", count);
            text_printf(&g->started, ")\n");
            text_printf(test, "%s", member);
            free(parameters);
            free(pattern);
        } else {
            free(name);
            continue;
        }
        found = string_format("%s.%s", node->name, name);
        free(name);
    }
    free(flag);
    free(signal);
    return found;
}

/* Whether a script in the first level, other than its user interface's, changes the scene, itself
 * or by way of an autoload. */
static bool level_changes_scene(const guess *g) {
    if (!g->roles.levels.count) return any_script_matches(&g->project, "change_scene_to");
    node_list nodes = scene_nodes(g->roles.levels.items[0]);
    bool changes = false;
    for (size_t i = 0; !changes && i < nodes.count; i++) {
        if (i && !strstr(node_type(nodes.items[i]), "2D")) continue;
        char *code = node_code(&g->project, nodes.items[i]);
        changes = match_any(
            code, "change_scene_to|\\.(load|change|next|go_?to)_\\w*(scene|level)\\w*\\(");
        free(code);
    }
    LIST_FREE(&nodes);
    return changes;
}

static void write_won(guess *g) {
    const char *goal = g->roles.goal;
    if (goal) {
        text_printf(&g->members, "var goal: %s\n", g->roles.goal_is_area ? "Area2D" : "Node2D");
        add_quoted(&g->started, "\tgoal = get_tree().current_scene.find_child(", goal,
                   ", true, false)\n");
        text_printf(&g->view, "\t\t\"goal\": goal,\n");
    }
    text test = {0};
    char *sign = find_sign(g, WON, "has_won", &test);
    if (sign) {
        add_todo(g, &g->won, "\t", "check that %s means that the level is won, and nothing else.",
                 sign);
    } else if (!g->roles.loader.host && level_changes_scene(g)) {
        add_todo(g, &g->won, "\t", "check that only a win leads to another scene.");
        text_printf(&test, "foothold.next_scene not in [\"\", foothold.level_scene");
        for (size_t i = 0; i < g->project.scenes.count; i++) {
            char *path = string_format("res://%s", g->project.scenes.items[i].path);
            if (match_any(path_name(path), LOST_SCENE_NAMES)) add_quoted(&test, ", ", path, "");
            free(path);
        }
        text_printf(&test, "]");
    } else if (goal && code_has_lock(g->roles.goal_code)) {
        add_todo(g, &g->won, "\t", "say when %s lets the player out; it seems to be locked.", goal);
        text_printf(&test, "TODO");
    } else if (g->roles.goal_is_area) {
        add_todo(g, &g->won, "\t", "check that touching %s wins; does it take a key, or a press?",
                 goal);
        bool by_area = strstr(g->roles.goal_code, "area_entered") &&
                       !strstr(g->roles.goal_code, "body_entered");
        text_printf(&test, "is_instance_valid(goal) and is_instance_valid(player)\n");
        text_printf(&test, "\twon = won and %s",
                    by_area ? "goal.get_overlapping_areas().any(player.is_ancestor_of)"
                            : "goal.overlaps_body(player)");
    } else if (!goal && g->pickups.commonest) {
        const char *coin = g->pickups.commonest;
        add_todo(g, &g->won, "\t", "no exit was found; check that taking every %s is a win.",
                 path_name(coin));
        add_quoted(&test, "is_instance_valid(player) and not foothold.remaining(", coin, ")");
        if (string_list_find(&g->pickups.needed, coin) < 0)
            string_list_add(&g->pickups.needed, coin);
    } else {
        add_todo(g, &g->won, "\t", "say when a level is won; no sign of that was found.");
        text_printf(&test, "TODO");
    }
    text_printf(&g->won, "\tvar won: bool = %s", test.items);
    LIST_FREE(&test);
    free(sign);
}

/* As find_sign, for a player that says that it is alive, or whose health runs out. */
static char *find_life(const guess *g, text *test) {
    const godot_script *script = g->roles.player ? node_script(g->roles.player) : NULL;
    if (!script) return NULL;
    char *flag = match_first(script->code, alive_flag);
    char *health = match_first(script->code, health_names);
    char *runs_out = string_format("\\b%s *(<= *0|== *0|< *1)\\b", health ? health : "");
    const char *name = flag ? flag : health && match_any(script->code, runs_out) ? health : NULL;
    if (name)
        text_printf(test, "is_instance_valid(player) and player.get(\"%s\") %s", name,
                    flag ? "== false" : "<= 0");
    char *found = name ? string_format("%s.%s", g->roles.player->name, name) : NULL;
    free(runs_out);
    free(health);
    free(flag);
    return found;
}

/* A kill zone often starts a timer that reloads the level. The player is as good as dead from then,
 * and the search is far faster if it need not play on to each reload. */
static void write_reload_timers(guess *g) {
    static const char reloads[] =
        "^func \\w*timeout\\(.*(\n(\t[^\t\n].*)?)*\n\t[^\t\n:]*reload_current_scene";
    for (size_t i = 0; i < g->project.scripts.count; i++) {
        const godot_script *script = &g->project.scripts.items[i];
        if (!path_ends_with(script->path, ".gd") ||
            !match_any(path_name(script->path), "(?i)kill|death|dead") ||
            !strstr(script->code, "body_entered") || !match_any(script->code, reloads))
            continue;
        char *path = string_format("res://%s", script->path);
        text_printf(&g->members, "var reload_timers: Array[Timer] = []\n");
        text_printf(&g->started,
                    "\treload_timers = []\n"
                    "\tfor timer: Timer in get_tree().root.find_children(\"*\", \"Timer\", true, "
                    "false):\n");
        add_quoted(&g->started, "\t\tif timer.get_parent().get_script() == load(", path,
                   "):\n\t\t\treload_timers.append(timer)\n");
        text_printf(&g->dead,
                    "\n\tfor i: int in reload_timers.size():\n\t\tdead = dead or "
                    "is_instance_valid(reload_timers[i]) and reload_timers[i].time_left > 0");
        free(path);
        return;
    }
}

static void write_dead(guess *g) {
    text test = {0};
    char *sign = find_sign(g, DEAD, "has_died", &test);
    if (!sign) sign = find_life(g, &test);
    add_todo(g, &g->dead, "\t",
             "add any way to die other than %s%sa fall or a new scene, such as a respawn.",
             sign ? sign : "", sign ? ", " : "");
    text_printf(&g->dead, "\tvar dead: bool = foothold.fell or foothold.scene_changed");
    if (sign) text_printf(&g->dead, "\n\tdead = dead or %s", test.items);
    write_reload_timers(g);
    LIST_FREE(&test);
    free(sign);
}

/* What the player carries and has yet to collect, by the look of it. Without these, the search does
 * not know that it is worth going back over old ground. */
static void write_mode(guess *g) {
    text facts = {0};
    for (size_t i = 0; i <= g->project.autoloads.count; i++) {
        const godot_node *node = i ? &g->project.autoloads.items[i - 1] : g->roles.player;
        string_list names = {0};
        if (node && node_script(node)) match_all(node_script(node)->code, carried, &names);
        for (size_t j = 0; j < names.count; j++) {
            text_printf(&facts, "%s%s.get(\"%s\")%s", facts.count ? ", " : "",
                        i ? node->name : "player", names.items[j],
                        i ? "" : " if is_instance_valid(player) else null");
        }
        string_list_free(&names);
    }
    for (size_t i = 0; i < g->pickups.needed.count; i++) {
        text_printf(&facts, "%s", facts.count ? ", " : "");
        add_quoted(&facts, "foothold.remaining(", g->pickups.needed.items[i], ")");
    }
    add_todo(g, &g->view, "\t\t", "put in the mode whatever opens a way or counts toward a win.");
    text_printf(&g->view, "\t\t\"mode\": [%s],\n", facts.items ? facts.items : "");
    LIST_FREE(&facts);
}

/* A countdown before play would otherwise be searched too. */
static void write_wait(guess *g) {
    const godot_script *script =
        g->roles.levels.count ? node_script(g->roles.levels.items[0]->nodes.items) : NULL;
    if (script && match_any(script->code, "^func _ready\\(.*(\n([ \t].*)?)*\\.paused *= *true"))
        text_printf(&g->started,
                    "\twhile get_tree().paused:\n\t\tawait get_tree().process_frame\n");
}

static const char *text_of(const text *part) {
    return part->items ? part->items : "";
}

static void plan_adapter(init_plan *plan, guess *g, const char *folder) {
    g->roles = roles_guess(&g->project);
    g->pickups = pickups_guess(&g->roles);
    write_buttons(g);
    write_levels(g);
    write_start(g);
    write_player(g);
    write_won(g);
    write_dead(g);
    write_mode(g);
    write_wait(g);
    char *quoted = config_quote(folder);
    const char *const *values =
        VALUES("@MEMBERS@", text_of(&g->members), "@START@", text_of(&g->start), "@STARTED@",
               text_of(&g->started), "@WON@", text_of(&g->won), "@DEAD@", text_of(&g->dead),
               "@VIEW@", text_of(&g->view), "@NOTES@", text_of(&g->notes), "@FOLDER@", quoted,
               "@ADAPTER@", ADAPTER_FILE);
    template_add_file(plan, ADAPTER_FILE, "godot.gd.in", values);
    template_add_file(plan, PROJECT_FILE, "godot.ini.in", values);
    plan->what = string_format("an adapter to finish, for a Godot game with %zu level%s",
                               g->roles.levels.count ? g->roles.levels.count : 1,
                               g->roles.levels.count > 1 ? "s" : "");
    plan->steps = template_fill("godot.steps.in", values);
    free(quoted);
}

static const char *find_project(const folder_scan *scan, const char *other_than) {
    for (size_t i = 0; i < scan->files.count; i++) {
        const char *path = scan->files.items[i];
        if (strcmp(path_name(path), "project.godot") == 0 &&
            (!other_than || strcmp(path, other_than) != 0))
            return path;
    }
    return NULL;
}

static char *find(const folder_scan *scan) {
    return string_copy(find_project(scan, NULL));
}

static bool plan(init_plan *plan, const folder_scan *scan, const char *game, struct error *error) {
    const char *rival = find_project(scan, game);
    if (rival && path_depth(rival) == path_depth(game))
        return FAIL(error, "%s has both %s and %s; name the folder of one", scan->folder, game,
                    rival);
    char *folder = path_folder(game), *whole = path_join(scan->folder, folder);
    guess g = {.project = outline_read(whole)};
    int version = g.project.config_version;
    bool ok = version == 0 || version >= GODOT_4_CONFIG_VERSION ||
              FAIL(error, "%s/%s is a project of Godot 3 or older, and only Godot 4 is supported",
                   scan->folder, game);
    if (ok) plan_adapter(plan, &g, folder);
    text *parts[] = {&g.members, &g.start, &g.started, &g.won, &g.dead, &g.view, &g.notes};
    for (size_t i = 0; i < COUNT_OF(parts); i++) LIST_FREE(parts[i]);
    pickups_free(&g.pickups);
    roles_free(&g.roles);
    outline_free(&g.project);
    free(whole);
    free(folder);
    return ok;
}

const init_kind init_godot = {INIT_GUESS, "project.godot", find, plan};
