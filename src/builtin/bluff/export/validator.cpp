// The input validator of Return to Blind Man's Bluff: exits with 42 if stdin is a board in the
// canonical form, every square of which can be stood on or bumped into.
#include <cstdlib>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

namespace {

constexpr int VALID = 42, INVALID = 43, LONGEST_SIDE = 100;

void require(bool holds, const std::string &expected) {
    if (holds) return;
    std::cerr << "expected " << expected << '\n';
    std::exit(INVALID);
}

std::string line(const std::string &name) {
    std::string text;
    for (int byte; (byte = std::cin.get()) != '\n'; text += char(byte)) {
        require(std::cin && text.size() < LONGEST_SIDE, name + " and a newline");
    }
    return text;
}

int number(const std::string &name, int most) {
    const std::string text = line(name);
    int value = 1;
    while (value <= most && text != std::to_string(value)) value++;
    require(value <= most, name + ", from 1 to " + std::to_string(most));
    return value;
}

}  // namespace

int main() {
    const int rows = number("the number of rows", LONGEST_SIDE);
    const int columns = number("the number of columns", LONGEST_SIDE);
    const int row = number("the starting row", rows) - 1;
    const int column = number("the starting column", columns) - 1;
    const std::string heading = line("the heading");
    require(heading == "N" || heading == "E" || heading == "S" || heading == "W", "N, E, S or W");

    std::vector<std::string> board;
    for (int r = 0; r < rows; r++) {
        const std::string name = "row " + std::to_string(r + 1);
        board.push_back(line(name));
        require(int(board[r].size()) == columns, name + " of length " + std::to_string(columns));
        require(board[r].find_first_not_of(".X") == std::string::npos, "only . and X in " + name);
    }
    require(std::cin.get() == std::char_traits<char>::eof(), "the end of the file");
    require(board[row][column] == '.', "a free square to start on");

    int probed = 0;
    for (std::vector<std::pair<int, int>> pending = {{row, column}}; !pending.empty();) {
        const int r = pending.back().first, c = pending.back().second;
        pending.pop_back();
        if (r < 0 || r >= rows || c < 0 || c >= columns || board[r][c] == '*') continue;
        if (board[r][c] == '.') {
            pending.insert(pending.end(), {{r - 1, c}, {r + 1, c}, {r, c - 1}, {r, c + 1}});
        }
        board[r][c] = '*';
        probed++;
    }
    require(probed == rows * columns, "a board of which every square can be reached or bumped into");
    return VALID;
}
