/* The OpenGL functions that we lack. A loader finds every function at the start, so one of these is
 * refused only when it is called. Each gets an entry of its own here, which pushes its address and
 * so tells which it is. */
#include <string.h>

#include "agent/stop.h"
#include "target/engine/gl/context.h"

#define MOST_LACKED 512
#define STRING(words) #words
#define REPEAT(count) ".rept " STRING(count) "\n"
enum { ENTRY_BYTES = 5 };
static const char *lacked[MOST_LACKED];
extern __attribute__((visibility("hidden"))) char gl_lacked_entries[];

__attribute__((used)) static void refuse_lacked(const char *after) {
    stop_refused("the game calls %s, which needs an OpenGL that really draws",
                 lacked[(after - gl_lacked_entries) / ENTRY_BYTES - 1]);
}

__asm__(".pushsection .text\n"
        ".globl gl_lacked_entries\n.hidden gl_lacked_entries\n"
        "gl_lacked_entries:\n" REPEAT(MOST_LACKED) "call 1f\n.endr\n"
                                                   "1: pop %rdi\njmp refuse_lacked\n"
                                                   ".popsection");

void *gl_entry_that_refuses(const char *name) {
    size_t i = 0;
    while (i < MOST_LACKED - 1 && lacked[i] && strcmp(lacked[i], name) != 0) i++;
    if (!lacked[i]) lacked[i] = strdup(name);
    return gl_lacked_entries + i * ENTRY_BYTES;
}
