// Wrong: sets up a table of distances between all pairs of squares, which takes 100 MB.
#include <cstring>
#include <iostream>

unsigned char distances[10000][10000];

int main() {
    std::memset(distances, 255, sizeof distances);
    int rows, columns;
    std::cin >> rows >> columns;
    return distances[rows][columns] != 255;
}
