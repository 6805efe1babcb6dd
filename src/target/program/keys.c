#include "target/program/keys.h"

#include <stddef.h>
#include <strings.h>

/* clang-format off */
const key keys[] = {
    {"a", 4, 'a'}, {"b", 5, 'b'}, {"c", 6, 'c'}, {"d", 7, 'd'}, {"e", 8, 'e'}, {"f", 9, 'f'},
    {"g", 10, 'g'}, {"h", 11, 'h'}, {"i", 12, 'i'}, {"j", 13, 'j'}, {"k", 14, 'k'}, {"l", 15, 'l'},
    {"m", 16, 'm'}, {"n", 17, 'n'}, {"o", 18, 'o'}, {"p", 19, 'p'}, {"q", 20, 'q'}, {"r", 21, 'r'},
    {"s", 22, 's'}, {"t", 23, 't'}, {"u", 24, 'u'}, {"v", 25, 'v'}, {"w", 26, 'w'}, {"x", 27, 'x'},
    {"y", 28, 'y'}, {"z", 29, 'z'}, {"1", 30, '1'}, {"2", 31, '2'}, {"3", 32, '3'}, {"4", 33, '4'},
    {"5", 34, '5'}, {"6", 35, '6'}, {"7", 36, '7'}, {"8", 37, '8'}, {"9", 38, '9'}, {"0", 39, '0'},
    {"return", 40, '\r'}, {"escape", 41, 27}, {"backspace", 42, '\b'}, {"tab", 43, '\t'},
    {"space", 44, ' '}, {"-", 45, '-'}, {"=", 46, '='}, {"[", 47, '['}, {"]", 48, ']'},
    {"\\", 49, '\\'}, {";", 51, ';'}, {"'", 52, '\''}, {"`", 53, '`'}, {",", 54, ','},
    {".", 55, '.'}, {"/", 56, '/'}, {"capslock", 57, 0}, {"f1", 58, 0}, {"f2", 59, 0},
    {"f3", 60, 0}, {"f4", 61, 0}, {"f5", 62, 0}, {"f6", 63, 0}, {"f7", 64, 0}, {"f8", 65, 0},
    {"f9", 66, 0}, {"f10", 67, 0}, {"f11", 68, 0}, {"f12", 69, 0}, {"printscreen", 70, 0},
    {"scrolllock", 71, 0}, {"pause", 72, 0}, {"insert", 73, 0}, {"home", 74, 0}, {"pageup", 75, 0},
    {"delete", 76, 127}, {"end", 77, 0}, {"pagedown", 78, 0}, {"right", 79, 0}, {"left", 80, 0},
    {"down", 81, 0}, {"up", 82, 0}, {"numlock", 83, 0}, {"keypad /", 84, 0}, {"keypad *", 85, 0},
    {"keypad -", 86, 0}, {"keypad +", 87, 0}, {"keypad enter", 88, 0}, {"keypad 1", 89, 0},
    {"keypad 2", 90, 0}, {"keypad 3", 91, 0}, {"keypad 4", 92, 0}, {"keypad 5", 93, 0},
    {"keypad 6", 94, 0}, {"keypad 7", 95, 0}, {"keypad 8", 96, 0}, {"keypad 9", 97, 0},
    {"keypad 0", 98, 0}, {"keypad .", 99, 0}, {"left ctrl", 224, 0}, {"left shift", 225, 0},
    {"left alt", 226, 0}, {"left gui", 227, 0}, {"right ctrl", 228, 0}, {"right shift", 229, 0},
    {"right alt", 230, 0}, {"right gui", 231, 0}, {0}};
/* clang-format on */

const key *key_named(const char *name) {
    for (const key *each = keys; each->name; each++)
        if (strcasecmp(each->name, name) == 0) return each;
    return NULL;
}

const key *key_with_scancode(int scancode) {
    for (const key *each = keys; each->name; each++)
        if (each->scancode == scancode) return each;
    return NULL;
}
