#include "play/window/paint.h"

#include <fontconfig/fontconfig.h>
#include <math.h>
#include <string.h>

#define FONT_PATTERN "DejaVu Sans,sans-serif"

enum {
    SUPERSAMPLING = 2,
    MOST_SUPERSAMPLED_PIXELS = 2560 * 1600, /* a larger output is painted at its own size */
    LETTERBOX = 0x0B0E16FF,
    MEASURING_FONT_SIZE = 1000,
    MOST_FONT_SIZE = 400, /* larger text is stretched */
    MOST_LABEL_W = 8192,  /* so is text that might be wider than a texture can be */
    FEWEST_SIDES = 8,     /* of the polygon that stands for an ellipse */
    MOST_SIDES = 256,
    MOST_CORNERS = 2 * MOST_SIDES /* leaves room for those that clipping adds */
};

static const double ELLIPSE_TOLERANCE = 0.05; /* samples between the polygon and the true curve */
static const double THIN_RECT_PIXELS = 1.5;   /* a thinner rectangle is not snapped to pixels */
static const double FURTHEST_SAMPLE = 1e9;    /* keeps the arithmetic of clipping finite */

/* From a picture's coordinates to samples. */
typedef struct viewport {
    fh_box camera, screen;
    double scale;
    bool y_up;
} viewport;

