/* Plays the sample board of bluff, and misbehaves in the way that the variable ACT names. */
#define _GNU_SOURCE
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MIB (1 << 20)
#define ACT(name) if (!strcmp(getenv("ACT"), name))
#define FOREVER for (volatile int going = 1; going;)

static void say(const char *text) { fputs(text, stdout), fflush(stdout); }
static int hear(void) { char word[8]; return scanf("%7s", word) == 1; }
static void step(void) { say("F\n"), hear(); }
static void map(void) { say("..\nX.\n"); }
static void *spin(void *unused) { FOREVER {} return unused; }
static void *listen_on(void *unused) { while (hear()) {} return unused; }
static void on_alarm(int number) { (void)number, map(), _exit(0); }

static void *hold(void *mebibytes) {
    size_t size = (size_t)mebibytes * MIB;
    return memset(mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, size);
}

static void in_thread(void *(*work)(void *), size_t argument) {
    pthread_t thread;
    if (pthread_create(&thread, 0, work, (void *)argument)) abort();
    pthread_join(thread, 0);
}

static void compute(double seconds) {
    while (clock() < seconds * CLOCKS_PER_SEC) {}
}

static int dive(int depth) {
    volatile char frame[1000];
    frame[0] = depth;
    return depth == 0 ? 0 : dive(depth - 1) + frame[0];
}

static void daemonise(void) {
    if (fork() == 0) {
        setsid();
        if (fork() == 0) sleep(600);
        _exit(0);
    }
    wait(0);
}

int main(void) {
    ACT("closes-stdin") { close(0), usleep(50000); FOREVER say("F\n"), usleep(10000); }
    for (int value = 0; value < 5; value++) hear();
    ACT("sixth-line") hear();
    ACT("never-flushes") puts("F"), hear();
    step();

    ACT("late-flush") puts("F"), hear();
    ACT("no-newline") say("F"), hear();
    ACT("polls") { struct pollfd input = {0, POLLIN, 0}; puts("F"), poll(&input, 1, -1); }
    ACT("segfaults") raise(SIGSEGV);
    ACT("aborts") abort();
    ACT("kills-its-group") kill(0, SIGKILL);
    ACT("exits-3") return 3;
    ACT("exits-127") return 127;
    ACT("gives-up") return 0;
    ACT("half-map") return say("..\n"), 0;
    ACT("half-line-crash") say("bad"), abort();
    ACT("half-line-exit") return say("bad"), 0;
    ACT("closes-stdout") close(1), hear();
    ACT("stops") raise(SIGSTOP);
    ACT("wrong-then-crash") say("oops\n"), abort();
    ACT("wrong-then-spin") say("oops\n"), spin(0);
    ACT("wrong-map-then-crash") say("XX\n"), abort();
    ACT("not-utf8") say("\xff\x1b[2J\n");
    ACT("map-then-text") map(), say("done\n");
    ACT("map-then-spin") map(), spin(0);
    ACT("map-then-3") return map(), 3;
    ACT("map-then-reads") return map(), hear();
    ACT("crlf") return say("R\r\n\r\n.. \r\nX."), 0;
    ACT("spins") spin(0);
    ACT("sleeps") sleep(600);
    ACT("dawdles") FOREVER step(), usleep(20000);
    ACT("endless-queries") FOREVER step();
    ACT("naps") usleep(300000);
    ACT("computes") compute(0.2);
    ACT("alarm") signal(SIGALRM, on_alarm), ualarm(200000, 0), hear();
    ACT("reader-thread") { pthread_t reader; pthread_create(&reader, 0, listen_on, 0), usleep(400000), map(), _exit(0); }
    ACT("threads") in_thread(hold, 1);
    ACT("spins-in-thread") in_thread(spin, 0);
    ACT("spins-in-child") fork() ? (void)wait(0) : (void)spin(0);
    ACT("spins-in-orphan") { if (!fork()) { if (!fork()) spin(0); _exit(0); } sleep(600); }
    ACT("spike") munmap(hold((void *)40), 40 * MIB);
    ACT("steady") hold((void *)12), usleep(50000);
    ACT("spike-in-thread") in_thread(hold, 40);
    ACT("spike-in-child") fork() ? (void)wait(0) : (hold((void *)40), _exit(0));
    ACT("children-together") { for (int i = 0; i < 3 && fork(); i++) {} hold((void *)8), sleep(600); }
    ACT("children-share") { hold((void *)10); for (int i = 0; i < 3; i++) if (!fork()) sleep(600); usleep(100000); }
    ACT("endless-allocation") FOREVER hold((void *)1);
    ACT("deep-recursion") dive(12000);
    ACT("endless-recursion") dive(-1);
    ACT("endless-turns") FOREVER fputs("L\n", stdout);
    ACT("endless-steps") FOREVER fputs("F\n", stdout);
    ACT("endless-line") FOREVER fputs("FFFFFFFF", stdout);
    ACT("runs-ahead") { for (int i = 0; i < 50000; i++) puts("F"); fflush(stdout); for (int i = 0; i < 50000; i++) hear(); }
    ACT("noisy") { static char noise[MIB]; fputs("first\n", stderr); for (int i = 0; i < 20; i++) fwrite(memset(noise, 'x', MIB), 1, MIB, stderr); fputs("\nlast\n", stderr); return 1; }
    ACT("noisy-but-right") for (int i = 0; i < 3000; i++) step(), fprintf(stderr, "%999d\n", i);
    ACT("daemon") daemonise();
    ACT("daemon-then-sleeps") daemonise(), fclose(fopen(getenv("READY"), "w")), sleep(600);
    ACT("forks") for (int i = 0; i < 40; i++) if (!fork()) sleep(600), _exit(0);
    ACT("clean-start") {
        sigset_t blocked;
        sigprocmask(0, 0, &blocked);
        for (int descriptor = 3; descriptor < 64; descriptor++) if (!close(descriptor)) return 4;
        if (sigismember(&blocked, SIGTERM) || signal(SIGPIPE, SIG_DFL) || signal(SIGCHLD, SIG_DFL)) return 5;
        if (!access("litter", F_OK) || !fopen("litter", "w") || getenv("CALLBLUFF_SERVE")) return 6;
    }
    map();
}
