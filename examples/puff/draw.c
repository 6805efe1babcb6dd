/* How puff looks. Nothing here changes the game. */
#include "puff.h"

#include <foothold/canvas.h>

#include <math.h>

static const double SCREEN_W = 1152, SCREEN_H = 648;

static const fh_color SKY = 0x9ED8F5FF, HAZE = 0xFFFFFF18, CLOUD = 0xFFFFFFD0, SUN = 0xFFF3B8FF;
static const fh_color FAR_HILL = 0xA9D6D2FF, NEAR_HILL = 0x8CC7AEFF;
static const fh_color SOIL = 0x9A6B47FF, PEBBLE = 0x855A3BFF, GRASS = 0x5DB548FF, DEW = 0x8AD662FF;
static const fh_color WOOD = 0xD9A05BFF, BARK = 0x7A4E2BFF, STEM = 0x4A2B4FFF, BARB = 0x8E3563FF;
static const fh_color STONE = 0x566078FF, GOLD = 0xFFC933FF, RED = 0xE8484DFF, WHITE = 0xFFFFFFFF;
static const fh_color INK = 0x26304AFF, FUR = 0xFF9F4AFF, BELLY = 0xFFE3BDFF, BLUSH = 0xF2654FFF;

static void rect(fh_canvas *canvas, double x, double y, double w, double h, fh_color color) {
    fh_draw_rect(canvas, (fh_box){x, y, w, h}, color);
}

/* An ellipse by its centre and radii. */
static void blob(fh_canvas *canvas, double x, double y, double rx, double ry, fh_color color) {
    fh_draw_ellipse(canvas, (fh_box){x - rx, y - ry, 2 * rx, 2 * ry}, color);
}

/* From 0 to 1, fixed for each `n`: scenery looks scattered and stays put. */
static double scatter(int n) {
    uint32_t bits = (uint32_t)n * 2654435761u;
    return ((bits ^ bits >> 15) * 2246822519u >> 16) / 65536.0;
}

/* Swings from -1 to 1 and back every `period` ticks. */
static double swing(uint64_t ticks, unsigned period) {
    return fabs(4.0 * (double)(ticks % period) / period - 2) - 1;
}

static void draw_hills(fh_canvas *canvas, fh_box shown, double depth, double rise, fh_color color) {
    int first = (int)(shown.x * (1 - depth) / 330) - 1;
    for (int i = first; i < first + 4 + (int)(shown.w / 330); i++)
        blob(canvas, shown.x * depth + i * 330 + 120 * scatter(i + (int)rise), shown.y + shown.h,
             290, rise * (0.65 + 0.35 * scatter(3 * i + (int)rise)), color);
}

static void draw_sky(fh_canvas *canvas, fh_box shown) {
    for (int band = 1; band < 8; band++)
        rect(canvas, shown.x, shown.y + band * shown.h / 8, shown.w, (8 - band) * shown.h / 8,
             HAZE);
    blob(canvas, shown.x + 930, shown.y + 110, 66, 66, HAZE);
    blob(canvas, shown.x + 930, shown.y + 110, 46, 46, SUN);
    int first = (int)(shown.x * 0.2 / 380) - 1;
    for (int i = first; i < first + 3 + (int)(shown.w / 380); i++) {
        double x = shown.x * 0.8 + i * 380 + 160 * scatter(i + 9);
        double y = shown.y + 90 + 150 * scatter(i + 50);
        blob(canvas, x, y, 70, 17, CLOUD);
        blob(canvas, x - 18, y - 15, 30, 21, WHITE);
        blob(canvas, x + 20, y - 10, 25, 16, WHITE);
    }
    draw_hills(canvas, shown, 0.7, 300, FAR_HILL);
    draw_hills(canvas, shown, 0.45, 190, NEAR_HILL);
}

static void draw_ground(fh_canvas *canvas, fh_box box) {
    fh_draw_rect(canvas, box, SOIL);
    int pebbles = box.h < 60 || box.w < 30 ? 0 : (int)fmin(box.w * box.h / 5000, 40);
    for (int i = 0, seed = (int)fmod(box.x, 9973); i < pebbles; i++)
        blob(canvas, box.x + 12 + (box.w - 24) * scatter(seed + 2 * i),
             box.y + 32 + (box.h - 44) * scatter(seed + 2 * i + 1), 8, 5, PEBBLE);
    int tufts = (int)fmin(ceil(box.w / 28), 200);
    for (int i = 0; i < tufts; i++)
        blob(canvas, box.x + (i + 0.5) * box.w / tufts, box.y + 11, box.w / tufts / 2, 7, GRASS);
    rect(canvas, box.x, box.y, box.w, 11, GRASS);
    rect(canvas, box.x, box.y, box.w, 4, DEW);
}

