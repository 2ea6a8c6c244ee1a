// Backtracking with an array each for the columns and the two kinds of diagonal. Like many real
// solutions, it leaves a space at the end of each line and no newline after the last.
#include <stdio.h>

static int n, total, placed[13];
static char column_used[13], rising_used[25], falling_used[25];

static void place(int row) {
    if (row == n) {
        if (++total <= 3) {
            for (int i = 0; i < n; i++) printf("%d ", placed[i] + 1);
            printf("\n");
        }
        return;
    }
    for (int column = 0; column < n; column++) {
        int rising = row + column, falling = row - column + n - 1;
        if (column_used[column] || rising_used[rising] || falling_used[falling]) continue;
        column_used[column] = rising_used[rising] = falling_used[falling] = 1;
        placed[row] = column;
        place(row + 1);
        column_used[column] = rising_used[rising] = falling_used[falling] = 0;
    }
}

int main(void) {
    if (scanf("%d", &n) != 1) return 1;
    place(0);
    printf("%d", total);
}
