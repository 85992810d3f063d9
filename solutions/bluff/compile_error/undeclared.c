/* Wrong: never declares `columns`. */
#include <stdio.h>

int main(void) {
    int rows;
    return scanf("%d %d", &rows, &columns) != 2;
}