static void draw_plank(fh_canvas *canvas, const piece *part, fh_box box) {
    for (int dot = 0; piece_moves(part) && dot <= 12; dot++)
        blob(canvas, part->box.x + box.w / 2 + part->dx * dot / 12,
             part->box.y + box.h / 2 + part->dy * dot / 12, 2.5, 2.5, STONE);
    fh_draw_rect(canvas, box, BARK);
    rect(canvas, box.x + 2, box.y, box.w - 4, box.h - 4, piece_moves(part) ? GOLD : WOOD);
    blob(canvas, box.x + 10, box.y + 5, 2, 2, BARK);
    blob(canvas, box.x + box.w - 10, box.y + 5, 2, 2, BARK);
}

/* The points reach just past the deadly box, so that a near miss looks like one. */
static void draw_thorns(fh_canvas *canvas, fh_box box) {
    double base = box.y + fmin(box.h, 16), right = box.x + box.w;
    for (int i = 0; i < 100 && base + 20 * (i + 1) <= box.y + box.h; i++) {
        double y = base + 20 * i;
        fh_draw_triangle(canvas, box.x - 4, y + 4, box.x + 8, y, box.x + 8, y + 16, BARB);
        fh_draw_triangle(canvas, right + 4, y + 8, right - 8, y + 4, right - 8, y + 20, BARB);
    }
    int points = (int)fmin(ceil(box.w / 16), 200);
    for (int i = 0; i < points; i++) {
        double w = box.w / points, x = box.x + i * w;
        fh_draw_triangle(canvas, x, base, x + w / 2, box.y - 4, x + w, base, BARB);
    }
    rect(canvas, box.x + 5, base - 3, box.w - 10, box.y + box.h - base + 3, STEM);
}

static void draw_door(fh_canvas *canvas, fh_box box, bool open) {
    fh_draw_rect(canvas, box, open ? 0x26304A50 : BARK);
    if (open) return;
    double x = box.x + box.w / 2, y = box.y + box.h / 2;
    rect(canvas, box.x + 5, box.y + 5, box.w - 10, box.h - 5, WOOD);
    blob(canvas, x, y, 12, 14, GOLD);
    blob(canvas, x, y - 3, 4, 4, INK);
    fh_draw_triangle(canvas, x, y - 3, x - 4, y + 8, x + 4, y + 8, INK);
}

static void draw_key(fh_canvas *canvas, double x, double y) {
    rect(canvas, x - 4, y - 2.5, 22, 5, GOLD);
    rect(canvas, x + 7, y, 4, 8, GOLD);
    rect(canvas, x + 14, y, 4, 10, GOLD);
    blob(canvas, x - 8, y, 9, 9, GOLD);
    blob(canvas, x - 8, y, 3.5, 3.5, BARK);
}

static void draw_piece(fh_canvas *canvas, const piece *part, fh_box box, const puff *game) {
    if (part->kind == GROUND) draw_ground(canvas, box);
    if (part->kind == PLANK) draw_plank(canvas, part, box);
    if (part->kind == THORNS) draw_thorns(canvas, box);
    if (part->kind == DOOR) draw_door(canvas, box, game->has_key);
    if (part->kind == KEY && !game->has_key)
        draw_key(canvas, box.x + box.w / 2, box.y + box.h / 2 + 3 * swing(game->ticks, 80));
}

static void draw_flag(fh_canvas *canvas, fh_box box, uint64_t ticks) {
    double x = box.x + 3;
    fh_draw_triangle(canvas, x, box.y + 6, x + 52, box.y + 24 + 4 * swing(ticks, 50), x, box.y + 42,
                     RED);
    rect(canvas, x - 3, box.y, 5, box.h, WHITE);
    blob(canvas, x - 0.5, box.y, 6, 6, GOLD);
    rect(canvas, x - 10, box.y + box.h - 7, 19, 7, STONE);
}

