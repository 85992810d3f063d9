// Wrong: in leftward lanes the cars start in the right place but drive to the right.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

struct Lane {
    int offset, interval, speed, sign;

    // Cells count from where the cars enter, and are negative off the grid.
    bool has_car(int cell, int time) const {
        return (cell - offset - sign * speed * time) % interval == 0;
    }

    bool hits(int cell, int time) const {
        if (speed == 0) return has_car(cell, time);
        for (int behind = 1; behind <= speed; behind++)
            if (has_car(cell - sign * behind, time)) return true;
        return false;
    }
};

int main() {
    int count, width, column;
    string moves;
    cin >> count >> width;
    vector<Lane> lanes(count);
    for (Lane &lane : lanes) cin >> lane.offset >> lane.interval >> lane.speed;
    for (int index = 0; index < count; index++) lanes[index].sign = index % 2 == 0 ? 1 : -1;
    cin >> column >> moves;

    int row = count;
    bool alive = true;
    for (int time = 0; time < (int)moves.size(); time++) {
        row += (moves[time] == 'D') - (moves[time] == 'U');
        column += (moves[time] == 'R') - (moves[time] == 'L');
        int cell = row % 2 == 0 ? column : width - 1 - column;
        if (0 <= row && row < count && lanes[row].hits(cell, time)) alive = false;
    }
    cout << (alive && row < 0 ? "safe" : "squish") << '\n';
}
