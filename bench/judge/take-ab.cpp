#include <algorithm>
#include <cstdio>

int main() {
    int cases;
    long long a, b, n;
    if (std::scanf("%d", &cases) != 1) return 1;
    while (cases-- && std::scanf("%lld %lld %lld", &a, &b, &n) == 3) {
        if (a > b) std::swap(a, b);
        long long rest = n % (a + b);
        std::puts(rest < b && rest / a % 2 == 0 ? "Bob" : "Alice");
    }
}
