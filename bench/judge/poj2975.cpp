#include <cstdio>

int heaps[1000];

int main() {
    int n;
    while (std::scanf("%d", &n) == 1 && n) {
        int total = 0, moves = 0;
        for (int i = 0; i < n && std::scanf("%d", &heaps[i]) == 1; i++) total ^= heaps[i];
        for (int i = 0; i < n; i++) moves += (heaps[i] ^ total) < heaps[i];
        std::printf("%d\n", moves);
    }
}
