// Froggie: at each hop, look back along her lane for a car that reaches her during the step.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

struct Lane {
    int offset, interval, speed;

    // Cells count from where the cars enter, and are negative off the grid.
    bool has_car(int cell, int time) const {
        return (cell - offset - speed * time) % interval == 0;
    }

    bool hits(int cell, int time) const {
        if (speed == 0) return has_car(cell, time);
        for (int behind = 1; behind <= speed; behind++)
            if (has_car(cell - behind, time)) return true;
        return false;
    }
};

int main() {
    int count, width, column;
    string moves;
    cin >> count >> width;
    vector<Lane> lanes(count);
    for (Lane &lane : lanes) cin >> lane.offset >> lane.interval >> lane.speed;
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
