#include "play/bindings.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* The usual controls for buttons with these names. */
static const struct convention {
    const char *names[6];
    int keys[2];
    control on_pad;
} conventions[] = {
    {{"left", "west"}, {KEY_LEFT, 'a'}, PAD_LEFT},
    {{"right", "east"}, {KEY_RIGHT, 'd'}, PAD_RIGHT},
    {{"up", "north", "climb"}, {KEY_UP, 'w'}, PAD_UP},
    {{"down", "south", "duck", "crouch"}, {KEY_DOWN, 's'}, PAD_DOWN},
    {{"jump", "space", "hop", "flap"}, {' ', 'z'}, PAD_A},
};

enum { JUMP = 4 }; /* its index in `conventions` */

static const char spare_keys[] = "xcvbfghjkl1234567890qeuioymn;'/";
static const control spare_pad[] = {PAD_X, PAD_B, PAD_Y, PAD_RB, PAD_LB, PAD_RT, PAD_LT, PAD_A};

/* From KEY_LEFT. */
static const char *const control_names[] = {
    "←", "→", "↑", "↓", "Shift", "Home", "End", "PgUp", "PgDn", "←",    "→",    "↑",
    "↓", "A", "B", "X", "Y",     "LB",   "RB",  "LT",   "RT",   "Back", "Start"};

/* Whether `name` is `word`, or ends in it as "move_left", "p1.left" and "ArrowLeft" do. */
static bool ends_in_word(const char *name, const char *word) {
    size_t length = strlen(name), wanted = strlen(word);
    if (length < wanted || strcasecmp(name + length - wanted, word) != 0) return false;
    const unsigned char *start = (const unsigned char *)name + length - wanted;
    return length == wanted || !isalpha(start[-1]) || (islower(start[-1]) && isupper(start[0]));
}

static bool claim(bindings *bound, int which, uint32_t bit) {
    if (bound->presses[which]) return false;
    bound->presses[which] = bit;
    return true;
}

/* Whether any control from `first` to `last` presses the button. */
static bool is_bound(const bindings *bound, uint32_t bit, int first, int last) {
    for (int which = first; which <= last; which++)
        if (bound->presses[which] == bit) return true;
    return false;
}

/* A button that is called "x" gets the X key, and the pad's X. */
static void bind_letter(bindings *bound, const char *name, uint32_t bit) {
    static const char on_pad[] = "abxy";
    int letter = tolower((unsigned char)name[0]);
    if (!isalnum(letter) || name[1] || strchr("prt", letter)) return;
    claim(bound, letter, bit);
    const char *found = strchr(on_pad, letter);
    if (found) claim(bound, PAD_A + (int)(found - on_pad), bit);
}

static void bind_convention(bindings *bound, const struct convention *usual,
                            const string_list *buttons) {
    for (const char *const *word = usual->names; *word; word++) {
        for (size_t i = 0; i < buttons->count; i++) {
            if (!ends_in_word(buttons->items[i], *word)) continue;
            claim(bound, usual->keys[0], 1u << i);
            claim(bound, usual->keys[1], 1u << i);
            claim(bound, (int)usual->on_pad, 1u << i);
            return;
        }
    }
}

bindings bindings_choose(const string_list *buttons) {
    bindings bound = {0};
    for (size_t i = 0; i < buttons->count; i++) bind_letter(&bound, buttons->items[i], 1u << i);
    for (size_t i = 0; i < COUNT_OF(conventions); i++)
        bind_convention(&bound, &conventions[i], buttons);
    bool jumps = bound.presses[conventions[JUMP].keys[0]] != 0;
    for (size_t i = 0; i < buttons->count; i++) {
        uint32_t bit = 1u << i;
        bool is_direction = is_bound(&bound, bit, KEY_LEFT, KEY_DOWN);
        if (!is_direction && claim(&bound, ' ', bit) && !is_bound(&bound, bit, PAD_LEFT, PAD_START))
            claim(&bound, PAD_A, bit);
        for (const char *key = spare_keys; *key && !is_bound(&bound, bit, 0, PAD_LEFT - 1); key++)
            claim(&bound, *key, bit);
        for (size_t j = 0; j < COUNT_OF(spare_pad); j++)
            if (!is_bound(&bound, bit, PAD_LEFT, PAD_START)) claim(&bound, (int)spare_pad[j], bit);
    }
    bound.main_action = bound.presses[' '];
    claim(&bound, KEY_SHIFT, bound.presses['x']);
    if (jumps && claim(&bound, KEY_UP, bound.main_action)) claim(&bound, 'w', bound.main_action);
    return bound;
}

bindings bindings_direct(const string_list *buttons) {
    bindings bound = {.main_action = bindings_choose(buttons).main_action};
    for (size_t i = 0; i < buttons->count; i++) bound.presses[GAME_BUTTON + i] = 1u << i;
    return bound;
}

static void add_name(string_list *names, int which) {
    char letter[] = {(char)toupper(which), '\0'};
    const char *typed = which == ' ' ? "Space" : letter;
    string_list_add(names, which >= KEY_LEFT ? control_names[which - KEY_LEFT] : typed);
}

string_list bindings_names(const bindings *bound, size_t button, bool on_pad) {
    /* The first name is the one that the bar shows. */
    static const int order[][2] = {
        {' ', ' '}, {KEY_LEFT, KEY_DOWN}, {' ' + 1, KEY_LEFT - 1}, {KEY_SHIFT, PAD_START}};
    string_list names = {0};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        for (int which = order[i][0]; which <= order[i][1]; which++)
            if (bound->presses[which] == 1u << button && (which >= PAD_LEFT) == on_pad)
                add_name(&names, which);
    return names;
}
