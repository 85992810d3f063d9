/* The cheapest generator that a peer could be given: a small Froggie level, with hops up only. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    srand(getpid());
    int lanes = 1 + rand() % 10, width = 3 + rand() % 18;
    printf("%d %d\n", lanes, width);
    for (int lane = 0; lane < lanes; lane++) {
        int interval = 1 + rand() % width;
        printf("%d %d %d\n", rand() % interval, interval, rand() % (width + 1));
    }
    printf("%d %.*s\n", rand() % width, lanes + 1, "UUUUUUUUUUU");
}
