/* A canvas's pixels, made only when a game reads them; window/surface.mjs says what to paint.
 *
 * Beside its color, each pixel has the reasons why a browser's might differ. They spread as the
 * color does, so a game hears of an approximation only if it reads a pixel that one has touched. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "target/browser/engine/engine.h"
#include "target/browser/engine/images.h"

enum { RED, GREEN, BLUE, ALPHA, CHANNELS };
enum { DOUBT_EDGE = 1, DOUBT_SCALED = 2, DOUBT_ROUNDED = 4 }; /* as in surface.mjs */
typedef enum factor { ZERO, ONE, OTHER_ALPHA, OTHER_REST } factor;

typedef struct pixel {
    uint8_t color[CHANNELS]; /* premultiplied, as a browser keeps it */
    uint8_t doubt;
} pixel;

typedef struct area {
    double left, top, right, bottom;
} area;

/* The numbers of a Float64Array, in order. */
typedef struct paint_job {
    double width, source_width;
    area touched, box, from;
    double to_source[6];
    double color[CHANNELS], alpha; /* the color is for want of a source */
    /* Porter and Duff's factors, and the weight of the two colors' product. */
    double source_factor, target_factor, product;
    double doubt, even_odd;
} paint_job;

typedef struct buffer {
    void *items;
    size_t count;
} buffer;

static buffer buffer_of(JSValueConst value, size_t item_size) {
    size_t size = 0;
    uint8_t *bytes = JS_IsObject(value) ? JS_GetArrayBuffer(engine.context, &size, value) : NULL;
    return (buffer){bytes, size / item_size};
}

static unsigned scaled(unsigned value, unsigned share, uint8_t *doubt) {
    if (value * share % 255) *doubt |= DOUBT_ROUNDED;
    return (value * share + 127) / 255;
}

static unsigned share_of(double kind, const pixel *other) {
    unsigned alpha = other->color[ALPHA];
    return (unsigned[]){
        [ZERO] = 0, [ONE] = 255, [OTHER_ALPHA] = alpha, [OTHER_REST] = 255 - alpha}[(factor)kind];
}

static void blend(const paint_job *job, pixel source, pixel *target) {
    unsigned new_share = share_of(job->source_factor, target);
    unsigned old_share = share_of(job->target_factor, &source);
    bool depends = old_share || job->source_factor > ONE;
    uint8_t doubt = source.doubt | (depends ? target->doubt : 0);
    for (int i = 0; i < CHANNELS; i++) {
        unsigned added = source.color[i], old = target->color[i];
        int sum = (int)(scaled(added, new_share, &doubt) + scaled(old, old_share, &doubt));
        if (job->product != 0) sum += (int)job->product * (int)scaled(added, old, &doubt);
        target->color[i] = (uint8_t)(sum > 255 ? 255 : sum);
    }
    target->doubt = doubt;
}

/* The nearest pixel. Which of two is taken for a point between them varies among browsers. */
static pixel sample(const paint_job *job, buffer source, double x, double y) {
    const double *m = job->to_source, tie = 1e-4;
    double u = m[0] * x + m[2] * y + m[4], v = m[1] * x + m[3] * y + m[5];
    const area *from = &job->from;
    if (!(u > from->left && u <= from->right && v > from->top && v <= from->bottom))
        return (pixel){0};
    size_t at = (size_t)(ceil(v) - 1) * (size_t)job->source_width + (size_t)(ceil(u) - 1);
    pixel found = at < source.count ? ((const pixel *)source.items)[at] : (pixel){0};
    if (fabs(u - round(u)) < tie || fabs(v - round(v)) < tie) found.doubt |= DOUBT_SCALED;
    if (job->alpha < 1 && found.color[ALPHA]) {
        for (int i = 0; i < CHANNELS; i++)
            found.color[i] = (uint8_t)lround(found.color[i] * job->alpha);
        found.doubt |= DOUBT_ROUNDED;
    }
    return found;
}

/* Sets each of a row's `turns` to the change of the winding number at that pixel. */
static void cross_row(buffer edges, double y, size_t width, int *turns) {
    memset(turns, 0, width * sizeof *turns);
    for (size_t i = 0; i < edges.count; i++) {
        const area *edge = (const area *)edges.items + i;
        if ((edge->top <= y) == (edge->bottom <= y)) continue;
        double along = (y - edge->top) / (edge->bottom - edge->top);
        double x = fmax(ceil(edge->left + along * (edge->right - edge->left) - 0.5), 0);
        if (x < (double)width) turns[(size_t)x] += edge->top < edge->bottom ? 1 : -1;
    }
}

