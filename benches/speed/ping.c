/* Either end of a million round trips. */
#include <stdio.h>

int main(void) {
    int value;
    for (int trip = 0; trip < 1000000; trip++) {
#ifdef INTERACTOR
        if (scanf("%d", &value) != 1) return 43;
        printf("%d\n", value & 1), fflush(stdout);
#else
        printf("%d\n", trip), fflush(stdout);
        if (scanf("%d", &value) != 1) return 1;
#endif
    }
#ifdef INTERACTOR
    return 42;
#endif
}
