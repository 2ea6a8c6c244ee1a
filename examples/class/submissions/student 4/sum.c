#include <stdio.h>

int main(void) {
    int count;
    long long sum = 0, value;
    scanf("%d", &count);
    while (count--) {
        scanf("%lld", &value);
        sum += value
    }
    printf("%lld\n", sum);
}
