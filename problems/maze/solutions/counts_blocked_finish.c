// Wrong: it counts a route on reaching the finish, before it looks for an obstacle there.
#include <stdio.h>

static int n, m, finish_x, finish_y, closed[7][7];

static int routes(int x, int y) {
    if (x == finish_x && y == finish_y) return 1;
    if (x < 1 || x > n || y < 1 || y > m || closed[x][y]) return 0;
    closed[x][y] = 1;
    int total = routes(x + 1, y) + routes(x - 1, y) + routes(x, y + 1) + routes(x, y - 1);
    closed[x][y] = 0;
    return total;
}

int main(void) {
    int t, x, y;
    if (scanf("%d %d %d %d %d %d %d", &n, &m, &t, &x, &y, &finish_x, &finish_y) != 7) return 1;
    for (int row, column; t-- && scanf("%d %d", &row, &column) == 2;) closed[row][column] = 1;
    printf("%d\n", x == finish_x && y == finish_y ? 0 : routes(x, y));
}
