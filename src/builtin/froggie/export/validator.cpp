// The input validator of Froggie: exits with 42 if stdin is a level in the canonical form whose
// answer is the same under every reasonable reading of the rules.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

namespace {

constexpr int VALID = 42, INVALID = 43, MOST_LANES = 10, LEAST_WIDTH = 3, MOST_WIDTH = 20;

void require(bool holds, const std::string &expected) {
    if (holds) return;
    std::cerr << "expected " << expected << '\n';
    std::exit(INVALID);
}

std::string word(const std::string &name, char end) {
    std::string text;
    for (int byte; (byte = std::cin.get()) != end; text += char(byte)) {
        const bool may_go_on = std::cin && text.size() < MOST_LANES * MOST_WIDTH;
        require(may_go_on, name + (end == ' ' ? " and a space" : " and a newline"));
    }
    return text;
}

int number(const std::string &name, int least, int most, char end) {
    const std::string text = word(name, end);
    int value = least;
    while (value <= most && text != std::to_string(value)) value++;
    require(value <= most, name + ", from " + std::to_string(least) + " to " + std::to_string(most));
    return value;
}

// Cells count from where the cars enter, and are negative before that.
struct Lane {
    int offset, interval, speed;

    bool has_car(int cell, int time) const { return (cell - offset - speed * time) % interval == 0; }

    // Whether a car runs over `cell`, or is parked there, in the step that starts at `time`.
    bool is_deadly(int cell, int time) const {
        for (int behind = std::min(speed, 1); behind <= speed; behind++) {
            if (has_car(cell - behind, time)) return true;
        }
        return false;
    }
};

}  // namespace

int main() {
    const int count = number("the number of lanes", 1, MOST_LANES, ' ');
    const int width = number("the width", LEAST_WIDTH, MOST_WIDTH, '\n');
    std::vector<Lane> lanes(count);
    for (Lane &lane : lanes) {
        lane.offset = number("an offset", 0, width - 1, ' ');
        lane.interval = number("an interval", lane.offset + 1, width, ' ');
        lane.speed = number("a speed", 0, width, '\n');
    }
    int column = number("the starting column", 0, width - 1, ' ');
    const std::string moves = word("the moves", '\n');
    require(std::cin.get() == std::char_traits<char>::eof(), "the end of the file");
    require(!moves.empty() && int(moves.size()) <= count * width, "from 1 to L * W moves");
    require(moves.find_first_not_of("UDLR") == std::string::npos, "only U, D, L and R as moves");

    // The top lane is row 0, and she starts in row `count`.
    int row = count, time = 0;
    bool is_hit = false, met_head_on = false;
    for (const char move : moves) {
        require(row >= 0, "no move after she has left the top lane");
        row += (move == 'D') - (move == 'U');
        column += (move == 'R') - (move == 'L');
        require(column >= 0 && column < width, "no move off a side");
        require(move != 'D' || row < count, "no move down from the bottom lane or below it");
        if (row >= 0 && row < count) {
            const Lane &lane = lanes[row];
            const bool is_rightward = row % 2 == 0;
            const int cell = is_rightward ? column : width - 1 - column;
            is_hit |= lane.is_deadly(cell, time);
            met_head_on |= move == (is_rightward ? 'L' : 'R') && lane.has_car(cell, time);
        }
        time++;
    }
    const bool is_safe = row < 0 && !is_hit;
    require(!(is_safe && met_head_on), "no safe crossing with a hop into the face of a car");
    return VALID;
}
