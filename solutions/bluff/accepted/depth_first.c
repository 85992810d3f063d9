/* Blind Man's Bluff by depth-first search: try each unknown neighbour, then step back. */
#include <stdio.h>
#include <string.h>

static const char HEADINGS[] = "NESW";
static const int DOWN[] = {-1, 0, 1, 0}, ACROSS[] = {0, 1, 0, -1};
static int rows, columns, heading;
static char board[100][100];

static int step(int direction) {
    int moved;
    for (; heading != direction; heading = (heading + 1) % 4) puts("R");
    puts("F");
    fflush(stdout);
    return scanf("%d", &moved) == 1 && moved;
}

static void explore(int row, int column) {
    board[row][column] = '.';
    for (int direction = 0; direction < 4; direction++) {
        int r = row + DOWN[direction], c = column + ACROSS[direction];
        if (r < 0 || r >= rows || c < 0 || c >= columns || board[r][c]) continue;
        if (step(direction)) {
            explore(r, c);
            step((direction + 2) % 4);
        } else {
            board[r][c] = 'X';
        }
    }
}

int main(void) {
    int row, column;
    char letter;
    if (scanf("%d %d %d %d %c", &rows, &columns, &row, &column, &letter) != 5) return 1;
    heading = (int)(strchr(HEADINGS, letter) - HEADINGS);
    explore(row - 1, column - 1);
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < columns; c++) putchar(board[r][c] == '.' ? '.' : 'X');
        putchar('\n');
    }
    return 0;
}
