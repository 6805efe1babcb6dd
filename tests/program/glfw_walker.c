/* Walks to the right with GLFW alone, and OpenGL that it links from libGL. */
#include <GL/gl.h>
#include <assert.h>
#include <stddef.h>

enum { KEY_RIGHT = 262, STEPS = 40 };

int glfwInit(void);
void *glfwCreateWindow(int width, int height, const char *title, void *monitor, void *share);
int glfwGetKey(void *window, int key);
void glfwPollEvents(void);
void glfwSwapBuffers(void *window);

int x, steps;

int main(void) {
    void *window = glfwInit() ? glfwCreateWindow(320, 200, "walker", NULL, NULL) : NULL;
#ifndef WITHOUT_GL
    GLuint texture = 0;
    glGenTextures(1, &texture);
    assert(window && texture && glGetString(GL_VERSION));
#endif
    for (;;) {
        glfwPollEvents();
        if (steps < STEPS) x = steps += glfwGetKey(window, KEY_RIGHT);
        glfwSwapBuffers(window);
    }
}
