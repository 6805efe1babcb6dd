/* How puff looks. Nothing here changes the game. */
#include "puff.h"

#include <foothold/canvas.h>

#include <math.h>
#include <string.h>

static const double SCREEN_W = 1152, SCREEN_H = 648;

static const fh_color SKY = 0x9ED8F5FF, HAZE = 0xFFFFFF30, CLOUD = 0xFFFFFFD0, SUN = 0xFFF3B8FF;
static const fh_color ZENITH = 0x72BEF0FF, DAWN = 0x0C060100; /* added with each band downward */
static const fh_color PEAK = 0xA5C8E8FF, SNOW = 0xEAF4FCFF, HILL = 0x96CFB4FF, PINE = 0x7DBBA3FF;
static const fh_color BUSH = 0x57AE6CFF, LEAF = 0x72C47BFF, SEA = 0x3D9BDCFF, FOAM = 0xD8F1FFFF;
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

static double at_most(double value, double most) {
    return value < most ? value : most;
}

/* Swings from -1 to 1 and back every `period` ticks. */
static double swing(uint64_t ticks, unsigned period) {
    return fabs(4.0 * (double)(ticks % period) / period - 2) - 1;
}

/* Scenery repeats every `spacing`, and moves by `drift` of what the camera does. */
typedef struct row {
    int first, end;
    double shift;
} row;

static row row_in(fh_box shown, double drift, double spacing) {
    double left = shown.x * drift;
    return (row){(int)((left + spacing / 4) / spacing) - 1, (int)((left + shown.w) / spacing + 1.5),
                 shown.x - left};
}

static void draw_peaks(fh_canvas *canvas, fh_box shown) {
    row peaks = row_in(shown, 0.2, 440);
    for (int i = peaks.first; i < peaks.end; i++) {
        double x = peaks.shift + i * 440 + 100 * scatter(i + 4), base = shown.y + shown.h;
        double rise = 300 + 130 * scatter(i + 21), top = base - rise, cap = 50 * 330 / rise;
        fh_draw_triangle(canvas, x - 330, base, x, top, x + 330, base, PEAK);
        fh_draw_triangle(canvas, x - cap, top + 50, x, top - 1, x + cap * 0.7, top + 35, SNOW);
    }
}

static void draw_hills(fh_canvas *canvas, fh_box shown) {
    row hills = row_in(shown, 0.5, 400);
    for (int i = hills.first; i < hills.end; i++) {
        double x = hills.shift + i * 400 + 100 * scatter(i + 190), base = shown.y + shown.h;
        double rise = 160 + 70 * scatter(3 * i + 190), top = base - rise;
        fh_draw_triangle(canvas, x - 52, top + 10, x - 34, top - 52, x - 16, top + 10, PINE);
        fh_draw_triangle(canvas, x - 14, top + 6, x, top - 36, x + 14, top + 6, PINE);
        blob(canvas, x, base, 300, rise, HILL);
    }
}

static void draw_sky(fh_canvas *canvas, fh_box shown, uint64_t ticks) {
    for (unsigned band = 1; band < 8; band++)
        rect(canvas, shown.x, shown.y + band * 62, shown.w, band < 7 ? 63 : shown.h - 7 * 62,
             ZENITH + band * DAWN);
    blob(canvas, shown.x + 930, shown.y + 110, 66, 66, HAZE);
    blob(canvas, shown.x + 930, shown.y + 110, 46, 46, SUN);
    draw_peaks(canvas, shown);
    double wind = (double)(ticks % 1000000) * 0.12;
    row clouds = row_in((fh_box){shown.x + wind / 0.3, 0, shown.w, 0}, 0.3, 430);
    for (int i = clouds.first; i < clouds.end; i++) {
        double x = clouds.shift - wind / 0.3 + i * 430 + 160 * scatter(i + 9);
        double y = shown.y + 110 + 130 * scatter(i + 50);
        blob(canvas, x, y, 70, 15, WHITE);
        blob(canvas, x - 18, y - 14, 30, 22, WHITE);
        blob(canvas, x + 20, y - 10, 25, 16, WHITE);
    }
    draw_hills(canvas, shown);
}

static void draw_sea(fh_canvas *canvas, fh_box shown, double bottom, uint64_t ticks) {
    double top = bottom - 44 + 2 * swing(ticks, 150);
    rect(canvas, shown.x, top, shown.w, bottom - top, SEA);
    rect(canvas, shown.x, top - 1, shown.w, 3, FOAM);
}

