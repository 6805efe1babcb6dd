/* What foothold-godot.so adds to the host.
 *
 * A script cannot call C without an extension, but it can ask for an environment variable. So the
 * glue tells by asking for one named "foothold:VERB:NUMBERS:WORDS", with the numbers' bytes in hex.
 *
 * A tick is a frame under --fixed-fps. For a display's frames, Godot must keep time by the clock
 * instead. Only its command line can choose, so the variable that holds the choice is found by its
 * value, and set before each frame. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "target/engine/host.h"
#include "target/godot/errors.h"
#include "target/godot/glue.h"

enum { BY_THE_CLOCK = -1 };

static bool is_hosted;
static int *fixed_fps, tick_hz;

static int find_fixed_fps(struct dl_phdr_info *program, size_t size, void *unused) {
    (void)size, (void)unused;
    static const int marked = GODOT_MARKED_FPS;
    for (int i = 0; i < program->dlpi_phnum && !fixed_fps; i++) {
        const ElfW(Phdr) *part = &program->dlpi_phdr[i];
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers. */
        void *start = (void *)(program->dlpi_addr + part->p_vaddr);
        if (part->p_type == PT_LOAD && part->p_flags & PF_W)
            fixed_fps = memmem(start, part->p_memsz, &marked, sizeof marked);
    }
    return 1;
}

static void set_tick_rate(double hz) {
    if (!fixed_fps) dl_iterate_phdr(find_fixed_fps, NULL);
    if (!fixed_fps)
        stop_refused("this Godot did not take --fixed-fps from Foothold; leave that flag out of "
                     "`arguments` and of any wrapper script");
    *fixed_fps = tick_hz = (int)hz;
}

static unsigned hex_digit(char digit) {
    return (unsigned)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
}

static const char *tell(const char *message) {
    enum { VERB_BYTES = 16, BATCH = 32 * SHAPE_NUMBERS, DIGITS = 2 * sizeof(double) };
    errors_raise();
    char verb[VERB_BYTES] = {0};
    const char *hex = strchr(message, ':'), *words = hex ? strchr(++hex, ':') : NULL;
    if (!words || hex - message > VERB_BYTES) return "";
    memcpy(verb, message, (size_t)(hex - message - 1));

    /* Only shapes come in more than one batch. */
    const char *reply = "";
    for (size_t left = (size_t)(words - hex) / DIGITS, count = BATCH; count == BATCH;
         left -= count) {
        static double numbers[BATCH];
        count = left < BATCH ? left : BATCH;
        for (size_t i = 0; i < count * sizeof(double); i++, hex += 2)
            ((unsigned char *)numbers)[i] =
                (unsigned char)(hex_digit(hex[0]) << 4 | hex_digit(hex[1]));
        if (strcmp(verb, "rate") == 0) {
            set_tick_rate(numbers[0]);
        } else {
            reply = foothold_tell(verb, numbers, count, words + 1);
        }
    }
    if (strcmp(verb, "view") == 0 || strcmp(verb, "key") == 0 || strcmp(verb, "listed") == 0) {
        if (strncmp(reply, "tick", strlen("tick")) == 0) *fixed_fps = tick_hz;
        if (strncmp(reply, "frame", strlen("frame")) == 0) *fixed_fps = BY_THE_CLOCK;
    }
    return reply;
}

__attribute__((visibility("default"))) char *getenv(const char *name) {
    static const char prefix[] = "foothold:";
    if (is_hosted && strncmp(name, prefix, strlen(prefix)) == 0)
        return (char *)tell(name + strlen(prefix));
    size_t length = strlen(name);
    for (char **each = environ; each && *each; each++)
        if (strncmp(*each, name, length) == 0 && (*each)[length] == '=') return *each + length + 1;
    return NULL;
}

/* OS.execute runs a program through this, and so does Godot itself, to ask where the desktop is. */
__attribute__((visibility("default"))) FILE *popen(const char *command, const char *modes) {
    static const char asks_for_folder[] = "\"xdg-user-dir\" ";
    if (!is_hosted) {
        FILE *(*real)(const char *, const char *);
        *(void **)&real = dlsym(RTLD_NEXT, "popen");
        return real(command, modes);
    }
    if (strncmp(command, asks_for_folder, strlen(asks_for_folder)) != 0)
        stop_refused("the game runs another program (%.200s), which could change your files; have "
                     "it skip that when DisplayServer.get_name() is \"headless\"",
                     command);
    char *home = getenv("HOME");
    return home ? fmemopen(home, strlen(home), "r") : NULL;
}

/* A warning that the project has made an error could stop the glue from loading. A log file would
 * be in every snapshot, and grow with each line that the game prints. */
static void override_settings(const char *folder, bool in_window) {
    char *path = path_join(folder, "override.cfg");
    FILE *file = fopen(path, "a");
    if (!file) stop_refused("%s: %s", path, strerror(errno));
    fputs("\n[debug]\n"
          "gdscript/warnings/enable=false\n"
          "file_logging/enable_file_logging=false\n"
          "file_logging/enable_file_logging.pc=false\n",
          file);
    /* That would pass a pad's events on before glue/window.gd could stop them. */
    if (in_window) fputs("[input_devices]\nbuffering/agile_event_flushing=false\n", file);
    fclose(file);
    free(path);
}

/* A wrapper may run Godot for its version first. */
__attribute__((constructor)) static void take_over(int count, char **arguments) {
    const char *folder = NULL;
    for (int i = 1; i + 1 < count && !folder; i++)
        if (arguments[i] && strcmp(arguments[i], "--path") == 0) folder = arguments[i + 1];
    if (!folder || !host_program_holds("physics/common/physics_ticks_per_second")) return;
    const engine_request *request = host_take_over(errors_read);
    if (!request) return;
    is_hosted = true;
    errors_open(request);
    override_settings(folder, request->plain.window);
}
