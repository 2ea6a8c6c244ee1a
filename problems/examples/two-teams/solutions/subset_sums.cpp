// Finds the totals that the first i players can make, then walks back from the best one.
#include <bitset>
#include <iostream>
#include <string>
#include <vector>

int main() {
    int n, total = 0;
    std::cin >> n;
    std::vector<int> strength(n);
    std::vector<std::bitset<6001>> possible{1};
    for (int &player : strength) {
        std::cin >> player;
        total += player;
        possible.push_back(possible.back() | possible.back() << player);
    }
    int weaker = total / 2;
    while (!possible[n][weaker]) weaker--;
    std::cout << total - 2 * weaker << '\n';
    std::string teams(n, 'B');
    for (int i = n - 1; i >= 0; i--)
        if (!possible[i][weaker]) teams[i] = 'A', weaker -= strength[i];
    std::cout << teams << '\n';
}
