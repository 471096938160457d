#include <cstdio>
#include <cstdlib>

int main() {
    int cases, a, b;
    if (std::scanf("%d", &cases) != 1) return 1;
    while (cases-- && std::scanf("%d %d", &a, &b) == 2) {
        int fewest = std::abs(a - b) / 2, step = (a + b) % 2 ? 1 : 2;
        std::printf("%d\n", (a + b - 2 * fewest) / step + 1);
        for (int breaks = fewest; breaks <= a + b - fewest; breaks += step) std::printf("%d ", breaks);
        std::putchar('\n');
    }
}