static void draw_plant(fh_canvas *canvas, double x, double ground, double kind) {
    if (kind < 0.5) {
        blob(canvas, x + 10, ground - 4, 20, 14, BUSH);
        blob(canvas, x - 7, ground - 3, 15, 11, LEAF);
        return;
    }
    rect(canvas, x - 1, ground - 12, 2, 12, BUSH);
    blob(canvas, x, ground - 14, 5.5, 5.5, kind < 0.8 ? WHITE : 0xFFB3CFFF);
    blob(canvas, x, ground - 14, 2.2, 2.2, GOLD);
}

static void draw_ground(fh_canvas *canvas, fh_box box, fh_box shown) {
    int seed = (int)at_most(fabs(box.x), 1e6), plants = (int)at_most(box.w / 150, 40);
    for (int i = 0; i < plants; i++)
        draw_plant(canvas, box.x + 30 + (box.w - 60) * (i + scatter(seed + i)) / plants, box.y,
                   scatter(seed + i + 77));
    fh_draw_rect(canvas, box, PEBBLE);
    if (box.h > 24 && box.w > 12) rect(canvas, box.x + 5, box.y + 24, box.w - 10, box.h - 24, SOIL);
    int pebbles = box.h < 60 || box.w < 40 ? 0 : (int)at_most(box.w * box.h / 13000, 6);
    for (int i = 0; i < pebbles; i++)
        blob(canvas, box.x + 18 + (box.w - 36) * scatter(seed + 2 * i),
             box.y + 36 + (box.h - 48) * (i + scatter(seed + 2 * i + 1)) / pebbles, 7 + i % 3 * 2,
             4 + i % 3, PEBBLE);
    int tufts = 1 + (int)at_most(box.w / 46, 200);
    double w = box.w / tufts;
    for (int i = 0; i < tufts; i++) {
        double x = box.x + i * w;
        if (x + w > shown.x - 20 && x < shown.x + shown.w + 20)
            fh_draw_ellipse(canvas, (fh_box){x, box.y + 3, w, 16}, GRASS);
    }
    rect(canvas, box.x, box.y, box.w, 11, GRASS);
    rect(canvas, box.x, box.y, box.w, 4, DEW);
}

static void draw_plank(fh_canvas *canvas, const piece *part, fh_box box) {
    for (int dot = 0; piece_moves(part) && dot <= 8; dot++)
        blob(canvas, part->box.x + box.w / 2 + part->dx * dot / 8,
             part->box.y + box.h / 2 + part->dy * dot / 8, 2.5, 2.5, STONE);
    fh_draw_rect(canvas, box, BARK);
    rect(canvas, box.x + 2, box.y, box.w - 4, box.h - 4, piece_moves(part) ? GOLD : WOOD);
    blob(canvas, box.x + 10, box.y + 5, 2, 2, BARK);
    blob(canvas, box.x + box.w - 10, box.y + 5, 2, 2, BARK);
}

