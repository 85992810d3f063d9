// Blind Man's Bluff by depth-first search: try each unknown neighbour, then step back.
#include <iostream>
#include <string>
using namespace std;

const int DOWN[] = {-1, 0, 1, 0}, ACROSS[] = {0, 1, 0, -1};  // north, east, south, west
int rows, columns, heading;
char board[100][100];

bool step(int direction) {
    for (; heading != direction; heading = (heading + 1) % 4) cout << "R\n";
    cout << "F" << endl;
    int moved = 0;
    cin >> moved;
    return moved;
}

void explore(int row, int column) {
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

int main() {
    int row, column;
    char letter;
    cin >> rows >> columns >> row >> column >> letter;
    heading = string("NESW").find(letter);
    explore(row - 1, column - 1);
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < columns; c++) cout << (board[r][c] == '.' ? '.' : 'X');
        cout << '\n';
    }
}
