/* The little that raylib needs beyond GLFW: its wait for the next frame, its sound device, its
 * camera, and drawing that costs nothing while nobody looks. */
#include <math.h>
#include <time.h>

#include "agent/whole.h"
#include "target/engine/gl/gl.h"
#include "target/program/glfw/glfw.h"
#include "target/program/opengl.h"

enum { NANO = 1000 * 1000 * 1000, LEAST_WAIT_NS = 1000, RL_TRIANGLES = 4 };

/* In every snapshot. */
static struct raylib {
    int64_t frame_ns, frame_began;
    size_t most_triangles; /* that one camera has shown, in the frame that is looked at */
} * raylib;

/* The frame rate. raylib would spin through the end of each wait, and overshoot it. So it is not
 * told of a target, and the wait is part of the swap, which GetFrameTime counts just the same. */

static void set_target_fps(int fps) {
    raylib->frame_ns = fps < 1 ? 0 : llround((double)NANO / fps);
}

static redirection pacing = REDIRECT(SetTargetFPS, set_target_fps);

static void wait_for_frame(void) {
    int64_t left = raylib->frame_began + raylib->frame_ns - llround(whole_now() * NANO);
    if (left >= LEAST_WAIT_NS) nanosleep(&(struct timespec){left / NANO, left % NANO}, NULL);
    raylib->frame_began = llround(whole_now() * NANO);
}

/* Sound. If it can load no sound library, raylib falls back on a device of its own that plays to
 * nobody, by the clock. So sounds and music last as long as they should. */

static void open_audio(void);
static redirection audio = REDIRECT(InitAudioDevice, open_audio);
static redirection loading = REDIRECT(dlopen, glfw_do_nothing);

static void open_audio(void) {
    redirect_set(&audio, 1, false);
    redirect_set(&loading, 1, true);
    audio.from();
    redirect_set(&loading, 1, false);
    redirect_set(&audio, 1, true);
}

/* Drawing. These only fill a batch of vertices, which would then be in every snapshot. */

#define SKIP(function) REDIRECT(function, NULL)
static redirection drawing[] = {
    SKIP(DrawCircleGradient),
    SKIP(DrawCircleLines),
    SKIP(DrawCircleLinesV),
    SKIP(DrawCircleSector),
    SKIP(DrawCircleV),
    SKIP(DrawEllipse),
    SKIP(DrawLine),
    SKIP(DrawLineEx),
    SKIP(DrawLineV),
    SKIP(DrawPixelV),
    SKIP(DrawPoly),
    SKIP(DrawRectangle),
    SKIP(DrawRectangleGradientEx),
    SKIP(DrawRectangleLines),
    SKIP(DrawRectangleLinesEx),
    SKIP(DrawRectanglePro),
    SKIP(DrawRectangleRec),
    SKIP(DrawRectangleRounded),
    SKIP(DrawRectangleRoundedLines),
    SKIP(DrawRectangleRoundedLinesEx),
    SKIP(DrawRing),
    SKIP(DrawText),
    SKIP(DrawTextEx),
    SKIP(DrawTexture),
    SKIP(DrawTextureEx),
    SKIP(DrawTextureNPatch),
    SKIP(DrawTexturePro),
    SKIP(DrawTextureRec),
    SKIP(DrawTriangle),
};

static void end_camera(void);
static redirection camera = REDIRECT(EndMode2D, end_camera);

static any_function flush, begin_shape, add_vertex, end_shape;

static void draw_landmark(void) {
    static const bool corners[6][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};
    fh_box box = opengl_landmark;
    ((void (*)(int))begin_shape)(RL_TRIANGLES);
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        ((void (*)(float, float))add_vertex)((float)(box.x + corners[i][0] * box.w),
                                             (float)(box.y + corners[i][1] * box.h));
    end_shape();
    gl_set_marking(true);
    flush();
    gl_set_marking(false);
}

/* Of several cameras, as for a backdrop or a small map, the world's is taken to show the most. */
static void end_camera(void) {
    size_t before = gl_triangles_drawn();
    flush();
    size_t shown = gl_triangles_drawn() - before;
    if (shown > raylib->most_triangles) {
        raylib->most_triangles = shown;
        draw_landmark();
    }
    redirect_set(&camera, 1, false);
    camera.from();
    redirect_set(&camera, 1, true);
}

/* What is drawn before the level begins is kept, since it may be a map on a render texture. */
void raylib_begin_frame(void) {
    if (!raylib) return;
    redirect_set(drawing, COUNT_OF(drawing), program_is_playing && !program_wants_shapes);
    redirect_set(&camera, 1, program_wants_shapes);
    raylib->most_triangles = 0;
    wait_for_frame();
}

void raylib_open(void) {
    raylib = whole_allocate(sizeof *raylib);
    redirect_find(&pacing, 1, NULL);
    redirect_set(&pacing, 1, true);
    if (program_in_window) return;
    redirect_find(&loading, 1, NULL);
    redirect_find(&audio, 1, NULL);
    redirect_set(&audio, 1, true);
    redirect_find(drawing, COUNT_OF(drawing), NULL);
    flush = redirect_find_one("rlDrawRenderBatchActive", NULL);
    begin_shape = redirect_find_one("rlBegin", NULL);
    add_vertex = redirect_find_one("rlVertex2f", NULL);
    end_shape = redirect_find_one("rlEnd", NULL);
    if (flush && begin_shape && add_vertex && end_shape) redirect_find(&camera, 1, NULL);
}
