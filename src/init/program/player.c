#include "init/program/player.h"

#include <string.h>

#include "init/match.h"
#include "init/program/outline.h"

#define NAME "[A-Za-z_][A-Za-z0-9_]*"
#define PLAYER "[a-z_]{0,2}([Pp]layer|[Hh]ero)"
#define PLAYER_TYPE "[A-Za-z]{0,2}(Player|Hero)|(player|hero)(_[ts])?|PLAYER|HERO"
#define MEMBER_OF "(\\.|->)"
#define PART "(pos|position|size|rect|b?box|hit_?[Bb]ox|collider|bounds|body)"
#define PREFIX "(m_?|_|[fid])?" /* of a member's name, in some styles */

enum { MOST_BASES = 8, MOST_HINTS = 6 };

/* The scan leaves out the libraries' headers. */
static const char library_types[] =
    "struct SDL_Point { int x, y; }; struct SDL_FPoint { float x, y; };"
    "struct SDL_Rect { int x, y, w, h; }; struct SDL_FRect { float x, y, w, h; };"
    "struct Vector2 { float x, y; }; struct Rectangle { float x, y, width, height; };";

/* A variable, and the Lua that reaches it. */
typedef struct reached {
    char *path;
    const declared *variable;
} reached;

typedef LIST(reached) reached_list;

typedef LIST(const declared *) member_list;

/* With those that it inherits. */
static void list_members(const declarations *all, const char *type, int depth, member_list *out) {
    for (const declared *one = all->items; one < all->items + all->count; one++) {
        if (one->is_static || strcmp(one->owner, type) != 0) continue;
        if (*one->name) {
            LIST_PUSH(out, one);
        } else if (depth < MOST_BASES && strcmp(one->type, type) != 0) {
            list_members(all, one->type, depth + 1, out);
        }
    }
}

/* Those that a pointer to `type` may also lead to, as a game's state does to its level. */
static void list_derived_members(const declarations *all, const char *type, int depth,
                                 member_list *out) {
    for (const declared *base = all->items; base < all->items + all->count; base++) {
        if (*base->name || strcmp(base->type, type) != 0 || strcmp(base->owner, type) == 0)
            continue;
        for (const declared *one = all->items; one < all->items + all->count; one++)
            if (*one->name && !one->is_static && strcmp(one->owner, base->owner) == 0)
                LIST_PUSH(out, one);
        if (depth < MOST_BASES) list_derived_members(all, base->owner, depth + 1, out);
    }
}

/* The first member whose name fits `pattern`, in any letter case, or NULL. */
static const declared *member_like(const declarations *all, const char *type, const char *pattern) {
    member_list members = {0};
    list_members(all, type, 0, &members);
    char *whole = string_format("(?i)^(%s)$", pattern);
    const declared *found = NULL;
    for (size_t i = 0; i < members.count && !found; i++)
        if (match_any(members.items[i]->name, whole)) found = members.items[i];
    free(whole);
    LIST_FREE(&members);
    return found;
}

/* Breadth first, so the shortest ways come first. Each type is entered once. */
static void list_reachable(const declarations *all, reached_list *out) {
    for (const declared *one = all->items; one < all->items + all->count; one++) {
        char *path = !*one->name    ? NULL
                     : !*one->owner ? string_format("g.%s", one->name)
                     : strcmp(one->owner, OWNER_MAIN) == 0
                         ? string_format("foothold.scope(\"main\").%s", one->name)
                     : one->is_static ? string_format("g.%s.%s", one->owner, one->name)
                                      : NULL;
        if (path) LIST_PUSH(out, (reached){path, one});
    }
    string_list entered = {0};
    member_list members = {0};
    for (size_t i = 0; i < out->count; i++) {
        reached from = out->items[i];
        if (from.variable->is_array || string_list_find(&entered, from.variable->type) >= 0)
            continue;
        string_list_add(&entered, from.variable->type);
        members.count = 0;
        list_members(all, from.variable->type, 0, &members);
        list_derived_members(all, from.variable->type, 0, &members);
        for (size_t at = 0; at < members.count; at++) {
            const declared *member = members.items[at];
            LIST_PUSH(out, (reached){string_format("%s.%s", from.path, member->name), member});
        }
    }
    LIST_FREE(&members);
    string_list_free(&entered);
}

