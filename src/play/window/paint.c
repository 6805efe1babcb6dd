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
};

static const double THIN_RECT_PIXELS = 1.5; /* a thinner rectangle is not snapped to pixels */
static const double FURTHEST_SAMPLE = 1e9;  /* keeps the arithmetic finite, and within an int */

/* From a picture's coordinates to samples. */
typedef struct viewport {
    fh_box camera, screen;
    double scale;
    bool y_up;
} viewport;

bool painter_open(painter *out, SDL_Renderer *renderer) {
    SDL_RendererInfo info = {0};
    SDL_GetRendererInfo(renderer, &info);
    *out = (painter){.renderer = renderer, .supersamples = info.flags & SDL_RENDERER_ACCELERATED};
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

/* In software, blending is slow. On a graphics card, what is slow is turning it on and off. */
static void use_color(painter *self, fh_color color) {
    SDL_Color parts = color_of(color);
    bool blends = self->supersamples || parts.a != SDL_ALPHA_OPAQUE;
    SDL_SetRenderDrawBlendMode(self->renderer, blends ? SDL_BLENDMODE_BLEND : SDL_BLENDMODE_NONE);
    SDL_SetRenderDrawColor(self->renderer, parts.r, parts.g, parts.b, parts.a);
}

bool painter_begin(painter *self, double width) {
    int w = 1, h = 1, old_w = 0, old_h = 0;
    SDL_GetRendererOutputSize(self->renderer, &w, &h);
    int samples = self->supersamples && w * h <= MOST_SUPERSAMPLED_PIXELS ? SUPERSAMPLING : 1;
    self->samples_per_pixel = samples;
    self->samples_per_unit = samples * w / width;
    if (samples > 1) {
        if (self->frame) SDL_QueryTexture(self->frame, NULL, NULL, &old_w, &old_h);
        if (samples * w != old_w || samples * h != old_h) {
            if (self->frame) SDL_DestroyTexture(self->frame);
            self->frame = SDL_CreateTexture(self->renderer, SDL_PIXELFORMAT_RGB888,
                                            SDL_TEXTUREACCESS_TARGET, samples * w, samples * h);
        }
        if (!self->frame || SDL_SetRenderTarget(self->renderer, self->frame) != 0) return false;
    }
    use_color(self, LETTERBOX);
    return SDL_RenderClear(self->renderer) == 0;
}

void painter_end(painter *self) {
    if (self->samples_per_pixel > 1) {
        SDL_SetRenderTarget(self->renderer, NULL);
        SDL_RenderCopy(self->renderer, self->frame, NULL, NULL);
    }
    sweep_labels(self);
}

/* The label for a line that is `height` samples tall. It is valid until the next call. */
static const label *find_label(painter *self, const char *string, double height) {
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
        /* Glyphs that lie between samples are blurred, unless the frame is scaled down. */
        bool fine = self->samples_per_pixel > 1;
        TTF_SetFontHinting(self->font, fine ? TTF_HINTING_LIGHT_SUBPIXEL : TTF_HINTING_LIGHT);
        SDL_Surface *surface = TTF_RenderUTF8_Blended(self->font, valid, color_of(0xFFFFFFFF));
        if (surface) added.texture = SDL_CreateTextureFromSurface(self->renderer, surface);
        if (added.texture) SDL_QueryTexture(added.texture, NULL, NULL, &added.w, &added.h);
        SDL_FreeSurface(surface);
        free(valid);
        LIST_PUSH(&self->labels, added);
    }
    label *found = &self->labels.items[i];
    found->used = true;
    found->stretch = wanted / size;
    return found;
}

double painter_text_width(painter *self, const char *string, double height) {
    const label *found = find_label(self, string, height * self->samples_per_unit);
    return found->w * found->stretch / self->samples_per_unit;
}

/* Fills a box whose edges are on whole samples. */
static void fill_box(painter *self, fh_box clip, fh_box box) {
    double left = fmax(box.x, clip.x), right = fmin(box.x + box.w, clip.x + clip.w);
    double top = fmax(box.y, clip.y), bottom = fmin(box.y + box.h, clip.y + clip.h);
    if (!(left < right && top < bottom)) return;
    SDL_RenderFillRect(self->renderer,
                       &(SDL_Rect){(int)left, (int)top, (int)(right - left), (int)(bottom - top)});
}

/* `color`, fainter for a shape that covers only part of its samples. */
static fh_color fade(fh_color color, double coverage) {
    return (color & ~0xFFu) | (fh_color)lround(color_of(color).a * fmin(coverage, 1));
}

/* Ellipses and triangles are filled a row at a time. SDL has no ellipse, and its software triangles
 * are slow and overflow on far corners. This keeps a row within the clip. */
static int row_at(fh_box clip, double y) {
    return (int)fmin(fmax(y, clip.y), clip.y + clip.h);
}

/* The fraction of an ellipse's box that it fills, from the top down to `y`. */
static double ellipse_area_above(fh_box box, double y) {
    double angle = 2 * acos(1 - 2 * fmin(fmax((y - box.y) / box.h, 0), 1));
    return (angle - sin(angle)) / 8;
}