bool painter_open(painter *out, SDL_Renderer *renderer) {
    *out = (painter){.renderer = renderer};
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    if (TTF_Init() != 0) return false;
    FcConfig *fonts = FcInitLoadConfigAndFonts();
    FcPattern *wanted = FcNameParse((const FcChar8 *)FONT_PATTERN);
    FcConfigSubstitute(fonts, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcPattern *match = FcFontMatch(fonts, wanted, &result);
    FcChar8 *file = NULL;
    if (match && FcPatternGetString(match, FC_FILE, 0, &file) == FcResultMatch)
        out->font = TTF_OpenFont((const char *)file, MEASURING_FONT_SIZE);
    else
        SDL_SetError("no font is installed; install DejaVu Sans (fonts-dejavu-core)");
    if (match) FcPatternDestroy(match);
    FcPatternDestroy(wanted);
    if (fonts) FcConfigDestroy(fonts);
    if (!out->font) return false;
    TTF_SetFontHinting(out->font, TTF_HINTING_LIGHT_SUBPIXEL);
    out->font_size_per_line = (double)MEASURING_FONT_SIZE / TTF_FontHeight(out->font);
    return true;
}

/* Drops the labels that have not been used since the last call. */
static void sweep_labels(painter *self) {
    for (size_t i = self->labels.count; i-- > 0;) {
        label *each = &self->labels.items[i];
        if (each->used) {
            each->used = false;
            continue;
        }
        if (each->texture) SDL_DestroyTexture(each->texture);
        free(each->string);
        *each = self->labels.items[--self->labels.count];
    }
}

void painter_close(painter *self) {
    while (self->labels.count) sweep_labels(self);
    LIST_FREE(&self->labels);
    if (self->frame) SDL_DestroyTexture(self->frame);
    TTF_CloseFont(self->font);
    TTF_Quit();
}

static SDL_Color color_of(fh_color color) {
    return (SDL_Color){(Uint8)(color >> 24), (Uint8)(color >> 16), (Uint8)(color >> 8),
                       (Uint8)color};
}

bool painter_begin(painter *self, double width) {
    int w = 1, h = 1, old_w = 0, old_h = 0;
    SDL_GetRendererOutputSize(self->renderer, &w, &h);
    self->samples_per_pixel = w * h <= MOST_SUPERSAMPLED_PIXELS ? SUPERSAMPLING : 1;
    w *= self->samples_per_pixel;
    h *= self->samples_per_pixel;
    self->samples_per_unit = w / width;
    if (self->frame) SDL_QueryTexture(self->frame, NULL, NULL, &old_w, &old_h);
    if (w != old_w || h != old_h) {
        if (self->frame) SDL_DestroyTexture(self->frame);
        self->frame = SDL_CreateTexture(self->renderer, SDL_PIXELFORMAT_RGB888,
                                        SDL_TEXTUREACCESS_TARGET, w, h);
    }
    if (!self->frame || SDL_SetRenderTarget(self->renderer, self->frame) != 0) return false;
    SDL_Color bars = color_of(LETTERBOX);
    SDL_SetRenderDrawColor(self->renderer, bars.r, bars.g, bars.b, bars.a);
    return SDL_RenderClear(self->renderer) == 0;
}

void painter_end(painter *self) {
    SDL_SetRenderTarget(self->renderer, NULL);
    SDL_RenderCopy(self->renderer, self->frame, NULL, NULL);
    sweep_labels(self);
}

/* The label for a line that is `height` samples tall, and in `*box` the size to draw it at. */
static SDL_Texture *find_label(painter *self, const char *string, double height, fh_box *box) {
    double wanted = fmax(round(height * self->font_size_per_line), 1);
    double most = fmin(MOST_FONT_SIZE, MOST_LABEL_W / (double)(strlen(string) + 1));
    int size = (int)fmax(fmin(wanted, most), 1);
    size_t i = 0;
    while (i < self->labels.count && (self->labels.items[i].font_size != size ||
                                      strcmp(self->labels.items[i].string, string) != 0))
        i++;
    if (i == self->labels.count) {
        label added = {.string = string_copy(string), .font_size = size};
        char *valid = string_as_utf8(string);
        for (char *at = valid; *at; at++)
            if ((unsigned char)*at < ' ') *at = ' ';
        TTF_SetFontSize(self->font, size);
        SDL_Surface *surface = TTF_RenderUTF8_Blended(self->font, valid, color_of(0xFFFFFFFF));
        if (surface) added.texture = SDL_CreateTextureFromSurface(self->renderer, surface);
        if (added.texture) SDL_QueryTexture(added.texture, NULL, NULL, &added.w, &added.h);
        SDL_FreeSurface(surface);
        free(valid);
        LIST_PUSH(&self->labels, added);
    }
    label *found = &self->labels.items[i];
    found->used = true;
    box->w = found->w * wanted / size;
    box->h = found->h * wanted / size;
    return found->texture;
}

double painter_text_width(painter *self, const char *string, double height) {
    fh_box box;
    find_label(self, string, height * self->samples_per_unit, &box);
    return box.w / self->samples_per_unit;
}

/* One step of Sutherland-Hodgman clipping: keeps the part where a x + b y + c is not negative. */
static int clip_polygon(point *corners, int count, double a, double b, double c) {
    point kept[MOST_CORNERS];
    int total = 0;
    for (int i = 0; i < count && total + 2 <= MOST_CORNERS; i++) {
        point from = corners[i], to = corners[(i + 1) % count];
        double start = a * from.x + b * from.y + c, end = a * to.x + b * to.y + c;
        if (start >= 0) kept[total++] = from;
        if (start * end >= 0) continue;
        kept[total++] = (point){(start * to.x - end * from.x) / (start - end),
                                (start * to.y - end * from.y) / (start - end)};
    }
    memcpy(corners, kept, (size_t)total * sizeof *kept);
    return total;
}

/* Fills a convex polygon. With a texture, that is stretched from the first corner to the third.
 * It is clipped here because SDL's software renderer overflows on corners that are far away. */
static void fill_polygon(painter *self, fh_box clip, const point *polygon, int count,
                         fh_color color, SDL_Texture *texture) {
    point corners[MOST_CORNERS];
    memcpy(corners, polygon, (size_t)count * sizeof *corners);
    count = clip_polygon(corners, count, 1, 0, -clip.x);
    count = clip_polygon(corners, count, 0, 1, -clip.y);
    count = clip_polygon(corners, count, -1, 0, clip.x + clip.w);
    count = clip_polygon(corners, count, 0, -1, clip.y + clip.h);
    if (count < 3) return;
    SDL_Vertex vertices[MOST_CORNERS];
    for (int i = 0; i < count; i++) {
        point at = corners[i], first = polygon[0], third = polygon[2];
        vertices[i] = (SDL_Vertex){{(float)at.x, (float)at.y}, color_of(color), {0, 0}};
        if (texture)
            vertices[i].tex_coord = (SDL_FPoint){(float)((at.x - first.x) / (third.x - first.x)),
                                                 (float)((at.y - first.y) / (third.y - first.y))};
    }
    /* A strip from side to side. The software renderer visits each triangle's bounding box, and
     * those of a fan are far larger. */
    int indices[3 * MOST_CORNERS], total = 0;
    for (int low = 0, high = count - 1; high - low >= 2;) {
        indices[total] = low;
        indices[total + 1] = high;
        indices[total + 2] = total % 2 ? --high : ++low;
        total += 3;
    }
    bool opaque = color_of(color).a == SDL_ALPHA_OPAQUE;
    SDL_SetRenderDrawBlendMode(self->renderer, opaque ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
    SDL_RenderGeometry(self->renderer, texture, vertices, count, indices, total);
}

static void fill_box(painter *self, fh_box clip, fh_box box, fh_color color, SDL_Texture *texture) {
    double right = box.x + box.w, bottom = box.y + box.h;
    point corners[] = {{box.x, box.y}, {right, box.y}, {right, bottom}, {box.x, bottom}};
    if (box.w > 0 && box.h > 0) fill_polygon(self, clip, corners, 4, color, texture);
}

static fh_box snap(fh_box box, double grid) {
    double x = grid * round(box.x / grid), y = grid * round(box.y / grid);
    return (fh_box){x, y, grid * round((box.x + box.w) / grid) - x,
                    grid * round((box.y + box.h) / grid) - y};
}

/* A rectangle is snapped to pixels, so that tiles meet. A thin one might vanish that way, so it
 * fills each sample that it touches, and is fainter by as much as that makes it larger. */
static void fill_rect(painter *self, fh_box clip, fh_box box, fh_color color) {
    fh_box filled = snap(box, self->samples_per_pixel);
    if (!(box.w > 0 && box.h > 0)) return;
    if (fmin(box.w, box.h) < THIN_RECT_PIXELS * self->samples_per_pixel) {
        filled = (fh_box){floor(box.x), floor(box.y), ceil(box.x + box.w) - floor(box.x),
                          ceil(box.y + box.h) - floor(box.y)};
        double coverage = fmin(box.w * box.h / (filled.w * filled.h), 1);
        color = (color & ~0xFFu) | (fh_color)lround(color_of(color).a * coverage);
    }
    fill_box(self, clip, filled, color, NULL);
}

static void fill_ellipse(painter *self, fh_box clip, fh_box box, fh_color color) {
    double needed = M_PI * sqrt(fmax(box.w, box.h) / (4 * ELLIPSE_TOLERANCE));
    int sides = (int)fmin(fmax(4 * ceil(needed / 4), FEWEST_SIDES), MOST_SIDES);
    point corners[MOST_SIDES];
    for (int i = 0; i < sides; i++)
        corners[i] = (point){box.x + box.w * (1 + sin(2 * M_PI * i / sides)) / 2,
                             box.y + box.h * (1 - cos(2 * M_PI * i / sides)) / 2};
    fill_polygon(self, clip, corners, sides, color, NULL);
}

static point project(const viewport *view, double x, double y) {
    double down = view->y_up ? view->camera.y + view->camera.h - y : y - view->camera.y;
    point at = {view->screen.x + (x - view->camera.x) * view->scale,
                view->screen.y + down * view->scale};
    return (point){fmin(fmax(at.x, -FURTHEST_SAMPLE), FURTHEST_SAMPLE),
                   fmin(fmax(at.y, -FURTHEST_SAMPLE), FURTHEST_SAMPLE)};
}

static fh_box project_box(const viewport *view, double x, double y, double w, double h) {
    point one = project(view, x, y), other = project(view, x + w, y + h);
    return (fh_box){fmin(one.x, other.x), fmin(one.y, other.y), fabs(other.x - one.x),
                    fabs(other.y - one.y)};
}

void painter_draw(painter *self, const picture *drawn, fh_box area, bool y_up) {
    fh_box camera = drawn->camera;
    if (!(camera.w > 0 && camera.h > 0 && area.w > 0 && area.h > 0)) return;
    double unit = self->samples_per_unit, fit = fmin(area.w / camera.w, area.h / camera.h);
    double w = camera.w * fit, h = camera.h * fit;
    fh_box screen = {(area.x + (area.w - w) / 2) * unit, (area.y + (area.h - h) / 2) * unit,
                     w * unit, h * unit};
    fh_box clip = snap(screen, self->samples_per_pixel);
    viewport view = {camera, screen, fit * unit, y_up};
    if (drawn->background) fill_box(self, clip, clip, drawn->background, NULL);
    for (size_t i = 0; i < drawn->shapes.count; i++) {
        const picture_shape *shape = &drawn->shapes.items[i];
        const double *n = shape->numbers;
        if (shape->kind == FH_SHAPE_RECT) {
            fill_rect(self, clip, project_box(&view, n[0], n[1], n[2], n[3]), shape->color);
        } else if (shape->kind == FH_SHAPE_ELLIPSE) {
            fill_ellipse(self, clip, project_box(&view, n[0], n[1], n[2], n[3]), shape->color);
        } else if (shape->kind == FH_SHAPE_TRIANGLE) {
            point corners[] = {project(&view, n[0], n[1]), project(&view, n[2], n[3]),
                               project(&view, n[4], n[5])};
            fill_polygon(self, clip, corners, 3, shape->color, NULL);
        } else {
            fh_box box = snap(project_box(&view, n[0], n[1], 0, n[2]), 1);
            if (box.h <= 0 || box.y >= clip.y + clip.h || box.y + box.h <= clip.y ||
                box.x >= clip.x + clip.w)
                continue;
            SDL_Texture *texture = find_label(self, picture_text(drawn, shape),
                                              fmin(fabs(n[2]) * view.scale, FURTHEST_SAMPLE), &box);
            fill_box(self, clip, box, shape->color, texture);
        }
    }
}
