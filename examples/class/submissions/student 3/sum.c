#include <stdio.h>

int main(void) {
    int count;
    int sum = 0, value;
    scanf("%d", &count);
    while (count--) {
        scanf("%d", &value);
        sum += value;
    }
    printf("%d\n", sum);
}
