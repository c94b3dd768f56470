// The garden: next_permutation over the sites, and one queue for both colours.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <queue>
#include <vector>
using namespace std;
const int DOWN[] = {-1, 1, 0, 0}, ACROSS[] = {0, 0, -1, 1}, FLOWER = 3;
int rows, cols, green, red, soil[50][50], colour[50][50], second[50][50];
vector<pair<int, int>> sites;
int flowers(const vector<int>& fluids) {
    int count = 0;
    memset(colour, 0, sizeof colour);
    queue<pair<int, int>> ahead;
    for (size_t i = 0; i < sites.size(); ++i) {
        auto [r, c] = sites[i];
        if (fluids[i]) colour[r][c] = fluids[i], second[r][c] = 0, ahead.push({r, c});
    }
    for (; !ahead.empty(); ahead.pop()) {
        auto [r, c] = ahead.front();
        if (colour[r][c] == FLOWER) continue;
        for (int d = 0; d < 4; ++d) {
            int y = r + DOWN[d], x = c + ACROSS[d];
            if (y < 0 || x < 0 || y >= rows || x >= cols || soil[y][x] == 0) continue;
            if (!colour[y][x]) colour[y][x] = colour[r][c], second[y][x] = second[r][c] + 1, ahead.push({y, x});
            else if (colour[y][x] + colour[r][c] == 3 && second[y][x] == second[r][c] + 1) colour[y][x] = FLOWER, ++count;
        }
    }
    return count;
}
int main() {
    scanf("%d %d %d %d", &rows, &cols, &green, &red);
    for (int r = 0; r < rows; ++r)
        for (int c = 0; c < cols; ++c)
            if (scanf("%d", &soil[r][c]), soil[r][c] == 2) sites.push_back({r, c});
    vector<int> fluids(green, 1);
    fluids.resize(green + red, 2), fluids.resize(sites.size(), 0);
    sort(fluids.begin(), fluids.end());
    int best = 0;
    do best = max(best, flowers(fluids));
    while (next_permutation(fluids.begin(), fluids.end()));
    printf("%d\n", best);
}
