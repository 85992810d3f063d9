// Wrong: prints debug output in a loop that never ends.
#include <cstdio>

int main() {
    for (unsigned time = 0; std::printf("time %u\n", time) > 0; time++) {
    }
}
