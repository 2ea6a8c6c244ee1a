// Too slow: a bitmask search whose only bound is that each remaining queen adds her full coverage.
#include <algorithm>
#include <bitset>
#include <cstdlib>
#include <iostream>
#include <vector>

using Cells = std::bitset<256>;

static int n, k, fullest, most;
static std::vector<Cells> reach;
static std::vector<int> placed, best;

static void search(int first, const Cells &covered) {
    int count = covered.count(), left = k - placed.size();
    if (std::min(n * n, count + left * fullest) <= most) return;
    if (left == 0) {
        most = count;
        best = placed;
        return;
    }
    for (int cell = first; cell < n * n; cell++) {
        placed.push_back(cell);
        search(cell + 1, covered | reach[cell]);
        placed.pop_back();
    }
}

int main() {
    std::cin >> n >> k;
    reach.resize(n * n);
    for (int queen = 0; queen < n * n; queen++) {
        for (int cell = 0; cell < n * n; cell++) {
            int down = std::abs(cell / n - queen / n), across = std::abs(cell % n - queen % n);
            reach[queen][cell] = down == 0 || across == 0 || down == across;
        }
        fullest = std::max<int>(fullest, reach[queen].count());
    }
    search(0, Cells());
    std::cout << most << '\n';
    for (int cell : best) std::cout << cell / n + 1 << ' ' << cell % n + 1 << '\n';
}
