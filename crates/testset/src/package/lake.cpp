// One search finds the day on which each cell melts. Another lets a swan swim to the cells of each day in turn.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int rows, cols;
    std::cin >> rows >> cols;
    const int stride = cols + 2, steps[] = {-1, 1, -stride, stride}, SHORE = -2, FROZEN = -1;
    std::vector<int> melts((rows + 2) * stride, SHORE), water, swans;
    for (int row = 1; row <= rows; ++row) {
        std::string cells;
        std::cin >> cells;
        for (int col = 1; col <= cols; ++col) {
            const int cell = row * stride + col;
            melts[cell] = cells[col - 1] == 'X' ? FROZEN : 0;
            if (cells[col - 1] != 'X') water.push_back(cell);
            if (cells[col - 1] == 'L') swans.push_back(cell);
        }
    }
    for (size_t next = 0; next < water.size(); ++next)
        for (int step : steps)
            if (const int cell = water[next] + step; melts[cell] == FROZEN) {
                melts[cell] = melts[water[next]] + 1;
                water.push_back(cell);
            }

    std::vector<std::vector<int>> reached_on(rows + cols);
    reached_on[0].push_back(swans[0]);
    for (int day = 0;; ++day)
        while (!reached_on[day].empty()) {
            const int from = reached_on[day].back();
            reached_on[day].pop_back();
            if (from == swans[1]) {
                std::cout << day << '\n';
                return 0;
            }
            for (int step : steps)
                if (const int cell = from + step; melts[cell] != SHORE) {
                    reached_on[std::max(day, melts[cell])].push_back(cell);
                    melts[cell] = SHORE;
                }
        }
}