/* Enemies may be characters too, so that name is the last resort. */
static bool is_character(const declared *one) {
    return !one->is_array && match_any(one->type, "^[A-Za-z]{0,2}(Character|Avatar)$") &&
           !match_any(one->name, "(?i)enemy|boss|npc");
}

static bool is_player(const declared *one) {
    if (match_any(one->type, "^(" PLAYER_TYPE ")$")) return true;
    return match_any(one->name, "^" PLAYER "_?$") &&
           !match_any(one->type, "^(bool|char|short|int|long|unsigned|float|double|struct|class|"
                                 "u?int[0-9]+_t|.*(Texture|Surface|Image|Sound|Music).*)$");
}

/* A player that is one of a list of things, and is told by its type: `thing->type == T_PLAYER`. */
static char *pick_from_list(const declarations *all, const reached *list, const char *code) {
    const char *type = list->variable->type;
    const declared *tag = member_like(all, type, PREFIX "(type|kind|tag)");
    if (!tag) return NULL;
    char *test =
        string_format("\\b%s *[=!]= *([A-Za-z0-9_:]*(PLAYER|Player|HERO|Hero))\\b", tag->name);
    char *value = match_first(code, test);
    free(test);
    if (!value) return NULL;
    for (char *colons; (colons = strstr(value, "::"));) {
        *colons = '.';
        memmove(colons + 1, colons + 2, strlen(colons + 1));
    }
    const declared *used = member_like(all, type, PREFIX "(is_?)?(active|alive|used)");
    char *and_used = used ? string_format(" and thing.%s%s", used->name,
                                          strcmp(used->type, "bool") == 0 ? "" : " ~= 0")
                          : string_copy("");
    char *place = string_format("%s[0] -- TODO: what if there is none, as before it spawns?\n"
                                "        for _, thing in pairs(%s) do\n"
                                "            if thing.%s == g.%s%s then player = thing end\n"
                                "        end",
                                list->path, list->path, tag->name, value, and_used);
    free(and_used);
    free(value);
    return place;
}

/* The function whose body holds `place`, for free(), or NULL. Only its head is not indented. */
static char *function_around(const char *code, const char *place) {
    while (place > code && !(place[-1] == '\n' && !strchr(" \t\n{#/", *place))) place--;
    char *head = string_format("%.*s", (int)strcspn(place, "\n"), place);
    char *name = match_first(head, "((" NAME "::)?" NAME ") *\\(");
    free(head);
    return name;
}

/* A local of any function, which may be the one that holds the game's loop. */
static char *find_local(const char *code, char **type) {
    char *local = match_first(code, "^([ \t]+[A-Z]" NAME "[ *]+" PLAYER " *[=;{(])");
    if (!local) local = match_first(code, "^([ \t]+(" PLAYER_TYPE ")[ *]+" NAME " *[=;{(])");
    char *function = local ? function_around(code, strstr(code, local)) : NULL;
    char *name = function ? match_first(local, "(" NAME ") *.$") : NULL;
    char *found = name ? string_format("foothold.scope(\"%s\").%s", function, name) : NULL;
    if (found) *type = match_first(local, "(" NAME ")");
    free(name);
    free(function);
    free(local);
    return found;
}

/* Sets `*type` too, for free(), if that is known. */
static char *find_place(const char *code, const declarations *all, const reached_list *ways,
                        char **type) {
    char *place = NULL;
    for (int in_list = 0; in_list < 2; in_list++) {
        for (const reached *way = ways->items; !place && way < ways->items + ways->count; way++) {
            bool is_array = way->variable->is_array;
            if (in_list && is_array) place = pick_from_list(all, way, code);
            if (!in_list && is_player(way->variable))
                place = string_format("%s%s", way->path, is_array ? "[0]" : "");
            if (place) *type = string_copy(way->variable->type);
        }
    }
    if (!place) place = find_local(code, type);
    for (const reached *way = ways->items; !place && way < ways->items + ways->count; way++) {
        if (!is_character(way->variable)) continue;
        place = string_copy(way->path);
        *type = string_copy(way->variable->type);
    }
    return place;
}

