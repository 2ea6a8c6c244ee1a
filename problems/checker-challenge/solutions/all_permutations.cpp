// Too slow: it tests all n! permutations, which is 6 billion of them at n = 13.
#include <algorithm>
#include <iostream>
#include <numeric>
#include <vector>

int main() {
    int n, total = 0;
    std::cin >> n;
    std::vector<int> column(n);
    std::iota(column.begin(), column.end(), 1);
    do {
        unsigned rising = 0, falling = 0;
        int row = 0;
        for (; row < n; row++) {
            unsigned up = 1u << (column[row] + row), down = 1u << (column[row] + n - row);
            if ((rising & up) || (falling & down)) break;
            rising |= up;
            falling |= down;
        }
        if (row == n && ++total <= 3)
            for (int i = 0; i < n; i++) std::cout << column[i] << " \n"[i + 1 == n];
    } while (std::next_permutation(column.begin(), column.end()));
    std::cout << total << '\n';
}
