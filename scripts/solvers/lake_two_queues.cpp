// Swan Lake: one queue melts the ice, and one carries a swan.
#include <iostream>
#include <queue>
using namespace std;
const int SIDE = 1500, DOWN[] = {-1, 1, 0, 0}, ACROSS[] = {0, 0, -1, 1};
char lake[SIDE][SIDE + 1];
bool seen[SIDE][SIDE];
int rows, cols;
queue<pair<int, int>> water, swim, waiting;
bool inside(int r, int c) { return r >= 0 && c >= 0 && r < rows && c < cols; }
void melt() {
    for (int left = water.size(); left > 0; --left) {
        auto [r, c] = water.front();
        water.pop();
        for (int d = 0; d < 4; ++d) {
            int y = r + DOWN[d], x = c + ACROSS[d];
            if (inside(y, x) && lake[y][x] == 'X') lake[y][x] = '.', water.push({y, x});
        }
    }
}
bool meet() {
    for (; !swim.empty(); swim.pop()) {
        auto [r, c] = swim.front();
        for (int d = 0; d < 4; ++d) {
            int y = r + DOWN[d], x = c + ACROSS[d];
            if (!inside(y, x) || seen[y][x]) continue;
            if (lake[y][x] == 'L') return true;
            seen[y][x] = true;
            (lake[y][x] == 'X' ? waiting : swim).push({y, x});
        }
    }
    swim.swap(waiting);
    return false;
}
int main() {
    ios::sync_with_stdio(false);
    cin >> rows >> cols;
    for (int r = 0; r < rows; ++r)
        for (int c = 0; c < cols; ++c) {
            cin >> lake[r][c];
            if (lake[r][c] != 'X') water.push({r, c});
            if (lake[r][c] == 'L' && swim.empty()) swim.push({r, c}), seen[r][c] = true;
        }
    int day = 0;
    while (!meet()) melt(), ++day;
    cout << day << '\n';
}
