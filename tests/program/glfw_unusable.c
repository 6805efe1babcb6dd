/* A GLFW to link statically, none of which may run. */
#include <stdio.h>
#include <stdlib.h>

#define UNUSABLE(name)                                                                             \
    __attribute__((visibility("hidden"))) void name(void);                                         \
    void name(void) {                                                                              \
        fputs(#name " was not replaced\n", stderr);                                                \
        abort();                                                                                   \
    }

UNUSABLE(glfwInit)
UNUSABLE(glfwCreateWindow)
UNUSABLE(glfwGetKey)
UNUSABLE(glfwPollEvents)
UNUSABLE(glfwSwapBuffers)
