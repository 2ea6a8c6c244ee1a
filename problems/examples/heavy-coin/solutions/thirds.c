// Weighs one third of the suspects against another.
#include <stdio.h>

int main(void) {
    long first = 1, count;
    char reply[8];
    if (scanf("%ld", &count) != 1) return 1;
    while (count > 1) {
        long third = (count + 2) / 3;
        printf("? %ld %ld %ld\n", first, first + third, third);
        fflush(stdout);
        if (scanf("%7s", reply) != 1) return 1;
        first += reply[0] == 'l' ? 0 : reply[0] == 'r' ? third : 2 * third;
        count = reply[0] == 'e' ? count - 2 * third : third;
    }
    printf("! %ld\n", first);
}