static void paint_row(const paint_job *job, buffer source, const int *turns, size_t row,
                      pixel *line) {
    const area *box = &job->box;
    pixel flat = {0};
    for (int i = 0; i < CHANNELS; i++) flat.color[i] = (uint8_t)lround(job->color[i]);
    size_t first = (size_t)job->touched.left, end = (size_t)job->touched.right;
    int winding = 0;
    for (size_t column = 0; turns && column < first; column++) winding += turns[column];
    for (size_t column = first; column < end; column++) {
        double x = (double)column + 0.5, y = (double)row + 0.5;
        double depth =
            fmin(fmin(x - box->left, box->right - x), fmin(y - box->top, box->bottom - y));
        if (turns) winding += turns[column];
        bool inside = depth >= 0 && (!turns || (job->even_odd != 0 ? winding % 2 : winding));
        pixel added = !inside ? (pixel){0} : source.items ? sample(job, source, x, y) : flat;
        if (depth > -0.5) added.doubt |= (uint8_t)job->doubt | (depth < 0.5 ? DOUBT_EDGE : 0);
        blend(job, added, &line[column]);
    }
}

NATIVE(paint_pixels) {
    buffer target = buffer_of(arguments[0], sizeof(pixel));
    const paint_job *job = buffer_of(arguments[1], sizeof *job).items;
    buffer source = buffer_of(arguments[2], sizeof(pixel));
    buffer edges = buffer_of(arguments[3], sizeof(area));
    if (!job) return JS_ThrowTypeError(context, "paintPixels needs a job");
    size_t width = (size_t)job->width;
    int *turns = edges.items ? memory_new(width, sizeof *turns) : NULL;
    for (size_t row = (size_t)job->touched.top;
         row < (size_t)job->touched.bottom && (row + 1) * width <= target.count; row++) {
        if (turns) cross_row(edges, (double)row + 0.5, width, turns);
        paint_row(job, source, turns, row, (pixel *)target.items + row * width);
    }
    free(turns);
    return JS_UNDEFINED;
}

static JSValue premultiplied(const uint8_t *plain, size_t count) {
    pixel *all = memory_new(count + 1, sizeof *all);
    for (size_t at = 0; at < count; at++, plain += CHANNELS)
        for (int i = 0; i < CHANNELS; i++)
            all[at].color[i] =
                (uint8_t)((plain[i] * (i == ALPHA ? 255 : plain[ALPHA]) + 127) / 255);
    JSValue pixels = JS_NewArrayBufferCopy(engine.context, (uint8_t *)all, count * sizeof *all);
    free(all);
    return pixels;
}

NATIVE(pack_pixels) {
    (void)context;
    buffer plain = buffer_of(arguments[0], CHANNELS);
    return premultiplied(plain.items, plain.count);
}

/* In floats and to the nearest even, which gives Chromium's bytes. */
static void unpremultiply(const pixel *from, uint8_t *plain) {
    const float unit = 1 / 255.0F, alpha = (float)from->color[ALPHA] * unit;
    for (int i = 0; i < ALPHA && alpha > 0; i++)
        plain[i] = (uint8_t)lrintf(fminf((float)from->color[i] * unit * (1 / alpha), 1) * 255);
    plain[ALPHA] = from->color[ALPHA];
}

static int64_t whole_number(JSValueConst value) {
    return (int64_t)engine_number(JS_DupValue(engine.context, value));
}

NATIVE(unpack_pixels) {
    buffer from = buffer_of(arguments[0], sizeof(pixel)), to = buffer_of(arguments[2], CHANNELS);
    int64_t width = whole_number(arguments[1]), across = whole_number(arguments[5]);
    int64_t left = whole_number(arguments[3]), top = whole_number(arguments[4]);
    uint8_t doubt = 0;
    for (int64_t at = 0; at < (int64_t)to.count; at++) {
        int64_t x = left + at % across, y = top + at / across;
        if (x < 0 || x >= width || y < 0 || y * width + x >= (int64_t)from.count) continue;
        const pixel *each = (const pixel *)from.items + y * width + x;
        unpremultiply(each, (uint8_t *)to.items + CHANNELS * at);
        doubt |= each->doubt;
    }
    return JS_NewInt32(context, doubt);
}

NATIVE(decode_image) {
    (void)context;
    buffer file = buffer_of(arguments[0], 1);
    size_t total;
    uint8_t *plain = image_decode(file.items, file.count, &total);
    JSValue pixels = plain ? premultiplied(plain, total) : JS_NULL;
    free(plain);
    return pixels;
}

NATIVE(encode_png) {
    buffer plain = buffer_of(arguments[0], CHANNELS);
    int width = (int)whole_number(arguments[1]);
    text file = {0};
    image_encode_png(plain.items, width, (int)plain.count / width, &file);
    JSValue bytes = JS_NewArrayBufferCopy(context, (const uint8_t *)file.items, file.count);
    LIST_FREE(&file);
    return bytes;
}

void raster_add_natives(JSValueConst natives) {
    static const JSCFunctionListEntry all[] = {
        JS_CFUNC_DEF("paintPixels", 4, paint_pixels), JS_CFUNC_DEF("packPixels", 1, pack_pixels),
        JS_CFUNC_DEF("unpackPixels", 6, unpack_pixels),
        JS_CFUNC_DEF("decodeImage", 1, decode_image), JS_CFUNC_DEF("encodePng", 2, encode_png)};
    JS_SetPropertyFunctionList(engine.context, natives, all, COUNT_OF(all));
}
