/* Image files, through stb. Pixels are four bytes each: red, green, blue and alpha. */
#pragma once

#include <stdint.h>

#include "base/text.h"

/* The `*area` pixels of a PNG, JPEG, GIF or BMP, for free(). NULL if it is none, or is damaged. */
uint8_t *image_decode(const uint8_t *file, size_t size, size_t *area);

void image_encode_png(const uint8_t *pixels, int width, int height, text *file);
