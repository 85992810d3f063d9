/* What all warm servers share; protocol.rs describes its messages.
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
extern "C" pid_t __fork(void);
#else
extern pid_t __fork(void);
#endif

enum { ENDED = 0, SERVING = 2, RESIDENT = 3, REQUEST_BYTES = 16 << 10, STREAMS = 3 };

static char request[REQUEST_BYTES];
/* The socket to the harness, which starts as stdin. */
static int channel;

static void quit(void) { syscall(SYS_exit_group, 0); }

static void reply(long long kind, long long value, const struct rusage *usage) {
    long long fields[4];
    fields[0] = kind;
    fields[1] = value;
    fields[2] = (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000000LL +
                usage->ru_utime.tv_usec + usage->ru_stime.tv_usec;
    fields[3] = usage->ru_maxrss;
    if (syscall(SYS_write, channel, fields, sizeof fields) < 0) quit();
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
    length = syscall(SYS_recvmsg, channel, &message, 0);
    if (length <= 0 || message.msg_controllen < CMSG_LEN(STREAMS * sizeof(int))) quit();
    __builtin_memcpy(streams, CMSG_DATA(CMSG_FIRSTHDR(&message)), STREAMS * sizeof(int));
    return length;
}

/* Closes the received descriptors, after making them the standard streams if `are_ours`. */
static void take_streams(const int *streams, int are_ours) {
    int stream;
    for (stream = 0; stream < STREAMS; stream++) {
        if (are_ours) syscall(SYS_dup3, streams[stream], stream, 0);
        syscall(SYS_close, streams[stream]);
    }
}

static inline void greet(void) {
    struct rusage usage;
    syscall(SYS_getrusage, RUSAGE_SELF, &usage);
    reply(SERVING, syscall(SYS_getpid), &usage);
}

/* Returns the child's wait status. */
static inline int reap(pid_t child, struct rusage *usage) {
    int status = 0;
    if (child < 0 || syscall(SYS_wait4, child, &status, 0, usage) != child) quit();
    /* Leftover processes are the launcher's to kill, and the case is then run cold. */
    if (syscall(SYS_wait4, -1, NULL, WNOHANG | __WALL, NULL) >= 0) quit();
    return status;
}

/* Returns in each child, with its streams in place, the length of its request. */
static inline long serve(void) {
    greet();
    for (;;) {
        struct rusage usage;
        int streams[STREAMS];
        long length = receive(streams);
        pid_t child = __fork();
        take_streams(streams, child == 0);
        if (child == 0) return length;
        reply(ENDED, reap(child, &usage), &usage);
    }
}
