// Maps a board of one square, in the unusual way that the variable ACT names.
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>
#include <thread>
#include <unistd.h>

static bool is(const char *act) { return std::string(std::getenv("ACT")) == act; }
static void answer() { std::cout << ".\n"; }

// Each run must find these as new.
static int runs;
static struct Early {
    int rows = 0;
    Early() {
        if (is("reopen")) std::freopen("/dev/stdin", "r", stdin);
        std::cin >> rows;
    }
    ~Early() { if (is("destructor")) answer(); }
} early;

// These take the names of functions in the C library.
int recvmsg[9], wait4[9], getrusage[9];

int main() {
    if (early.rows != 1 || ++runs != 1) return 1;
    if (is("throws")) throw 1;
    if (is("atexit")) std::atexit(answer);
    if (is("thread")) std::thread(answer).join();
    if (is("unflushed") || is("reopen") || is("quick-exit")) std::puts(".");
    if (is("quick-exit")) _exit(0);
}
