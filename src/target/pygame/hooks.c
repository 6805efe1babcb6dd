/* What foothold-pygame.so adds to the host. The glue calls these, and foothold_tell, through
 * ctypes. No function of Python's or SDL's is replaced, so any build of either will do. */
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "target/engine/host.h"
#include "target/engine/picture.h"
#include "target/pygame/glue.h"

#define EXPORTED __attribute__((visibility("default")))

enum { MOST_FONT_LIST_BYTES = 1 << 26 };

EXPORTED const char *foothold_pygame_glue(const char *name);
EXPORTED const char *foothold_pygame_fonts(void);
EXPORTED void foothold_pygame_draw(double width, double height, fh_color background,
                                   const double *shapes, size_t count, const fh_box *camera,
                                   const fh_box *player);

static text fonts;

const char *foothold_pygame_glue(const char *name) {
    return embedded_find(pygame_glue, name);
}

const char *foothold_pygame_fonts(void) {
    return fonts.count ? fonts.items : "";
}

/* `shapes` has SHAPE_NUMBERS numbers for each of `count`. */
void foothold_pygame_draw(double width, double height, fh_color background, const double *shapes,
                          size_t count, const fh_box *camera, const fh_box *player) {
    fh_shape *drawn = memory_new(count + 1, sizeof *drawn);
    for (size_t i = 0; i < count; i++, shapes += SHAPE_NUMBERS) {
        drawn[i] = (fh_shape){.kind = (fh_shape_kind)shapes[0], .color = (fh_color)shapes[1]};
        memcpy(drawn[i].numbers, shapes + 2, sizeof drawn[i].numbers);
    }
    picture_tell_world(&(screen_picture){width, height, background, drawn, count}, *camera,
                       *player);
    free(drawn);
}

/* A wrapper script gets the same arguments, and may run some other Python first. */
__attribute__((constructor)) static void take_over(int count, char **arguments) {
    bool is_ours = false;
    for (int i = 1; i < count; i++) is_ours |= strcmp(arguments[i], PYGAME_BOOT) == 0;
    const char *number = getenv(PYGAME_FONTS_VARIABLE);
    if (!is_ours || !number || !host_program_holds("Py_BytesMain")) return;
    char *path = string_format("/proc/self/fd/%s", number);
    file_read(path, MOST_FONT_LIST_BYTES, &fonts, &(struct error){0});
    free(path);
    close((int)strtol(number, NULL, 10));
    unsetenv(PYGAME_FONTS_VARIABLE);
    host_take_over(NULL);
}