/* Each row has the area of its slice of the ellipse, and its two ends are antialiased. */
static void fill_ellipse(painter *self, fh_box clip, fh_box box, fh_color color) {
    if (box.x >= clip.x + clip.w || box.x + box.w <= clip.x) return;
    int end = row_at(clip, ceil(box.y + box.h));
    for (int row = row_at(clip, box.y); row < end; row++) {
        double w =
            box.w * box.h * (ellipse_area_above(box, row + 1) - ellipse_area_above(box, row));
        double left = box.x + (box.w - w) / 2, right = left + w;
        double cuts[] = {floor(left), ceil(left), fmax(floor(right), ceil(left)), ceil(right)};
        for (int i = 0; i < 3; i++) {
            use_color(self, fade(color, fmax(fmin(cuts[i + 1], right) - fmax(cuts[i], left), 0)));
            fill_box(self, clip, (fh_box){cuts[i], row, cuts[i + 1] - cuts[i], 1});
        }
    }
}

static int by_height(const void *first, const void *second) {
    const point *one = first, *other = second;
    return (one->y > other->y) - (one->y < other->y);
}

static double edge_x(point from, point to, double y) {
    return from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
}

/* Fills the samples whose centres are inside, so that triangles meet without a seam. */
static void fill_triangle(painter *self, fh_box clip, point corners[3]) {
    qsort(corners, 3, sizeof *corners, by_height);
    point top = corners[0], middle = corners[1], bottom = corners[2];
    for (int row = row_at(clip, round(top.y)); row < row_at(clip, round(bottom.y)); row++) {
        double y = row + 0.5, one = edge_x(top, bottom, y);
        double other = y <= middle.y ? edge_x(top, middle, y) : edge_x(middle, bottom, y);
        double left = round(fmin(one, other)), right = round(fmax(one, other));
        fill_box(self, clip, (fh_box){left, row, right - left, 1});
    }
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
        use_color(self, fade(color, box.w * box.h / (filled.w * filled.h)));
    }
    fill_box(self, clip, filled);
}

/* Only the part that is inside the clip is copied, so that huge text is never scaled whole. */
static void draw_text(painter *self, fh_box clip, fh_box box, double height, const char *string,
                      fh_color color) {
    double clip_right = clip.x + clip.w, clip_bottom = clip.y + clip.h;
    if (box.h <= 0 || box.y >= clip_bottom || box.y + box.h <= clip.y || box.x >= clip_right)
        return;
    const label *found = find_label(self, string, height);
    double scale = found->stretch;
    int left = (int)fmax((clip.x - box.x) / scale, 0), top = (int)fmax((clip.y - box.y) / scale, 0);
    SDL_Rect part = {left, top, (int)fmin(ceil((clip_right - box.x) / scale), found->w) - left,
                     (int)fmin(ceil((clip_bottom - box.y) / scale), found->h) - top};
    if (!found->texture || part.w <= 0 || part.h <= 0) return;
    double x = fmax(box.x + left * scale, clip.x), y = fmax(box.y + top * scale, clip.y);
    SDL_Rect onto = {(int)x, (int)y, (int)(fmin(box.x + (left + part.w) * scale, clip_right) - x),
                     (int)(fmin(box.y + (top + part.h) * scale, clip_bottom) - y)};
    SDL_Color parts = color_of(color);
    SDL_SetTextureColorMod(found->texture, parts.r, parts.g, parts.b);
    SDL_SetTextureAlphaMod(found->texture, parts.a);
    SDL_RenderCopy(self->renderer, found->texture, &part, &onto);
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
    if (!isfinite(fit)) return;
    double w = camera.w * fit, h = camera.h * fit;
    fh_box screen = {(area.x + (area.w - w) / 2) * unit, (area.y + (area.h - h) / 2) * unit,
                     w * unit, h * unit};
    fh_box clip = snap(screen, self->samples_per_pixel);
    viewport view = {camera, screen, fit * unit, y_up};
    use_color(self, drawn->background);
    if (drawn->background) fill_box(self, clip, clip);
    for (size_t i = 0; i < drawn->shapes.count; i++) {
        const picture_shape *shape = &drawn->shapes.items[i];
        const double *n = shape->numbers;
        use_color(self, shape->color);
        if (shape->kind == FH_SHAPE_RECT) {
            fill_rect(self, clip, project_box(&view, n[0], n[1], n[2], n[3]), shape->color);
        } else if (shape->kind == FH_SHAPE_ELLIPSE) {
            fill_ellipse(self, clip, project_box(&view, n[0], n[1], n[2], n[3]), shape->color);
        } else if (shape->kind == FH_SHAPE_TRIANGLE) {
            point corners[] = {project(&view, n[0], n[1]), project(&view, n[2], n[3]),
                               project(&view, n[4], n[5])};
            fill_triangle(self, clip, corners);
        } else {
            draw_text(self, clip, snap(project_box(&view, n[0], n[1], 0, n[2]), 1),
                      fmin(fabs(n[2]) * view.scale, FURTHEST_SAMPLE), picture_text(drawn, shape),
                      shape->color);
        }
    }
}
