/* The fork server for C, C++ and Rust programs.
 *
 * It is linked into the program and does nothing unless CALLBLUFF_SERVE is set. Then it stops
 * before the program's own constructors, and each child goes on from there as a new run. */
#include "loop.h"

/* The constructor of libstdc++'s `std::ios_base::Init`, in a program that has it. */
extern void build_iostreams(char *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));

/* Whether the variable is set. It is removed, so that the program sees a cold environment. */
static int take_variable(char **environment) {
    for (; *environment; environment++) {
        const char *wanted = "CALLBLUFF_SERVE=", *found = *environment;
        while (*wanted && *wanted == *found) wanted++, found++;
        if (*wanted) continue;
        while ((environment[0] = environment[1])) environment++;
        return 1;
    }
    return 0;
}

/* The server was started with as many arguments as each request has. */
static void replace_arguments(int count, char **arguments, long length) {
    long at;
    for (at = length - 2; at >= 0 && count > 1; at--)
        if (request[at] == 0) arguments[--count] = request + at + 1;
}

__attribute__((used)) static void start(int count, char **arguments, char **environment) {
    static char iostreams;
    if (!take_variable(environment)) return;
    /* Building the standard streams is most of a small program's start-up, and does no I/O. */
    if (build_iostreams) build_iostreams(&iostreams);
    replace_arguments(count, arguments, serve());
}

/* Programs may use constructor priorities from 101 up. */
__attribute__((used, section(".init_array.00100"))) static void (*start_first)(int, char **,
                                                                               char **) = start;
