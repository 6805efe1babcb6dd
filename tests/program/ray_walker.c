/* Walks to the right, and asserts on the way that raylib tells it the truth. Its argument is its
 * frame rate, or "read" to read the screen. */
#undef NDEBUG
#include <assert.h>
#include <math.h>
#include <raylib.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_RATE = 8000, START_X = 5000, STEPS = 40 };

int x = START_X, steps;

static short silence[SAMPLE_RATE / 4];

static void check_keys(void) {
    static bool was_down;
    bool is_down = IsKeyDown(KEY_RIGHT);
    assert(IsKeyPressed(KEY_RIGHT) == (is_down && !was_down));
    assert(IsKeyReleased(KEY_RIGHT) == (was_down && !is_down));
    if (is_down && !was_down) assert(GetKeyPressed() == KEY_RIGHT);
    was_down = is_down;
}

static void check_images(void) {
    Image image = GenImageChecked(4, 2, 1, 1, RED, BLUE);
    Texture texture = LoadTextureFromImage(image);
    assert(texture.id && texture.width == 4 && texture.height == 2);
    assert(memcmp(LoadImageFromTexture(texture).data, image.data, 4 * 2 * sizeof(Color)) == 0);
    UnloadRenderTexture(LoadRenderTexture(8, 8));
    assert(MeasureText("wide", 20) > MeasureText("ill", 20));
}

/* The world is drawn small, on a texture, and that is stretched over the window. */
static void draw(RenderTexture small) {
    BeginTextureMode(small);
    ClearBackground(BLACK);
    BeginMode2D((Camera2D){.offset = {40, 0}, .target = {(float)x, 0}, .zoom = 2});
    DrawRectangle(START_X, 30, 48, 8, (Color){0x12, 0x34, 0x56, 0xFF});
    DrawLine(START_X, 38, START_X + 48, 38, BLUE);
    DrawRectangle(x, 22, 4, 8, RED);
    EndMode2D();
    EndTextureMode();
    BeginDrawing();
    BeginMode2D((Camera2D){.zoom = 1});
    DrawTexturePro(small.texture, (Rectangle){0, 0, 160, -80}, (Rectangle){0, 0, 640, 320},
                   (Vector2){0, 0}, 0, WHITE);
    EndMode2D();
    EndDrawing();
}

int main(int count, char **arguments) {
    const char *way = count > 1 ? arguments[1] : "60";
    int rate = (int)strtol(way, NULL, 10);
    InitWindow(640, 320, "walker");
    InitAudioDevice();
    assert(IsAudioDeviceReady() && GetScreenWidth() == 640 && GetMonitorRefreshRate(0) == 60);
    SetTargetFPS(rate);
    check_images();
    if (strcmp(way, "read") == 0) LoadImageFromScreen();
    RenderTexture small = LoadRenderTexture(160, 80);
    Sound sound = LoadSoundFromWave((Wave){SAMPLE_RATE / 4, SAMPLE_RATE, 16, 1, silence});
    double sounded_at = -1;
    bool has_clicked = false, has_typed = false;
    while (!WindowShouldClose() && steps < STEPS) {
        check_keys();
        has_clicked |= IsMouseButtonPressed(MOUSE_BUTTON_LEFT) && GetMouseY() == 20;
        has_typed |= GetCharPressed() == 'q' && has_clicked;
        if (has_typed && sounded_at < 0) {
            PlaySound(sound);
            sounded_at = GetTime();
        }
        if (has_typed) {
            double since = GetTime() - sounded_at;
            assert(fabs(since - 0.25) < 0.08 || IsSoundPlaying(sound) == (since < 0.25));
            assert(fabs(GetFrameTime() - 1.0 / (rate ? rate : 60)) < 1e-6);
            steps += IsKeyDown(KEY_RIGHT);
            x = START_X + steps;
        }
        if (steps < STEPS) draw(small); /* no frame shows the win */
    }
    CloseWindow();
    return 0;
}
