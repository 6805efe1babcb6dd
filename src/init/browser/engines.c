#include "init/browser/engines.h"

#include <string.h>

#include "init/browser/scenes.h"
#include "init/match.h"
#include "init/template.h"

enum { MOST_SCRIPT_BYTES = 200 << 10, MOST_CODE_BYTES = 2 << 20, MOST_HINTS = 6 };

#define PLAYER "(_?player|hero|dude|character|avatar)"
#define FOLLOWS "\\b[sc][a-z.]*[Ff]ollow\\( *" /* startFollow, or camera.follow */

/* How an adapter finds its way among an engine's scenes. */
typedef struct scene_api {
    scene_keys (*find)(const char *code);
    const char *holder;    /* what `this` is in a scene, with @ for the member that is looked for */
    const char *is_active; /* whether the scene `key` is running */
    const char *start;     /* the template of `levels` and `start` */
} scene_api;

static scene_keys find_phaser_scenes(const char *code) {
    return scenes_find(code, "(?i)\\b" PLAYER " *= *(new |this\\.)|" FOLLOWS);
}

static const scene_api phaser2_scenes = {
    scenes_find_states, "foothold.instance(\"Game\")?.state?.getCurrentState()",
    "foothold.instance(\"Game\").state.current === key", "start-phaser2.in"};
static const scene_api phaser_scenes = {
    find_phaser_scenes, "foothold.instance(\"Game\")?.scene.getScenes().find((one) => one.@)",
    "foothold.instance(\"Game\").scene.isActive(key)", "start-phaser.in"};

typedef struct web_engine {
    const char *name;
    const char *sign; /* in the game's own code */
    const char *view; /* the template of what `observe` returns */
    const scene_api *scenes;
} web_engine;

static const web_engine engines[] = {
    {"Phaser 2",
     "\\bgame\\.state\\.(add|start)\\(|Phaser\\.Game\\([^{)]*,[^)]*Phaser\\.(AUTO|CANVAS)",
     "view-phaser2.in", &phaser2_scenes},
    {"Phaser", "\\bPhaser\\.(Game|Scene)\\b|from ['\"]phaser['\"]", "view-phaser.in",
     &phaser_scenes},
    {"KAPLAY", "\\b(kaplay|kaboom)\\(", "view-kaplay.in", NULL},
    {"LittleJS", "\\bengineInit\\(", "view-littlejs.in", NULL},
    {"Excalibur", "\\bex\\.Engine\\b|from ['\"]excalibur['\"]", "view-excalibur.in", NULL},
    {"PixiJS", "\\bPIXI\\.|from ['\"]pixi\\.js['\"]", "view-pixi.in", NULL},
};

/* All of the game's own code as one text. A long script is taken for a library. */
static char *read_code(const folder_scan *scan, const char *page, const char *folder) {
    text code = {0};
    for (size_t i = 0; i < scan->files.count && code.count < MOST_CODE_BYTES; i++) {
        const char *path = scan->files.items[i];
        bool is_own =
            path_is_named(path, PATTERNS("*.[jt]s", "*.m[jt]s", "*.[jt]sx", "*.vue", "*.svelte")) &&
            !path_is_named(
                path, PATTERNS("*.min.js", "*.d.ts", "*.config.*", "kaboom.mjs", "kaplay.mjs")) &&
            strncmp(path, folder, strlen(folder)) == 0 &&
            strncmp(path + strlen(folder), "dist/", strlen("dist/")) != 0;
        if (!is_own && strcmp(path, page) != 0) continue;
        char *script = scan_read(scan, path);
        if (strlen(script) <= MOST_SCRIPT_BYTES) text_printf(&code, "%s\n", script);
        free(script);
    }
    return text_take(&code);
}

/* KAPLAY makes its objects itself, so a class can only hold one. The member, for free(), or NULL.
 */
static char *find_game_object(const char *code, const char *class) {
    char *head = string_format("class %s {", class);
    const char *at = strstr(code, head);
    free(head);
    return at ? match_first(at, "\\bthis\\.([[:alnum:]_]+) *= *[[:alpha:].]*\\b(add|make)\\(\\[")
              : NULL;
}

/* The body of a function that returns the player, for free(); NULL if there is no telling. */
static char *find_player(const web_engine *engine, const char *code) {
    char *member = match_first(code, "(?i)\\bthis\\." PLAYER " *= *(new |this\\.|game\\.)");
    char *class = match_first(code, "(?i)\\bnew " PLAYER "\\(");
    char *variable =
        match_first(code, "(?i)^[ \t]*[a-z ]*\\b" PLAYER "(: *[[:alnum:]_.]+)? *= *[[:alpha:]]");
    if (!member && !class && !variable) {
        member = match_first(code, FOLLOWS "this\\.([[:alnum:]_]+) *[,)]");
        variable = match_first(code, FOLLOWS "([[:alnum:]_]+) *[,)]");
    }
    text body = {0};
    if (member && engine->scenes) {
        const char *holder = engine->scenes->holder, *place = strchr(holder, '@');
        size_t before = place ? (size_t)(place - holder) : strlen(holder);
        text_printf(&body, "return %.*s%s%s?.%s;", (int)before, holder, place ? member : "",
                    place ? place + 1 : "", member);
    } else if (class) {
        char *held = find_game_object(code, class);
        text_printf(&body, "return foothold.instance(\"%s\")%s%s;", class, held ? "?." : "",
                    held ? held : "");
        free(held);
    } else if (variable && strcmp(variable, "this") != 0) {
        text_printf(&body,
                    "try {\n        return %s;\n    } catch {\n"
                    "        return undefined; // the code that declares it has not run yet\n    }",
                    variable);
    }
    free(variable);
    free(class);
    free(member);
    return body.count ? text_take(&body) : NULL;
}

