/* Walks to the right with SDL3, and OpenGL that it both links and loads. */
#undef NDEBUG
#include <GL/gl.h>
#include <SDL3/SDL.h>
#include <assert.h>

enum { STEPS = 40 };

int x, steps;

int main(void) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window *window = SDL_CreateWindow("walker", 320, 200, SDL_WINDOW_OPENGL);
    SDL_GLContext context = SDL_GL_CreateContext(window);
    assert(context && glGetString(GL_VERSION));
    GLuint shader = ((GLuint(*)(GLenum))SDL_GL_GetProcAddress("glCreateShader"))(GL_VERTEX_SHADER);
    assert(shader);
    for (;;) {
        SDL_PumpEvents();
        if (steps < STEPS) x = steps += SDL_GetKeyboardState(NULL)[SDL_SCANCODE_RIGHT];
        glClear(GL_COLOR_BUFFER_BIT);
        SDL_GL_SwapWindow(window);
    }
}
