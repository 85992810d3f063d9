// Split n weights into two piles, and print the least difference between the piles.
// This is wrong: it puts each weight, heaviest first, on the lighter pile.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main() {
    int n;
    scanf("%d", &n);
    std::vector<long long> weights(n);
    for (long long &weight : weights) scanf("%lld", &weight);
    std::sort(weights.rbegin(), weights.rend());
    long long difference = 0;
    for (long long weight : weights) difference = std::llabs(difference - weight);
    printf("%lld\n", difference);
}
