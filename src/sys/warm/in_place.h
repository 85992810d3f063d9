/* Serves a small program without the page faults of a fork, which are most of its cost.
 *
 * Each run is a process that shares the server's memory, as after `vfork`. Afterwards the server
 * puts that memory back from a copy. The peak memory of a run includes that of all earlier ones,
 * so this is not for programs that are being judged. */
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifndef MADV_WIPEONFORK
#define MADV_WIPEONFORK 18
#define MADV_KEEPONFORK 19
#endif

/* musl lacks these. */
#pragma weak getcontext
#pragma weak makecontext
#pragma weak setcontext
#pragma weak swapcontext

/* Past this, a fork is as quick. The stack of a second thread, which could not be put back, is larger. */
enum { MAX_COPY_BYTES = 14 << 20 };
enum { MAX_MAPPINGS = 512, MAPS_BYTES = 128 << 10, STACK_BYTES = 64 << 10, PIECE_BYTES = 4 << 10 };

struct Mapping {
    char *start, *end;
    /* Set for private writable memory. */
    char *copy;
    int is_anonymous;
};

/* All that is not put back. It is in a shared mapping, which never merges with its neighbours. */
static struct Snapshot {
    char copies[MAX_COPY_BYTES], server_stack[STACK_BYTES], child_stack[STACK_BYTES];
    char maps[MAPS_BYTES];
    struct Mapping mappings[MAX_MAPPINGS];
    int count, streams[STREAMS];
    long heap_end, request_length;
    ucontext_t program, server;
} *snapshot;

/* The kernel takes this advice only for private anonymous memory that has no gap. */
static int is_anonymous(const struct Mapping *mapping) {
    size_t bytes = mapping->end - mapping->start;
    int is_taken = madvise(mapping->start, bytes, MADV_WIPEONFORK) == 0;
    madvise(mapping->start, bytes, MADV_KEEPONFORK);
    return is_taken;
}

/* Whether all fits. It uses no stdio, which would change the heap that it measures. */
static int list_mappings(struct Snapshot *state) {
    int file = open("/proc/self/maps", O_RDONLY);
    char *line = state->maps, *end = line, *copy = state->copies;
    for (long length; (length = read(file, end, state->maps + MAPS_BYTES - 1 - end)) > 0;) end += length;
    close(file);
    if (end == line || end == state->maps + MAPS_BYTES - 1) return 0;
    for (; *line; line = strchr(line, '\n') + 1) {
        if (state->count == MAX_MAPPINGS) return 0;
        struct Mapping *mapping = &state->mappings[state->count++];
        mapping->start = (char *)strtoul(line, &line, 16);
        mapping->end = (char *)strtoul(line + 1, &line, 16);
        if (line[2] != 'w' || line[4] != 'p') continue;
        if (mapping->end - mapping->start > state->copies + MAX_COPY_BYTES - copy) return 0;
        mapping->copy = copy;
        mapping->is_anonymous = is_anonymous(mapping);
        copy += mapping->end - mapping->start;
    }
    return 1;
}

/* Comparing first leaves untouched pages unallocated. */
static void copy_changes(char *to, const char *from, size_t bytes) {
    for (size_t at = 0; at < bytes; at += PIECE_BYTES)
        if (memcmp(to + at, from + at, PIECE_BYTES)) memcpy(to + at, from + at, PIECE_BYTES);
}

static void put_back(const struct Snapshot *state) {
    syscall(SYS_brk, state->heap_end);
    for (int index = 0; index < state->count; index++) {
        const struct Mapping *mapping = &state->mappings[index];
        size_t bytes = mapping->end - mapping->start;
        /* What the run has mapped lies in the gaps, or in the place of something that it freed. */
        if (index > 0 && mapping[-1].end < mapping->start)
            munmap(mapping[-1].end, mapping->start - mapping[-1].end);
        if (mapping->is_anonymous && !is_anonymous(mapping))
            mmap(mapping->start, bytes, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
        if (mapping->copy) copy_changes(mapping->start, mapping->copy, bytes);
    }
}

static int resume_program(void *unused) {
    (void)unused;
    take_streams(snapshot->streams, 1);
    return setcontext(&snapshot->program);
}

/* Runs on a stack of its own, since the children use the program's. */
static void serve_from_snapshot(void) {
    struct Snapshot *state = snapshot;
    state->heap_end = syscall(SYS_brk, 0);
    for (const struct Mapping *each = state->mappings; each < state->mappings + state->count; each++)
        if (each->copy) copy_changes(each->copy, each->start, each->end - each->start);
    greet();
    for (;;) {
        struct rusage usage;
        state->request_length = receive(state->streams);
        pid_t child = clone(resume_program, state->child_stack + STACK_BYTES,
                            CLONE_VM | CLONE_VFORK | SIGCHLD, NULL);
        take_streams(state->streams, 0);
        int status = reap(child, &usage);
        put_back(state);
        reply(ENDED, status, &usage);
    }
}

/* Whether this process can be served in place. */
static int prepare_snapshot(void) {
    snapshot = mmap(NULL, sizeof *snapshot, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return snapshot != MAP_FAILED && makecontext && list_mappings(snapshot);
}

/* Returns as `serve` does. */
static long serve_in_place(void) {
    getcontext(&snapshot->server);
    snapshot->server.uc_stack = (stack_t){.ss_sp = snapshot->server_stack, .ss_size = STACK_BYTES};
    makecontext(&snapshot->server, serve_from_snapshot, 0);
    swapcontext(&snapshot->program, &snapshot->server);
    return snapshot->request_length;
}
