/* The native methods of Server.java: Java cannot receive a descriptor, or put it in place. */
#include "loop.h"

#include <fcntl.h>

/* From the JNI specification, so that the build needs no JDK. */
enum { GET_OBJECT_CLASS = 31, GET_FIELD_ID = 94, SET_INT_FIELD = 109 };
typedef void **Env;

static int null_device;

static void report(int kind, int value) {
    struct rusage usage;
    syscall(SYS_getrusage, RUSAGE_SELF, &usage);
    reply(kind, value, &usage);
}

void Java_callbluff_Server_detachStreams(void) {
    for (int stream = 0; stream < STREAMS; stream++) syscall(SYS_dup3, null_device, stream, 0);
}

void Java_callbluff_Server_greet(void) {
    channel = syscall(SYS_fcntl, 0, F_DUPFD_CLOEXEC, STREAMS);
    null_device = syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDWR | O_CLOEXEC);
    Java_callbluff_Server_detachStreams();
    report(RESIDENT, 0);
}

int Java_callbluff_Server_receive(void) {
    int streams[STREAMS];
    long length = receive(streams);
    take_streams(streams, 1);
    return length;
}

signed char Java_callbluff_Server_requestByte(Env *env, void *class, int index) {
    (void)env, (void)class;
    return request[index];
}

void Java_callbluff_Server_reportExit(Env *env, void *class, int status) {
    (void)env, (void)class;
    report(ENDED, (status & 0xff) << 8);
}

void Java_callbluff_Server_setNumber(Env *env, void *class, void *descriptor, int number) {
    void *(*class_of)(Env *, void *) = (*env)[GET_OBJECT_CLASS];
    void *(*field)(Env *, void *, const char *, const char *) = (*env)[GET_FIELD_ID];
    void (*set)(Env *, void *, void *, int) = (*env)[SET_INT_FIELD];
    (void)class;
    set(env, descriptor, field(env, class_of(env, descriptor), "fd", "I"), number);
}
