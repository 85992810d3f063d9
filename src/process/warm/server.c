/* The fork server for C and C++ programs; wire.rs describes its messages.
 *
 * It is linked into the program and does nothing unless CALLBLUFF_SERVE is set. Then it stops
 * before the program's own constructors, and each child goes on from there as a new run.
 *
 * A contest program may well have globals named `read`, `fork` or `time`, which would take
 * the place of libc's. So this calls only `syscall` and reserved names, and exports nothing. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __cplusplus
#include <ios>
extern "C" pid_t __fork(void);
#else
extern pid_t __fork(void);
#endif

enum { ENDED = 0, SERVING = 2, REQUEST_BYTES = 16 << 10, STREAMS = 3 };

static char request[REQUEST_BYTES];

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

static void quit(void) { syscall(SYS_exit_group, 0); }

static void reply(long long kind, long long value, const struct rusage *usage) {
    long long fields[4];
    fields[0] = kind;
    fields[1] = value;
    fields[2] = (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000000LL +
                usage->ru_utime.tv_usec + usage->ru_stime.tv_usec;
    fields[3] = usage->ru_maxrss;
    if (syscall(SYS_write, 0, fields, sizeof fields) < 0) quit();
}

/* Returns the request's length, and fills `streams`. */
static long receive(int *streams) {
    static union {
        char bytes[CMSG_SPACE(STREAMS * sizeof(int))];
        size_t alignment;
    } attached;
    static struct msghdr message;
    static struct iovec text = {request, sizeof request};
    long length;
    message.msg_iov = &text;
    message.msg_iovlen = 1;
    message.msg_control = attached.bytes;
    message.msg_controllen = sizeof attached.bytes;
    length = syscall(SYS_recvmsg, 0, &message, 0);
    if (length <= 0 || message.msg_controllen < CMSG_LEN(STREAMS * sizeof(int))) quit();
    __builtin_memcpy(streams, CMSG_DATA(CMSG_FIRSTHDR(&message)), STREAMS * sizeof(int));
    return length;
}

/* The server was started with as many arguments as each request has. */
static void replace_arguments(int count, char **arguments, long length) {
    long at;
    for (at = length - 2; at >= 0 && count > 1; at--)
        if (request[at] == 0) arguments[--count] = request + at + 1;
}

__attribute__((used)) static void serve(int count, char **arguments, char **environment) {
    struct rusage usage;
    if (!take_variable(environment)) return;
#ifdef __cplusplus
    /* Building the standard streams is most of a small program's start-up, and does no I/O. */
    static std::ios_base::Init standard_streams;
#endif
    syscall(SYS_getrusage, RUSAGE_SELF, &usage);
    reply(SERVING, syscall(SYS_getpid), &usage);
    for (;;) {
        int streams[STREAMS], stream, status;
        long length = receive(streams);
        pid_t child = __fork();
        for (stream = 0; stream < STREAMS; stream++) {
            if (child == 0) syscall(SYS_dup3, streams[stream], stream, 0);
            syscall(SYS_close, streams[stream]);
        }
        if (child == 0) {
            replace_arguments(count, arguments, length);
            return;
        }
        if (child < 0 || syscall(SYS_wait4, child, &status, 0, &usage) != child) quit();
        /* Leftover processes are the launcher's to kill, and the case is then run cold. */
        if (syscall(SYS_wait4, -1, NULL, WNOHANG | __WALL, NULL) >= 0) quit();
        reply(ENDED, status, &usage);
    }
}

/* Programs may use constructor priorities from 101 up. */
__attribute__((used, section(".init_array.00100"))) static void (*serve_first)(int, char **,
                                                                               char **) = serve;
