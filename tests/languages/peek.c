#include <stdio.h>

int main(void) {
    int moved;
    scanf("%*d %*d %*d %*d %*s");
    puts("F");
    fflush(stdout);
    scanf("%d", &moved);
    puts(moved ? ".." : ".X");
}
