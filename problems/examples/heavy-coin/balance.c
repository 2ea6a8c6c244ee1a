// The interactor, in the icpc protocol. What it writes to stderr is the message.
#include <stdio.h>
#include <stdlib.h>

static int reject(const char *reason) {
    fputs(reason, stderr);
    return 43;
}

int main(int argc, char **argv) {
    long n, heavy, a, b, k;
    if (argc < 2 || fscanf(fopen(argv[1], "r"), "%ld %ld", &n, &heavy) != 2) return 1;
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%ld\n", n);
    for (long told_apart = 1;; told_apart *= 3) {
        char kind;
        if (scanf(" %c %18ld", &kind, &a) != 2) return reject("expected `? a b k` or `! c`");
        if (kind == '!') return a == heavy ? 42 : reject("that coin is not the heavy one");
        if (kind != '?' || scanf("%18ld %18ld", &b, &k) != 2) return reject("expected `? a b k`");
        if (told_apart >= n) return reject("too many weighings");
        if (k < 1 || a < 1 || b < 1 || a + k > n + 1 || b + k > n + 1 || labs(a - b) < k)
            return reject("those runs of coins overlap, or do not exist");
        puts(a <= heavy && heavy < a + k ? "left" : b <= heavy && heavy < b + k ? "right" : "equal");
    }
}
