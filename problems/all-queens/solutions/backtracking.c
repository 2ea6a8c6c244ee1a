// Places the queens row by row, and compares each with all those above it.
#include <stdio.h>
#include <stdlib.h>

static int n, found, column[8];

static int is_safe(int row) {
    for (int above = 0; above < row; above++) {
        int across = abs(column[row] - column[above]);
        if (across == 0 || across == row - above) return 0;
    }
    return 1;
}

static void place(int row) {
    if (row == n) {
        found++;
        for (int i = 0; i < n; i++) printf("%d%c", column[i], i + 1 < n ? ' ' : '\n');
        return;
    }
    for (column[row] = 1; column[row] <= n; column[row]++)
        if (is_safe(row)) place(row + 1);
}

int main(void) {
    if (scanf("%d", &n) != 1) return 1;
    place(0);
    if (!found) puts("none");
}
