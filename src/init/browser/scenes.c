#include "init/browser/scenes.h"

#include <string.h>

#include "base/text.h"
#include "init/match.h"

#define KEY "['\"`]([[:alnum:]_ -]+)['\"`]"

typedef struct scene_class {
    char *name, *base, *key; /* each may be NULL */
    bool has_player;
} scene_class;

typedef LIST(scene_class) class_list;

/* The key that a class gives to `super`, for free(), or NULL. It may be a constant's, as in
 * `super(Scenes.CAVE)`, if only one string in the code has that name. */
static char *read_key(const char *body, const char *code) {
    char *key = match_first(body, "\\bsuper\\([[:space:]]*" KEY);
    if (!key) key = match_first(body, "\\bsuper\\([[:space:]{]*key: *" KEY);
    if (key) return key;
    char *name = match_first(body, "\\bsuper\\([^,()]*\\b([[:alnum:]_]+)[[:space:]}]*\\)");
    if (!name) return NULL;
    char *pattern = string_format("\\b%s *[:=] *" KEY, name);
    string_list values = {0};
    /* A bare name in lower case is a parameter, which a base class passes on. */
    if (!match_any(body, "\\bsuper\\([[:space:]{]*(key: *)?[a-z][[:alnum:]]*[[:space:]}]*\\)"))
        match_all(code, pattern, &values);
    key = values.count == 1 ? string_copy(values.items[0]) : NULL;
    string_list_free(&values);
    free(pattern);
    free(name);
    return key;
}

/* A class is taken to last until the next one. */
static class_list read_classes(const char *code, const char *makes_player) {
    class_list all = {0};
    for (const char *at = strstr(code, "class "), *next; at; at = next) {
        next = strstr(at + 1, "class ");
        while (next && !memmem(next, strcspn(next, "{\n"), " extends ", strlen(" extends ")))
            next = strstr(next + 1, "class ");
        char *body = string_format("%.*s", (int)(next ? (size_t)(next - at) : strlen(at)), at);
        scene_class one = {
            .name = match_first(body, "^class +([[:alnum:]_]+)"),
            .base = match_first(body, "^class .*\\bextends +([[:alnum:]_]+)"),
            .key = read_key(body, code),
            .has_player = match_any(body, makes_player),
        };
        LIST_PUSH(&all, one);
        free(body);
    }
    return all;
}

static bool has_player(const class_list *all, const scene_class *one) {
    /* The count of classes bounds a chain of bases, in case it is a cycle. */
    for (size_t depth = 0; one && !one->has_player && depth < all->count; depth++) {
        const char *base = one->base;
        one = NULL;
        for (const scene_class *each = all->items; base && each < all->items + all->count; each++)
            if (each->name && strcmp(each->name, base) == 0) one = each;
    }
    return one && one->has_player;
}

static void add_key(scene_keys *keys, const char *key, bool is_level) {
    string_list *list = is_level ? &keys->levels : &keys->others;
    if (string_list_find(list, key) >= 0) return;
    string_list_add(list, key);
    qsort((void *)list->items, list->count, sizeof *list->items, strings_natural_order);
}

scene_keys scenes_find(const char *code, const char *makes_player) {
    static const char shows_a_figure[] = "(?i)menu|title|boot|load|intro|credits|select|game.?over|"
                                         "victory|^(start|win|end)(.?scene)?$";
    class_list all = read_classes(code, makes_player);
    scene_keys keys = {0};
    for (const scene_class *one = all.items; one < all.items + all.count; one++)
        if (one->key)
            add_key(&keys, one->key, has_player(&all, one) && !match_any(one->key, shows_a_figure));
    for (size_t i = 0; i < all.count; i++) {
        free(all.items[i].name);
        free(all.items[i].base);
        free(all.items[i].key);
    }
    LIST_FREE(&all);
    return keys;
}

scene_keys scenes_find_states(const char *code) {
    static const char level[] = "(?i)^(level|lvl|stage|world|play|game)[-_ ]?[0-9]*(.?state)?$";
    string_list all = {0};
    match_all(code, "\\bstate\\.add\\( *" KEY, &all);
    scene_keys keys = {0};
    for (size_t i = 0; i < all.count; i++)
        add_key(&keys, all.items[i], match_any(all.items[i], level));
    string_list_free(&all);
    return keys;
}

void scene_keys_free(scene_keys *keys) {
    string_list_free(&keys->levels);
    string_list_free(&keys->others);
}