/* The points reach just past the deadly box, so that a near miss looks like one. */
static void draw_thorns(fh_canvas *canvas, fh_box box) {
    double base = box.y + at_most(box.h, 16), right = box.x + box.w;
    for (int i = 0; i < 100 && base + 28 * i + 20 <= box.y + box.h; i++) {
        double y = base + 28 * i;
        fh_draw_triangle(canvas, box.x - 4, y + 4, box.x + 8, y, box.x + 8, y + 16, BARB);
        fh_draw_triangle(canvas, right + 4, y + 8, right - 8, y + 4, right - 8, y + 20, BARB);
    }
    int points = (int)at_most(box.w / 16 + 0.99, 200);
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

static void draw_coin(fh_canvas *canvas, fh_box box) {
    double x = box.x + box.w / 2, y = box.y + box.h / 2;
    blob(canvas, x, y, box.w / 2, box.h / 2, GOLD);
    rect(canvas, x - 1.5, y - box.h / 4, 3, box.h / 2, WOOD);
}

static void draw_piece(fh_canvas *canvas, const piece *part, fh_box box, fh_box shown,
                       const puff *game) {
    if (part->kind == GROUND) draw_ground(canvas, box, shown);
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
    double rx = game->puffing ? 21 : box.w / 2 + 2 - at_most(fabs(view->vy) / 400, 2);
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

/* Confetti, or spray. */
static void draw_burst(fh_canvas *canvas, double x, double y, bool won) {
    const fh_color confetti[] = {GOLD, RED, WHITE, DEW};
    for (int i = 0; i < 24; i++) {
        double angle = i * 2.4, away = 34 + (won ? 70 : 26) * scatter(i);
        blob(canvas, x + away * cos(angle), y + away * sin(angle), 3 + i % 3, 3 + i % 2,
             won ? confetti[i % 4] : WHITE);
    }
}

static void draw_meter(fh_canvas *canvas, fh_box box, double left) {
    fh_draw_rect(canvas, box, STONE);
    rect(canvas, box.x + 2, box.y + 2, (box.w - 4) * (left > 0 ? at_most(left, 1) : 0), box.h - 4,
         left > 0.3 ? WHITE : RED);
}

/* Shown only when it is low enough to matter. */
static void draw_roof(fh_canvas *canvas, fh_box shown, double roof) {
    if (roof < shown.y + 16) return;
    rect(canvas, shown.x, shown.y, shown.w, roof - shown.y, 0x26304A70);
    rect(canvas, shown.x, roof - 6, shown.w, 6, STONE);
}

/* A bar with round ends. */
static void pill(fh_canvas *canvas, double x, double y, double w, double h, fh_color color) {
    rect(canvas, x + h / 2, y, w - h, h, color);
    blob(canvas, x + h / 2, y + h / 2, h / 2, h / 2, color);
    blob(canvas, x + w - h / 2, y + h / 2, h / 2, h / 2, color);
}

static void draw_panel(fh_canvas *canvas, fh_box shown, const char *title, const fh_view *view) {
    double x = shown.x + 20, y = shown.y + 18;
    pill(canvas, x, y, 300, 62, INK);
    fh_draw_text(canvas, x + 26, y + 9, 21, title, WHITE);
    fh_draw_text(canvas, x + 26, y + 37, 15, "PUFF", SKY);
    draw_meter(canvas, (fh_box){x + 76, y + 37, 194, 13}, view->resource);
    if (view->mode) draw_key(canvas, x + 330, y + 31);

    /* In the air, the eyes are on the hero. */
    fh_box hero = view->player;
    if (view->resource < 1 && view->status == FH_PLAYING)
        draw_meter(canvas, (fh_box){hero.x - 9, hero.y - 18, hero.w + 18, 9}, view->resource);
}

static void draw_ending(fh_canvas *canvas, fh_box shown, const level *stage, const fh_view *view) {
    bool won = view->status == FH_WON;
    const char *loss = view->player.y >= stage->height ? "Splash!" : "Ouch!";
    double x = shown.x + shown.w / 2, y = shown.y + 150;
    draw_burst(canvas, view->player.x + view->player.w / 2,
               fmin(view->player.y, stage->height - 50), won);
    pill(canvas, x - 174, y - 4, 348, 96, won ? GOLD : RED);
    pill(canvas, x - 170, y, 340, 88, INK);
    const char *words = won ? "Made it!" : loss;
    fh_draw_text(canvas, x - 11.5 * (double)strlen(words), y + 20, 54, words, WHITE);
}

static fh_box moving_box(const level *stage, const piece *part, uint32_t phase, double alpha) {
    fh_tween path = {piece_box(stage, part, (phase + stage->period - 1) % stage->period),
                     piece_box(stage, part, phase)};
    return fh_tween_at(&path, alpha);
}

void draw_game(fh_canvas *canvas, const level *stage, const puff *game, const fh_view *view,
               double alpha) {
    fh_box shown = {0, stage->height - SCREEN_H, stage->width, SCREEN_H};
    if (!canvas->whole_level) {
        shown.x = fmax(fmin(view->player.x - SCREEN_W * 0.42, stage->width - SCREEN_W), 0);
        shown.y = fmin(shown.y, view->player.y);
        shown.w = SCREEN_W;
    }
    fh_draw_camera(canvas, shown, ZENITH);
    draw_sky(canvas, shown, game->ticks);
    draw_sea(canvas, shown, stage->height, game->ticks);
    fh_box around = {shown.x - 20, shown.y - 20, shown.w + 40, shown.h + 40};
    for (size_t i = 0; i < stage->piece_count; i++) {
        const piece *part = &stage->pieces[i];
        fh_box box = piece_moves(part) ? moving_box(stage, part, game->phase, alpha) : part->box;
        if (canvas->whole_level || piece_moves(part) || fh_boxes_overlap(box, around))
            draw_piece(canvas, part, box, shown, game);
    }
    for (size_t i = 0; i < stage->coin_count; i++) {
        fh_box box = stage->coins[i].box;
        if (!(game->coins >> i & 1) && (canvas->whole_level || fh_boxes_overlap(box, around)))
            draw_coin(canvas, box);
    }
    if (stage->flag.x < shown.x + shown.w + 20) draw_flag(canvas, stage->flag, game->ticks);
    draw_roof(canvas, shown, view->bounds.y);
    draw_hero(canvas, game, view);
    if (canvas->whole_level) return;
    draw_panel(canvas, shown, stage->title, view);
    if (view->status != FH_PLAYING) draw_ending(canvas, shown, stage, view);
}
