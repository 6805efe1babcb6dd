#include "target/browser/engine/images.h"

/* Compiled in, and not linked, so that what it keeps is in this module's snapshots. */
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_GIF
#define STBI_ONLY_BMP
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_NO_THREAD_LOCALS
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { CHANNELS = 4 };

uint8_t *image_decode(const uint8_t *file, size_t size, size_t *area) {
    int width = 0, height = 0, channels;
    uint8_t *pixels = stbi_load_from_memory(file, (int)size, &width, &height, &channels, CHANNELS);
    *area = (size_t)width * (size_t)height;
    return pixels;
}

static void add_to_file(void *file, void *bytes, int size) {
    text_add(file, bytes, (size_t)size);
}

void image_encode_png(const uint8_t *pixels, int width, int height, text *file) {
    if (!stbi_write_png_to_func(add_to_file, file, width, height, CHANNELS, pixels, 0))
        memory_exhausted();
}
