/* An ordinary program, which prints what differs from one run to the next. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int main(int count, char **arguments) {
    unsigned entropy = 0;
    if (count != 2 || getrandom(&entropy, sizeof entropy, 0) < 0) return 1;
    /* OpenBLAS does this as it loads, to place its memory near a processor. */
    syscall(SYS_mbind, NULL, 0, 0, NULL, 0, 0);
    time_t before = time(NULL);
    sleep((unsigned)strtoul(arguments[1], NULL, 10));
    void *block = malloc(100);
    printf("entropy %u, block %p, began %ld, slept %ld\n", entropy, block, (long)before,
           (long)(time(NULL) - before));
    free(block);
    return 0;
}
