#include <algorithm>
#include <cstdio>

int amounts[100], grundy[10001];

static int next() {
    int number;
    return std::scanf("%d", &number) == 1 ? number : 0;
}

int main() {
    while (int k = next()) {
        for (int i = 0; i < k; i++) amounts[i] = next();
        std::sort(amounts, amounts + k);
        for (int n = 0; n <= 10000; n++) {
            bool seen[101] = {};
            for (int i = 0; i < k && amounts[i] <= n; i++) seen[grundy[n - amounts[i]]] = true;
            grundy[n] = std::find(seen, seen + 101, false) - seen;
        }
        for (int positions = next(); positions; positions--) {
            int total = 0;
            for (int heaps = next(); heaps; heaps--) total ^= grundy[next()];
            std::putchar(total ? 'W' : 'L');
        }
        std::putchar('\n');
    }
}
