#include <iostream>
#include <vector>

int main() {
    long n, count = 0;
    std::cin >> n;
    std::vector<bool> crossed(n + 1);
    for (long k = 2; k <= n; k++) {
        if (crossed[k]) continue;
        count++;
        for (long multiple = k * k; multiple <= n; multiple += k) crossed[multiple] = true;
    }
    std::cout << count << '\n';
}
