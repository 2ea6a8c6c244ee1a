// Goes through every permutation, and keeps the arrangements that contain the fixed queen.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <vector>

int main() {
    int n, r, c;
    std::cin >> n >> r >> c;
    std::vector<int> column(n);
    std::iota(column.begin(), column.end(), 1);
    bool found = false;
    do {
        bool keep = column[r - 1] == c;
        for (int i = 0; keep && i < n; i++)
            for (int j = 0; j < i; j++) keep &= std::abs(column[i] - column[j]) != i - j;
        for (int i = 0; keep && i < n; i++) std::cout << column[i] << " \n"[i + 1 == n];
        found |= keep;
    } while (std::next_permutation(column.begin(), column.end()));
    if (!found) std::cout << "none\n";
}
