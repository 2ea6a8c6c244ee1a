#include <stdio.h>

int main(void) {
    double celsius;
    printf("Temperature in C:");
    scanf("%lf", &celsius);
    printf("%.1fF\n", celsius * 1.8 + 32);
}
