// One breadth-first search for each placement.
#include <algorithm>
#include <iostream>
#include <vector>

enum Cell { FREE, GREEN, RED, CLOSED };

int main() {
    int rows, cols, green, red;
    std::cin >> rows >> cols >> green >> red;
    const int stride = cols + 2, steps[] = {-1, 1, -stride, stride};
    std::vector<int> bare((rows + 2) * stride, CLOSED), sites;
    for (int row = 1; row <= rows; ++row)
        for (int col = 1; col <= cols; ++col) {
            int soil;
            std::cin >> soil;
            if (soil != 0) bare[row * stride + col] = FREE;
            if (soil == 2) sites.push_back(row * stride + col);
        }
    std::vector<int> fluids(sites.size() - green - red, FREE);
    fluids.insert(fluids.end(), green, GREEN);
    fluids.insert(fluids.end(), red, RED);

    int best = 0;
    do {
        std::vector<int> cells = bare, second(bare.size(), 0), ahead;
        for (size_t site = 0; site < sites.size(); ++site)
            if ((cells[sites[site]] = fluids[site]) != FREE) ahead.push_back(sites[site]);
        int flowers = 0;
        for (size_t next = 0; next < ahead.size(); ++next) {
            const int from = ahead[next];
            if (cells[from] == CLOSED) continue;
            for (int step : steps) {
                const int to = from + step;
                if (cells[to] == FREE) {
                    cells[to] = cells[from];
                    second[to] = second[from] + 1;
                    ahead.push_back(to);
                } else if (cells[to] == GREEN + RED - cells[from] && second[to] == second[from] + 1) {
                    cells[to] = CLOSED;
                    ++flowers;
                }
            }
        }
        best = std::max(best, flowers);
    } while (std::next_permutation(fluids.begin(), fluids.end()));
    std::cout << best << '\n';
}
