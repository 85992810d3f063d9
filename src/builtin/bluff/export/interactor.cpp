// The interactor of Return to Blind Man's Bluff.
//
//     interactor BOARD_FILE ANSWER_FILE FEEDBACK_DIR
//
// Exits with 42 for a right game and 43 for a wrong one, and gives the reason in judgemessage.txt.
#include <limits.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

namespace {

using std::string;
using std::to_string;

// Whether a line A comes before the map.
constexpr bool ANNOUNCES_MAP = false;
// Few judges count what goes into a pipe. This also bounds the memory used here.
constexpr size_t OUTPUT_MIB = 8;
constexpr int ACCEPTED = 42, WRONG_ANSWER = 43, JUDGE_ERROR = 1;

struct Ruling {
    int status;
    string message;
};

string quote(const string &line) {
    const size_t most = 60;
    string shown = line.substr(0, most);
    std::replace_if(shown.begin(), shown.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
    return '"' + shown + (line.size() > most ? "...\"" : "\"");
}

// The pipes to the submission. Replies queue up, so one that reads them late blocks nobody.
class Wire {
  public:
    void send(const string &text) { unsent += text; }

    // The submission gets end-of-file once it has had every reply.
    void hang_up() { is_over = true; }

    // The next line without its newline, which the last may lack. False at the end.
    bool receive(string &line) {
        line.clear();
        while (next < filled || refill()) {
            if (++received > (OUTPUT_MIB << 20)) {
                throw Ruling{WRONG_ANSWER, "printed more than " + to_string(OUTPUT_MIB) + " MiB"};
            }
            const char byte = buffer[next++];
            if (byte == '\n') return true;
            line += byte;
        }
        return !line.empty();
    }

    // Writes replies until none is left, the submission has more to say, or `wait_ms` is up.
    void flush(int wait_ms) {
        while (sent < unsent.size()) {
            pollfd ends[] = {{STDOUT_FILENO, POLLOUT, 0}, {STDIN_FILENO, POLLIN, 0}};
            if (poll(ends, 2, wait_ms) < 0 && errno == EINTR) continue;
            if (!ends[0].revents) return;
            // A pipe that is ready takes this much without blocking.
            const size_t most = std::min<size_t>(unsent.size() - sent, PIPE_BUF);
            const ssize_t count = write(STDOUT_FILENO, unsent.data() + sent, most);
            if (count >= 0) sent += count;
            else if (errno != EINTR && errno != EAGAIN) break;  // It no longer listens.
        }
        unsent.clear();
        sent = 0;
        if (is_over) close(STDOUT_FILENO);
    }

  private:
    bool refill() {
        while (!has_ended) {
            flush(-1);
            const ssize_t count = read(STDIN_FILENO, buffer, sizeof buffer);
            if (count > 0) {
                next = 0;
                filled = count;
                return true;
            }
            if (count == 0) has_ended = true;
            else if (errno != EINTR) throw Ruling{JUDGE_ERROR, "cannot read from the submission"};
        }
        return false;
    }

    char buffer[1 << 16];
    string unsent;
    size_t next = 0, filled = 0, received = 0, sent = 0;
    bool is_over = false, has_ended = false;
};

class Game {
  public:
    explicit Game(const char *path) {
        std::ifstream file(path);
        char letter = 0;
        file >> rows >> columns >> row >> column >> letter;
        heading = HEADINGS.find(letter);
        for (string line; file >> line;) board.push_back(line);
        const auto fits = [&](const string &line) { return int(line.size()) == columns; };
        if (heading == string::npos || int(board.size()) != rows ||
            !std::all_of(board.begin(), board.end(), fits) || !is_free(row, column)) {
            throw Ruling{JUDGE_ERROR, string("cannot read a board from ") + path};
        }
    }

    Ruling play(Wire &wire) {
        for (int value : {rows, columns, row, column}) wire.send(to_string(value) + '\n');
        wire.send({HEADINGS[heading], '\n'});
        for (string line; wire.receive(line);) {
            line.erase(line.find_last_not_of(" \t\r\f") + 1);
            if (line.empty()) continue;
            if (is_mapping) check_row(line);
            else if (line == "L") heading = (heading + 3) % 4;
            else if (line == "R") heading = (heading + 1) % 4;
            else if (line == "F") wire.send(step() ? "1\n" : "0\n");
            else begin_map(line);
            if (is_mapping) wire.hang_up();
        }
        if (mapped == 0) return {WRONG_ANSWER, "ended without printing the map"};
        if (mapped < rows) {
            const string progress = to_string(mapped) + " of the map's " + to_string(rows);
            return {WRONG_ANSWER, "ended after " + progress + " rows"};
        }
        return {ACCEPTED, "the map is right; steps taken: " + to_string(steps)};
    }

  private:
    bool is_free(int r, int c) const {
        return r >= 1 && r <= rows && c >= 1 && c <= columns && board[r - 1][c - 1] == '.';
    }

    bool step() {
        const int down[] = {-1, 0, 1, 0}, across[] = {0, 1, 0, -1};
        steps++;
        if (!is_free(row + down[heading], column + across[heading])) return false;
        row += down[heading];
        column += across[heading];
        return true;
    }

    void begin_map(const string &line) {
        if (ANNOUNCES_MAP ? line != "A" : line[0] != '.' && line[0] != 'X') {
            reject(line, ANNOUNCES_MAP ? "expected F, L, R or A" : "expected F, L, R or the map");
        }
        is_mapping = true;
        if (!ANNOUNCES_MAP) check_row(line);
    }

    void check_row(const string &line) {
        if (mapped == rows) reject(line, "nothing may follow the map");
        const string &truth = board[mapped++];
        if (line == truth) return;
        const string name = "row " + to_string(mapped) + " of the map";
        if (line.find_first_not_of(".X") != string::npos) reject(line, name + " has only . and X");
        if (line.size() != truth.size()) {
            reject(line, name + " must have length " + to_string(columns));
        }
        const size_t at = std::mismatch(line.begin(), line.end(), truth.begin()).first - line.begin();
        reject(line, name + " must have " + truth[at] + " in column " + to_string(at + 1));
    }

    [[noreturn]] static void reject(const string &line, const string &cause) {
        throw Ruling{WRONG_ANSWER, "printed " + quote(line) + ": " + cause};
    }

    const string HEADINGS = "NESW";
    std::vector<string> board;
    // The walker's row and column count from 1.
    int rows = 0, columns = 0, row = 0, column = 0, mapped = 0, steps = 0;
    size_t heading = 0;
    bool is_mapping = false;
};

}  // namespace

int main(int argc, char **argv) {
    if (argc < 4) {
        std::cerr << "usage: interactor BOARD_FILE ANSWER_FILE FEEDBACK_DIR\n";
        return JUDGE_ERROR;
    }
    // A submission that has gone is judged on what it wrote.
    std::signal(SIGPIPE, SIG_IGN);
    static Wire wire;
    Ruling ruling;
    try {
        ruling = Game(argv[1]).play(wire);
    } catch (const Ruling &early) {
        ruling = early;
    }
    if (ruling.status == JUDGE_ERROR) std::cerr << ruling.message << '\n';
    const string path = string(argv[3]) + "/judgemessage.txt";
    if (!(std::ofstream(path) << ruling.message << std::endl)) {
        std::cerr << "cannot write " << path << '\n';
        return JUDGE_ERROR;
    }
    wire.flush(0);
    return ruling.status;
}