/* Whether the code names a key, such as "left" or "a", in a way that means nothing else. */
static bool names_key(const char *code, const char *key) {
    char *pattern = string_format("(?i)(Arrow|Key|Key(Codes|board|s)?\\.|keydown[-_]|"
                                  "(addKey|key[[:alpha:]]*)\\( *['\"]|cursors?(Keys)?\\.)%s\\b",
                                  key);
    bool found = match_any(code, pattern);
    free(pattern);
    return found;
}

/* A needless button only slows the search, while a missing one can fail a level. */
static char *find_buttons(const char *code) {
    bool arrows = names_key(code, "left") || match_any(code, "createCursorKeys");
    if (!arrows && !names_key(code, "a"))
        arrows = match_any(code, "\\.(LEFT|Left)\\b|['\"]left['\"]");
    bool letters = !arrows && (names_key(code, "a") || match_any(code, "['\"]a['\"]|W,A,S,D"));
    bool space = match_any(code, "(?i)[.'\"-]space(bar)?\\b");
    const char *up = letters ? "KeyW" : "ArrowUp";
    bool may_use_up = letters || match_any(code, "ArrowUp|\\.(up|UP|Up)\\b|['\"]up['\"]");
    text all = {0};
    text_printf(&all, "left: \"%s\", right: \"%s\", jump: \"%s\"", letters ? "KeyA" : "ArrowLeft",
                letters ? "KeyD" : "ArrowRight", !space && may_use_up ? up : "Space");
    if (space && names_key(code, letters ? "w" : "up")) text_printf(&all, ", up: \"%s\"", up);
    if (names_key(code, letters ? "s" : "down") && match_any(code, "(?i)ladder|climb|crouch|duck"))
        text_printf(&all, ", down: \"%s\"", letters ? "KeyS" : "ArrowDown");
    return text_take(&all);
}

/* A line of comment with the names that `words` are part of, or nothing. */
static char *find_hints(const char *code, const char *words) {
    char *pattern = string_format("\\b([[:alnum:]_]*(%s)([A-Z][[:alnum:]]*)?)\\b *[(=]", words);
    string_list names = {0};
    match_all(code, pattern, &names);
    text line = {0};
    for (size_t i = 0; i < names.count && i < MOST_HINTS; i++)
        text_printf(&line, "%s%s", i ? ", " : "\n// The game has: ", names.items[i]);
    string_list_free(&names);
    free(pattern);
    return text_take(&line);
}

static char *quote_all(const string_list *keys) {
    text all = {0};
    for (size_t i = 0; i < keys->count; i++)
        text_printf(&all, "%s\"%s\"", i ? ", " : "", keys->items[i]);
    return text_take(&all);
}

/* The adapter's `start`, and the helper for scenes that goes above it. Both are for free(). */
static char *write_start(const scene_api *scenes, const char *code, char **helper) {
    scene_keys keys = scenes ? scenes->find(code) : (scene_keys){0};
    char *levels = quote_all(&keys.levels), *others = quote_all(&keys.others);
    text lines = {0};
    if (*others)
        text_printf(&lines, "// Besides its levels, the game has the scenes %s.\n", others);
    if (scenes && (*levels || *others))
        text_printf(&lines, "const inScene = (key) => %s;\n\n", scenes->is_active);
    *helper = text_take(&lines);
    char *start =
        template_fill(scenes && *levels ? scenes->start : "start.in", VALUES("@LEVELS@", levels));
    free(others);
    free(levels);
    scene_keys_free(&keys);
    return start;
}

engine_draft engine_draft_make(const folder_scan *scan, const char *page, const char *folder) {
    char *code = read_code(scan, page, folder);
    const web_engine *engine = engines;
    while (engine < engines + COUNT_OF(engines) && !match_any(code, engine->sign)) engine++;
    if (engine == engines + COUNT_OF(engines)) {
        free(code);
        return (engine_draft){0};
    }
    char *player = find_player(engine, code), *buttons = find_buttons(code);
    char *wins =
        find_hints(code, "[Ww]on|[Ww]ins?|[Vv]ictory|[Ff]inish(ed)?|[Nn]extLevel|[Gg]oal|[Dd]oor");
    char *deaths = find_hints(code, "[Dd]ead|\\bdied?|[Kk]ill|[Gg]ameOver|[Rr]espawn|\\balive");
    char *view = template_fill(engine->view, NULL);
    char *helper, *start = write_start(engine->scenes, code, &helper);
    engine_draft draft = {engine->name, NULL, NULL};
    draft.adapter = template_fill(
        "engine-adapter.js.in",
        VALUES("@PLAYER@", player ? player : "return player; // TODO: use the game's own name.",
               "@BUTTONS@", buttons, "@WINS@", wins, "@DEATHS@", deaths, "@VIEW@", view, "@SCENES@",
               helper, "@START@", start, "@AXIS@",
               strcmp(engine->name, "LittleJS") == 0 ? "\n    yUp: true," : ""));
    draft.left =
        string_format("# In adapter.js, %ssay when a level is won and when the player is dead.\n"
                      "# Check its buttons, which are a guess: %s\n",
                      player ? "" : "name the player, and ", buttons);
    char *owned[] = {start, helper, view, deaths, wins, buttons, player, code};
    for (size_t i = 0; i < COUNT_OF(owned); i++) free(owned[i]);
    return draft;
}

void engine_draft_free(engine_draft *draft) {
    free(draft->adapter);
    free(draft->left);
}
