#include "play/font.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A glyph is points on a grid, each an x and a y in hexadecimal, joined by lines. A space lifts the
 * pen, and ~ marks the control point of a curve. Capitals reach from y 0 to the baseline at a,
 * small letters from 3, and descenders to d. */
static const double GRID = 1 / 14.6, TOP = 1.2, SIDE = 1.25, SPACE = 1.6;

enum { CURVE_STROKES = 5 };

/* clang-format off */
static const char *const glyphs[128] = {
    ['!'] = "0007 0a0a", ['"'] = "0003 2023", ['#'] = "301a 604a 1373 0767",
    ['$'] = "62~5131~0103~0535~6567~6939~1908 303b",
    ['%'] = "701a 10~0002~0313~3332~3010 67~5758~5a7a~8a88~8767",
    ['&'] = "7a23~0030~6034~0607~0a3a~6a76", ['\''] = "0003", ['('] = "20~0306~092c",
    [')'] = "00~2326~290c", ['*'] = "2025 0144 4104", ['+'] = "3339 0666", [','] = "1a0c",
    ['-'] = "0646", ['.'] = "0a0a", ['/'] = "400b", ['0'] = "30~0005~0a3a~6a65~6030",
    ['1'] = "12303a 1a6a", ['2'] = "02~1030~6063~64460a6a",
    ['3'] = "01~1030~6062~653525 35~6567~6a3a~1a09", ['4'] = "5a500767",
    ['5'] = "60100514~2434~6467~6a3a~1a09", ['6'] = "50~000607~0a3a~6a67~6434~1406",
    ['7'] = "00602a", ['8'] = "35~0502~0030~6062~6535~0507~0a3a~6a67~6535",
    ['9'] = "1a~6a6463~6030~0003~0636~5664", [':'] = "0404 0a0a", [';'] = "1414 1a0c",
    ['<'] = "530659", ['='] = "0464 0868", ['>'] = "035609", ['?'] = "01~1030~5052~5434~2527 2a2a",
    ['@'] = "64~2336~3858~6864~6989~9895~9151~0106~0b5b", ['A'] = "0a408a 1777",
    ['B'] = "0a0030~6062~653505 35~7577~7a4a0a", ['C'] = "71~6040~0005~0a4a~6a79",
    ['D'] = "000a3a~7a75~703000", ['E'] = "60000a6a 0555", ['F'] = "60000a 0555",
    ['G'] = "71~6040~0005~0a4a~6a797545", ['H'] = "000a 707a 0575", ['I'] = "0020 101a 0a2a",
    ['J'] = "4047~4a2a~0a08", ['K'] = "000a 6006 246a", ['L'] = "000a5a", ['M'] = "0a0047808a",
    ['N'] = "0a007a70", ['O'] = "40~0005~0a4a~8a85~8040", ['P'] = "0a0030~6063~663606",
    ['Q'] = "40~0005~0a4a~8a85~8040 588b", ['R'] = "0a0030~6063~663606 366a",
    ['S'] = "61~5030~0002~0435~6668~6a3a~1a09", ['T'] = "0080 404a", ['U'] = "0006~0a3a4a~7a7670",
    ['V'] = "004a80", ['W'] = "002a528aa0", ['X'] = "007a 700a", ['Y'] = "004680 464a",
    ['Z'] = "00700a7a", ['['] = "20000c2c", ['\\'] = "004b", [']'] = "00202c0c", ['^'] = "042044",
    ['_'] = "0c6c", ['`'] = "0022", ['a'] = "13~2333~53555a 5626~0608~0a2a~4a58",
    ['b'] = "000a 04~1333~535657~5a3a~1a09", ['c'] = "54~4333~030607~0a3a~4a59",
    ['d'] = "505a 54~4323~030607~0a2a~4a59", ['e'] = "0656~533323~030607~0a3a~4a59",
    ['f'] = "4030~10121a 0343", ['g'] = "535a~5d2d1d 54~4323~030607~0a2a~4a59",
    ['h'] = "000a 05~1333~53555a", ['i'] = "030a 0000", ['j'] = "232b~2d0d 2020",
    ['k'] = "000a 5307 265a", ['l'] = "0008~0a1a", ['m'] = "030a 05~1323~43454a 45~5363~83858a",
    ['n'] = "030a 05~1333~53555a", ['o'] = "23~030607~0a2a3a~5a5756~533323",
    ['p'] = "030d 04~1333~535657~5a3a~1a09", ['q'] = "535d 54~4323~030607~0a2a~4a59",
    ['r'] = "030a 06~0333", ['s'] = "54~4323~0305~0626~5758~5a3a~1a09", ['t'] = "1118~1a3a4a 0343",
    ['u'] = "0308~0a2a~4a58 535a", ['v'] = "033a63", ['w'] = "032a446a83", ['x'] = "035a 530a",
    ['y'] = "033a 632c~2d0d", ['z'] = "03530a5a", ['{'] = "30~1013~1606~1619~1c3c", ['|'] = "000c",
    ['}'] = "00~2023~2636~2629~2c0c", ['~'] = "07~1436~5865",
};
/* clang-format on */

