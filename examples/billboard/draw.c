#include <foothold/canvas.h>

#include "billboard.h"

static const fh_color night = 0x101426FF, paper = 0x27408BFF, rim = 0xF2C14EFF, suit = 0x15151CFF,
                      skin = 0xC68B59FF, white = 0xFFFFFFFF;

/* As shares of the figure's width, toward the way that it faces. */
static const struct pose {
    double front_foot, back_foot, heel_lift, nod;
} poses[] = {
    [IMAGE_STAND] = {0.12, -0.12, 0, 0},     [IMAGE_NOD] = {0.12, -0.12, 0, 0.06},
    [IMAGE_STRIDE] = {0.36, -0.36, 0, 0.02}, [IMAGE_PASS] = {0.04, -0.04, 0.08, 0},
    [IMAGE_TOE] = {0.24, -0.2, 0.2, 0.08},   [IMAGE_HEEL] = {-0.04, 0.16, 0.2, 0.08},
    [IMAGE_TURN] = {0, 0, 0.12, 0},
};

static void draw_leg(fh_canvas *canvas, fh_box box, double foot_x, double lift) {
    double middle = box.x + box.w / 2, hip = box.y + 0.55 * box.h, sole = box.y + box.h - lift;
    fh_draw_triangle(canvas, middle - 16, hip, middle + 16, hip, foot_x, sole, suit);
    fh_draw_ellipse(canvas, (fh_box){foot_x - 12, sole - 12, 24, 12}, white);
}

static void draw_figure(fh_canvas *canvas, fh_box box, struct pose pose, bool facing_left) {
    double middle = box.x + box.w / 2, forward = facing_left ? -box.w : box.w;
    double head = middle + pose.nod * forward, top = box.y + pose.nod * box.w;
    draw_leg(canvas, box, middle + pose.back_foot * forward, pose.heel_lift * box.w);
    draw_leg(canvas, box, middle + pose.front_foot * forward, 0);
    fh_draw_rect(canvas, (fh_box){middle - 22, box.y + 58, 44, 0.55 * box.h - 54}, suit);
    fh_draw_ellipse(canvas, (fh_box){middle + 0.3 * forward - 9, box.y + 100, 18, 18}, white);
    fh_draw_ellipse(canvas, (fh_box){head - 19, top + 16, 38, 44}, skin);
    fh_draw_rect(canvas, (fh_box){head - 18, top, 36, 22}, suit);
    fh_draw_rect(canvas, (fh_box){head - 28 + 0.06 * forward, top + 20, 56, 6}, suit);
}

void draw(void *state, fh_canvas *canvas) {
    billboard *game = state;
    fh_box board = {0, 0, BOARD_W, BOARD_H};
    /* The other half of the incident. Drawing must change nothing. */
    if (LOOP == LOOP_DOUBLE_DISPATCH) fh_body_clamp(&game->figure, board, MARGIN);

    fh_draw_camera(canvas, (fh_box){-40, -40, BOARD_W + 80, BOARD_H + 80}, night);
    fh_draw_rect(canvas, board, rim);
    fh_draw_rect(canvas, (fh_box){MARGIN, MARGIN, BOARD_W - 2 * MARGIN, BOARD_H - 2 * MARGIN},
                 paper);
    fh_draw_text(canvas, 3 * MARGIN, 3 * MARGIN, 32, "Moonwalk into both sides", white);
    fh_box box = LOOP == LOOP_RUNTIME ? fh_tween_at(&game->shown, fh_loop_alpha(&game->loop))
                                      : game->figure.box;
    draw_figure(canvas, box, poses[fh_anim_image(&game->anim, &moves)], game->facing_left);
}
