// Wrong: turns on the spot for ever.
#include <cstdio>

int main() {
    while (std::puts("L") != EOF) {
    }
}
