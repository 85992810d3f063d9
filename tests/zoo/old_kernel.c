/* Preloaded into callbluff, this makes the kernel look older or stricter than it is.
 *
 * HIDE_PROC hides what a child waits for and how long it has queued. LANDLOCK is the version of
 * Landlock to report. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

int open64(const char *path, int flags, int mode) {
    int (*real)(const char *, int, ...) = dlsym(RTLD_NEXT, "open64");
    int is_hidden = strstr(path, "/task/") && (strstr(path, "/syscall") || strstr(path, "/schedstat"));
    if (is_hidden && getenv("HIDE_PROC")) return errno = ENOENT, -1;
    return real(path, flags, mode);
}

long syscall(long number, long a, long b, long c, long d, long e, long f) {
    long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    int asks_version = number == SYS_landlock_create_ruleset && (int)c == 1;
    if (asks_version && getenv("LANDLOCK")) return atol(getenv("LANDLOCK"));
    return real(number, a, b, c, d, e, f);
}
