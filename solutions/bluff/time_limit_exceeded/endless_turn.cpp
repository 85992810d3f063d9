// Wrong: counts its turns to the east in twos, so from north or south it never gets there.
#include <iostream>
#include <string>

int main() {
    int rows, columns, row, column;
    char letter;
    std::cin >> rows >> columns >> row >> column >> letter;
    volatile int heading = std::string("NESW").find(letter);
    while (heading != 1) heading = (heading + 2) % 4;
}
