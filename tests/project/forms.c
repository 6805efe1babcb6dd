#include "project/forms.h"

#include <iconv.h>

#include "support/test.h"

static void check_encoded(text *utf8, const char *encoding, void (*check)(const text *saved)) {
    text saved = {0};
    size_t left = utf8->count, room = 4 * left;
    LIST_RESERVE(&saved, room);
    char *in = utf8->items, *out = saved.items;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &in, &left, &out, &room), 0);
    iconv_close(converter);
    saved.count = (size_t)(out - saved.items);
    check(&saved);
    LIST_FREE(&saved);
}

void forms_each(const char *plain, void (*check)(const text *saved)) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r", " \t\n\n", "\u00A0\n", "\n  "};
    static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE"};
    for (size_t form = 0; form < 2 * COUNT_OF(line_ends); form++) {
        text utf8 = {0};
        text_printf(&utf8, "%s", form % 2 ? "\uFEFF" : "");
        for (const char *c = plain; *c; c++) {
            const char *end = line_ends[form / 2];
            text_add(&utf8, *c == '\n' ? end : c, *c == '\n' ? strlen(end) : 1);
        }
        for (size_t i = 0; i < COUNT_OF(encodings); i++) check_encoded(&utf8, encodings[i], check);
        LIST_FREE(&utf8);
    }
}
