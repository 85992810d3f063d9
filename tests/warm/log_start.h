/* Included in a C or C++ program, this logs whether each run started warm or cold. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((constructor)) static void log_start(void) {
    char path[32], parent[32] = "";
    snprintf(path, sizeof path, "/proc/%d/comm", getppid());
    int name = open(path, O_RDONLY), file = open(getenv("LOG"), O_WRONLY | O_APPEND | O_CREAT, 0600);
    if (read(name, parent, sizeof parent - 1) > 0)
        dprintf(file, strcmp(parent, "callbluff\n") ? "warm %d\n" : "cold %d\n", getppid());
    close(name), close(file);
}