static void draw_face(fh_canvas *canvas, const puff *game, double x, double y) {
    double way = game->facing_left ? -1 : 1;
    bool shut = game->status == FH_DEAD || game->ticks % 200 > 192;
    for (int side = -1; side <= 1; side += 2) {
        double eye = x + 3 * way + 5 * side;
        if (!shut) blob(canvas, eye, y, 4, 5, WHITE);
        blob(canvas, eye + way, y, shut ? 3.5 : 2.2, shut ? 1 : 3, INK);
        blob(canvas, eye + 3 * side, y + 7, game->puffing ? 5 : 2.5, game->puffing ? 4 : 2, BLUSH);
    }
    blob(canvas, x + 3 * way, y + 8, 2, game->status == FH_PLAYING ? 1.2 : 3, INK);
}

static void draw_hero(fh_canvas *canvas, const puff *game, const fh_view *view) {
    fh_box box = view->player;
    double x = box.x + box.w / 2, y = box.y + box.h / 2, feet = box.y + box.h - 3;
    double rx = game->puffing ? 21 : box.w / 2 + 2 - fmin(fabs(view->vy) / 400, 2);
    double stride = view->grounded && view->vx != 0 ? 6 * swing(game->ticks, 16) : 0;
    for (int i = 0; game->puffing && i < 3; i++) {
        double age = (double)((game->ticks + 6 * (uint64_t)i) % 18);
        blob(canvas, x + 9 * (i - 1) - view->vx * age / 200, feet + 6 + age, 7 - age / 3,
             6 - age / 3, CLOUD);
    }
    for (int side = -1; side <= 1; side += 2) {
        blob(canvas, x + side * (6 - stride), feet, 6, 3.5, BARK);
        blob(canvas, x + side * rx * 0.55, box.y + 4, 4.5, 7, BLUSH);
    }
    blob(canvas, x, y, rx + 1.5, box.h / 2 - 1, BARK);
    blob(canvas, x, y, rx, box.h / 2 - 2.5, FUR);
    blob(canvas, x, y + 9, rx * 0.6, 7, BELLY);
    draw_face(canvas, game, x, y - 4);
}

/* Shown only when it is low enough to matter. */
static void draw_roof(fh_canvas *canvas, fh_box shown, double roof) {
    if (roof < shown.y + 16) return;
    rect(canvas, shown.x, shown.y, shown.w, roof - shown.y, 0x26304A70);
    rect(canvas, shown.x, roof - 6, shown.w, 6, STONE);
}

static void draw_panel(fh_canvas *canvas, fh_box shown, const char *title, const fh_view *view) {
    double x = shown.x + 20, y = shown.y + 18;
    rect(canvas, x, y, 268, 66, 0x26304AD8);
    fh_draw_text(canvas, x + 12, y + 8, 20, title, WHITE);
    fh_draw_text(canvas, x + 12, y + 39, 15, "PUFF", WHITE);
    rect(canvas, x + 68, y + 39, 188, 15, STONE);
    rect(canvas, x + 70, y + 41, 184 * fmin(fmax(view->resource, 0), 1), 11,
         view->resource > 0.3 ? SKY : RED);
    if (view->mode) draw_key(canvas, x + 236, y + 19);
    if (view->status == FH_PLAYING) return;
    rect(canvas, shown.x, shown.y + 270, shown.w, 88, 0x26304AB0);
    fh_draw_text(canvas, shown.x + shown.w / 2 - 110, shown.y + 290, 48,
                 view->status == FH_WON ? "Made it!" : "Popped!", WHITE);
}

void draw_game(fh_canvas *canvas, const level *stage, const puff *game, const fh_view *view,
               double alpha) {
    fh_box shown = {0, stage->height - SCREEN_H, stage->width, SCREEN_H};
    if (!canvas->whole_level) {
        shown.x = fmax(fmin(view->player.x - SCREEN_W * 0.42, stage->width - SCREEN_W), 0);
        shown.y = fmin(shown.y, view->player.y);
        shown.w = SCREEN_W;
    }
    fh_draw_camera(canvas, shown, SKY);
    draw_sky(canvas, shown);
    for (size_t i = 0; i < stage->piece_count; i++) {
        const piece *part = &stage->pieces[i];
        fh_tween path = {piece_box(stage, part, (game->phase + stage->period - 1) % stage->period),
                         piece_box(stage, part, game->phase)};
        fh_box box = fh_tween_at(&path, alpha);
        if (canvas->whole_level || piece_moves(part) || fh_boxes_overlap(box, shown))
            draw_piece(canvas, part, box, game);
    }
    draw_flag(canvas, stage->flag, game->ticks);
    draw_roof(canvas, shown, view->bounds.y);
    draw_hero(canvas, game, view);
    if (!canvas->whole_level) draw_panel(canvas, shown, stage->title, view);
}
