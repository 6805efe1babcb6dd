/* What the agent does in place of its trap, for a game that has a real window. */
#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

#include "agent/inner.h"
#include "base/file.h"

enum { REMEMBERED_CALLERS = 251 };

/* Parts of their file names. */
static const char *const device_libraries[] = {
    "libGL",       "libEGL",   "libgallium", "_dri.so", "libLLVM",   "libdrm",
    "vulkan",      "libVk",    "amdvlk",     "nvidia",  "libX",      "libxcb",
    "wayland",     "libdecor", "libdbus",    "libglib", "libudev",   "libpulse",
    "libpipewire", "libspa",   "asound",     "libjack", "libopenal", "libfontconfig"};

bool window_is_device_code(const void *code) {
    /* Only the main thread asks. A look-up is slow, and there are few places that call. */
    static struct caller {
        const void *code;
        bool is_device;
    } callers[REMEMBERED_CALLERS];
    struct caller *known = &callers[(uintptr_t)code % REMEMBERED_CALLERS];
    if (known->code == code) return known->is_device;
    *known = (struct caller){code, false};
    Dl_info library;
    if (dladdr(code, &library) && library.dli_fname)
        for (size_t i = 0; i < COUNT_OF(device_libraries); i++)
            known->is_device |= strstr(basename(library.dli_fname), device_libraries[i]) != NULL;
    return known->is_device;
}

static ssize_t write_error_output(void *unused, const char *bytes, size_t size) {
    (void)unused;
    file_write_all(STDERR_FILENO, bytes, size);
    agent.options.printed(bytes, size);
    return (ssize_t)size;
}

void window_open(void) {
    if (!agent.options.printed) return;
    FILE *watched = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_error_output});
    if (!watched) memory_exhausted();
    setvbuf(watched, NULL, _IONBF, 0);
    watched->_fileno = STDERR_FILENO; /* for an interpreter that opens its own stream on it */
    stderr = watched;
}
