#include <stdio.h>

static char crossed[1000001];

int main(void) {
    int n, count = 0;
    scanf("%d", &n);
    for (int k = 2; k < n; k++) {
        if (crossed[k]) continue;
        count++;
        for (int multiple = 2 * k; multiple < n; multiple += k) crossed[multiple] = 1;
    }
    printf("%d\n", count);
}
