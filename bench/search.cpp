// Searches of the games in search.py, as a contestant writes them: recursion, and a std::map of what is known.
// `search GAME ITEM...` prints the Grundy value, or 1 for a win and 0 for a loss in a misere game.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

using std::map;
using std::set;
using std::string;
using List = std::vector<int>;

static int mex(const set<int>& values) {
    int value = 0;
    while (values.count(value)) value++;
    return value;
}

static List without(List piles, int place) {
    piles.erase(piles.begin() + place);
    return piles;
}

// Takes from one pile, which vanishes with its last stone.
static List less(List piles, int place, int amount) {
    piles[place] -= amount;
    return piles[place] ? piles : without(std::move(piles), place);
}

template <class Visit>
static bool any_neighbours_move(const List& piles, Visit visit) {
    for (int i = 0, n = piles.size(); i < n; i++) {
        if (visit(less(piles, i, 1)) || (piles[i] > 1 && visit(less(piles, i, 2)))) return true;
        if (i > 0 && piles[i - 1] == piles[i] && visit(without(piles, i))) return true;
    }
    return false;
}

static int neighbours(const List& piles) {
    static map<List, int> memo;
    if (auto it = memo.find(piles); it != memo.end()) return it->second;
    set<int> values;
    any_neighbours_move(piles, [&](const List& next) { return values.insert(neighbours(next)), false; });
    return memo[piles] = mex(values);
}

static int misere_neighbours(const List& piles) {
    static map<List, int> memo;
    if (auto it = memo.find(piles); it != memo.end()) return it->second;
    bool wins = piles.empty() || any_neighbours_move(piles, [](const List& next) { return !misere_neighbours(next); });
    return memo[piles] = wins;
}

static int not_again(int last, const List& piles) {
    static map<std::pair<int, List>, int> memo;
    if (auto it = memo.find({last, piles}); it != memo.end()) return it->second;
    set<int> values;
    for (int i = 0, n = piles.size(); i < n; i++)
        for (int k = 1; i != last && k <= std::min(piles[i], 3); k++) {
            List next = piles;
            next[i] -= k;
            values.insert(not_again(i, next));
        }
    return memo[{last, piles}] = mex(values);
}

// The list is kept sorted.
static int differences(const List& piles) {
    static map<List, int> memo;
    if (auto it = memo.find(piles); it != memo.end()) return it->second;
    set<int> values;
    for (int i = 0, n = piles.size(); i < n; i++)
        for (int j = 0; j < i; j++)
            if (piles[j] < piles[i]) {
                List next = piles;
                next[i] -= piles[j];
                std::sort(next.begin(), next.end());
                values.insert(differences(next));
            }
    return memo[piles] = mex(values);
}

static int letters(const string& text) {
    static map<string, int> memo;
    if (auto it = memo.find(text); it != memo.end()) return it->second;
    set<int> values;
    for (int i = 1, n = text.size(); i + 1 < n; i++) {
        if (text[i - 1] != text[i + 1]) values.insert(letters(text.substr(0, i) + text.substr(i + 1)));
        if (text[i - 1] == text[i + 1] && text[i] == 'a')
            values.insert(letters(text.substr(0, i)) ^ letters(text.substr(i + 1)));
    }
    return memo[text] = mex(values);
}

int main(int argc, char** argv) {
    string game = argc > 2 ? argv[1] : "";
    List items;
    for (int at = 2; at < argc; at++) items.push_back(std::atoi(argv[at]));
    int value;
    if (game == "neighbours") value = neighbours(items);
    else if (game == "misere-neighbours") value = misere_neighbours(items);
    else if (game == "not-again") value = not_again(items.size(), items);
    else if (game == "differences") value = (std::sort(items.begin(), items.end()), differences(items));
    else if (game == "letters") value = letters(argv[2]);
    else return std::fputs("usage: search GAME ITEM...\n", stderr), 2;
    std::printf("%d\n", value);
}
