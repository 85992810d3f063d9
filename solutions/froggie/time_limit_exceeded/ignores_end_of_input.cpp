// Wrong: reads until a blank line, and goes on trying at the end of the input.
#include <cstdio>

int main() {
    int previous = 0, current = 0;
    while (previous != '\n' || current != '\n') {
        previous = current;
        current = std::getchar();
    }
}
