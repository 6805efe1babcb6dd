/* A C game with one of each kind of variable, for plain.lua. */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

void end_frame(void);
int other_tick(void);
extern int shared_count;

enum state { IDLE, RUNNING = 5, FALLEN = -2 };

typedef struct {
    float x, y, width, height;
} rectangle;

struct hero {
    rectangle body;
    enum state state;
    bool grounded;
    unsigned lives : 3;
    int lean : 7;
    union {
        uint32_t colour;
        struct {
            uint8_t red, green;
        };
    };
    char name[8];
    const char *title;
    struct hero *friend;
} hero = {{1, 2, 3, 4}, RUNNING, true, 5, -9, {0x0201}, "Ann", "the Brave", 0};

struct hero twins[2], *chosen = &twins[0], *astray = (struct hero *)16;
struct secret *secret; /* other.c defines it */
short grid[2][3] = {{1, 2, 3}, {4, 5, -6}}, *cursor = grid[1];
char rows[2][4] = {"#.#", "..."};
uint64_t big = UINT64_MAX;
long double precise = 1.5;
_Thread_local int per_thread = 11;
const int limit = 7;
static volatile int speed = 1, only_here = 12;
static int folded = 3;

double mix(int whole, float narrow, const char *words, double wide, struct hero *who);
rectangle body_of(struct hero *who);
void wait_deeper(int depth);

double mix(int whole, float narrow, const char *words, double wide, struct hero *who) {
    return (double)whole + narrow + (double)strlen(words) + wide + who->body.x;
}

rectangle body_of(struct hero *who) {
    return who->body;
}

__attribute__((noinline)) void wait_deeper(int depth) {
    static volatile int calls;
    volatile int mark = depth * 10;
    calls++;
    if (depth)
        wait_deeper(depth - 1);
    else
        end_frame();
    mark++;
}

static inline void play_frame(int frame) {
    volatile int doubled = frame * 2;
    wait_deeper(frame % 3);
    doubled++;
}

volatile int seen_score, seen_place;

int main(int count, char **arguments) {
    _Alignas(64) volatile int aligned = 77;
    struct {
        int x, y;
    } place = {count, count + 1};
    int unused = other_tick(), score = count * 100;
    (void)arguments, (void)unused, (void)aligned;
    for (int frame = 0;; frame++) {
        play_frame(frame);
        score += other_tick() * speed + folded - 3;
        place.x += only_here;
        place.y += shared_count;
        seen_score = score;
        seen_place = place.x ^ place.y;
    }
}