/* A line of comment with the flags and enumerators that have one of `words` in their names. */
static char *find_hints(const char *code, const reached_list *ways, const char *words) {
    string_list names = {0}, values = {0};
    char *pattern = string_format("(?i)(%s)_?$", words);
    for (const reached *way = ways->items; way < ways->items + ways->count; way++)
        if (match_any(way->variable->type, "^(bool|int)$") &&
            match_any(way->variable->name, pattern) && string_list_find(&names, way->path) < 0)
            string_list_add(&names, way->path);
    match_all(code, "[=:] *([A-Z][A-Z_]+) *[;)]", &values);
    for (size_t i = 0; i < values.count; i++)
        if (match_any(values.items[i], pattern)) string_list_add(&names, values.items[i]);
    text line = {0};
    for (size_t i = 0; i < names.count && i < MOST_HINTS; i++)
        text_printf(&line, "%s%s", i ? ", " : "        -- The game has: ", names.items[i]);
    if (names.count) text_printf(&line, "\n");
    free(pattern);
    string_list_free(&values);
    string_list_free(&names);
    return text_take(&line);
}

/* The first of the player's members that the code uses and `pattern` fits, for free(), or NULL. */
static char *used_member(const char *code, const char *pattern) {
    char *use = string_format("(\\b" PLAYER MEMBER_OF "(%s)\\b)[^(]", pattern);
    char *whole = match_first(code, use);
    char *member = whole ? string_copy(strpbrk(whole, ".>") + 1) : NULL;
    free(whole);
    free(use);
    return member;
}

/* A member of `type`, or of a part such as its hitbox, for free(), or NULL. */
static char *declared_member(const declarations *all, const char *type, const char *pattern) {
    const declared *found = type ? member_like(all, type, pattern) : NULL;
    if (found || !type) return string_copy(found ? found->name : NULL);
    member_list members = {0};
    list_members(all, type, 0, &members);
    char *path = NULL;
    for (size_t i = 0; i < members.count && !path; i++) {
        const declared *part = members.items[i];
        if (!match_any(part->name, "(?i)^" PREFIX PART "_?$")) continue;
        found = member_like(all, part->type, pattern);
        if (found) path = string_format("%s.%s", part->name, found->name);
    }
    LIST_FREE(&members);
    return path;
}

static char *write_box(const char *code, const declarations *all, const char *type) {
    char *x = used_member(code, "x|" PART "\\.x"), *y = string_copy(x), *h = NULL;
    if (x) {
        y[strlen(y) - 1] = 'y';
    } else {
        x = declared_member(all, type, PREFIX "(x(_?pos)?|pos_?x)");
        y = declared_member(all, type, PREFIX "(y(_?pos)?|pos_?y)");
    }
    char *w = used_member(code, "(" PART "\\.)?(w|width)");
    if (w) {
        const char *last = strchr(w, '.') ? strchr(w, '.') + 1 : w;
        h = string_format("%.*s%s", (int)(last - w), w, last[1] ? "height" : "h");
    } else {
        w = declared_member(all, type, PREFIX "(w|width)");
        h = declared_member(all, type, PREFIX "(h|height)");
    }
    char *size = w && h ? string_format("w = player.%s, h = player.%s},", w, h)
                        : string_copy("w = 16, h = 16}, -- TODO: its size");
    char *box = string_format("{x = player.%s, y = player.%s, %s", x ? x : "x", y ? y : "y", size);
    char *owned[] = {x, y, w, h, size};
    for (size_t i = 0; i < COUNT_OF(owned); i++) free(owned[i]);
    return box;
}

player_guess guess_player(const char *code) {
    declarations all = {0};
    declarations_read(code, &all);
    declarations_read(library_types, &all);
    reached_list ways = {0};
    list_reachable(&all, &ways);
    char *type = NULL;
    player_guess found = {.place = find_place(code, &all, &ways, &type)};
    found.wins = find_hints(code, &ways, "won|win|victory|cleared|completed?|finished");
    found.deaths = find_hints(code, &ways, "dead|died|dying|killed|lost|game_?over|alive");
    found.box = write_box(code, &all, type);
    found.grounded = used_member(code, "(is_?)?([Gg]rounded|[Oo]n_?[Gg]round|[Oo]n_?[Ff]loor)");
    free(type);
    for (size_t i = 0; i < ways.count; i++) free(ways.items[i].path);
    LIST_FREE(&ways);
    declarations_free(&all);
    return found;
}