/* From U+2190. */
static const char *const arrows[] = {"9505 320538", "3a30 033063", "0595 629568", "303a 073a67"};

/* From U+00C0: each letter, and then which of the accents it has. */
static const char letters[] = "AAAAAAECEEEEIIIIDNOOOOOxOUUUUYPsaaaaaaeceeeeiiiidnooooo/ouuuuypy";
static const char marks[] = "012345 6012401240301234  01241  012345 6012401240301234  01241 4";
static const char *const accents[] = {"1031",      "1130", "012041", "01~1021~3140",
                                      "0101 4141", "2020", "2a~4c1d"};

typedef struct pen {
    stroke_list *out;
    point origin, at; /* on the grid */
    double right;
} pen;

static point read_point(const char **path) {
    static const char digits[] = "0123456789abcdef";
    const char *pair = *path;
    *path += 2;
    return (point){(double)(strchr(digits, pair[0]) - digits),
                   (double)(strchr(digits, pair[1]) - digits)};
}

static point place(const pen *self, point at) {
    return (point){(self->origin.x + at.x) * GRID, (self->origin.y + at.y) * GRID};
}

static void line_to(pen *self, point to) {
    if (self->out) LIST_PUSH(self->out, (stroke){place(self, self->at), place(self, to)});
    self->right = fmax(self->right, fmax(self->at.x, to.x));
    self->at = to;
}

static void curve_to(pen *self, point control, point to) {
    point from = self->at;
    for (int i = 1; i <= CURVE_STROKES; i++) {
        double t = (double)i / CURVE_STROKES, s = 1 - t;
        line_to(self, (point){s * s * from.x + 2 * s * t * control.x + t * t * to.x,
                              s * s * from.y + 2 * s * t * control.y + t * t * to.y});
    }
}

/* Returns the glyph's width. */
static double trace(const char *path, point origin, stroke_list *out) {
    pen self = {.out = out, .origin = origin, .at = read_point(&path)};
    while (*path) {
        char mark = *path;
        if (mark == ' ' || mark == '~') path++;
        point next = read_point(&path);
        if (mark == ' ') {
            self.at = next;
        } else if (mark == '~') {
            curve_to(&self, next, read_point(&path));
        } else {
            line_to(&self, next);
        }
    }
    return self.right;
}

static double trace_accented(uint32_t code, point origin, stroke_list *out) {
    char letter = letters[code - 0xC0], mark = marks[code - 0xC0];
    double width = trace(letter == 'i' ? "030a" : glyphs[(int)letter], origin, out);
    if (mark == ' ') return width;
    bool above_capital = letter < 'a' && mark != '6';
    point corner = {origin.x + width / 2 - 2, origin.y - (above_capital ? 2.8 : 0)};
    trace(accents[mark - '0'], corner, out);
    return width;
}

static double trace_character(uint32_t code, point origin, stroke_list *out) {
    if (code <= ' ' || code == 0xA0) return SPACE;
    if (code == '.') return trace(glyphs[code], (point){origin.x + 0.5, origin.y}, out) + 1;
    if (code >= 0xC0 && code <= 0xFF) return trace_accented(code, origin, out);
    if (code >= 0x2190 && code <= 0x2193) return trace(arrows[code - 0x2190], origin, out);
    if (code >= 0x2010 && code <= 0x2015) code = '-';
    if (code == 0x2018 || code == 0x2019) code = '\'';
    if (code == 0x201C || code == 0x201D) code = '"';
    bool known = code < COUNT_OF(glyphs) && glyphs[code];
    return trace(known ? glyphs[code] : "01515a0a01", origin, out);
}

static uint32_t read_character(const char **words) {
    uint32_t code = (unsigned char)*(*words)++;
    if (code < 0x80) return code;
    if (code < 0xC0) return 0xFFFD;
    int more = 1 + (code >= 0xE0) + (code >= 0xF0);
    for (code &= 0x3Fu >> more; more > 0; more--) {
        if ((**words & 0xC0) != 0x80) return 0xFFFD;
        code = code << 6 | (*(*words)++ & 0x3F);
    }
    return code;
}

double font_strokes(const char *words, stroke_list *out) {
    double x = 0;
    while (*words)
        x += trace_character(read_character(&words), (point){x + SIDE, TOP}, out) + 2 * SIDE;
    return x * GRID;
}

double font_width(const char *words) {
    return font_strokes(words, NULL);
}
