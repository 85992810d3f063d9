// Wrong: prints a map without the line A before it (and never looks for obstacles).
#include <iostream>
#include <string>

int main() {
    int rows, columns;
    std::cin >> rows >> columns;
    while (rows--) std::cout << std::string(columns, '.') << '\n';
}
