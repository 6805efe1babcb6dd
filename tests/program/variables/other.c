/* A second unit of plain.c's game, or its library. */
struct secret {
    int code;
};

int other_tick(void);
extern struct secret *secret;
int shared_count;
static volatile int speed = 2;

int other_tick(void) {
    static struct secret kept = {42};
    secret = &kept;
    shared_count++;
    return speed;
}
