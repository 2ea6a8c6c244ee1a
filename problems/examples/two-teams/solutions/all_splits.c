// Tries all 2^n splits, which is only quick enough for the first group.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n, strength[60], least = 1 << 30;
    unsigned long long best = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%d", &strength[i]) != 1) return 1;
    for (unsigned long long split = 0; split < 1ULL << n; split++) {
        int difference = 0;
        for (int i = 0; i < n; i++) difference += split >> i & 1 ? strength[i] : -strength[i];
        if (abs(difference) < least) least = abs(difference), best = split;
    }
    printf("%d\n", least);
    for (int i = 0; i < n; i++) putchar(best >> i & 1 ? 'A' : 'B');
}
