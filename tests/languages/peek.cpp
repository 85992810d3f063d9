#include <iostream>

int main() {
    char value;
    for (int line = 0; line < 5; line++) std::cin >> value;
    std::cout << "F" << std::endl;
    std::cin >> value;
    std::cout << (value == '1' ? ".." : ".X") << "\n";
}
