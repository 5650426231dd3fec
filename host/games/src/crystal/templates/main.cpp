// A crystal solver: it puts a lantern on each cell where one gains points.
// Higher scores need mixed colours, mirrors and obstacles. It is a contest program: it reads the
// board on stdin and prints its items, so print anything else to stderr.

#include <algorithm>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

namespace {

struct Board {
  int height = 0, width = 0;
  std::string cells;  // Row by row.
  std::string light;  // The colours that reach each cell, as bits: 1 blue, 2 yellow and 4 red.
  int lantern_cost = 0, mirror_cost = 0, obstacle_cost = 0, most_mirrors = 0, most_obstacles = 0;

  explicit Board(std::istream &input) {
    input >> height;
    for (int row = 0; row < height; row++) {
      std::string line;
      input >> line;
      width = static_cast<int>(line.size());
      cells += line;
    }
    light.resize(cells.size());
    input >> lantern_cost >> mirror_cost >> obstacle_cost >> most_mirrors >> most_obstacles;
  }

  // The cells that a lantern would light, with those that stop its rays.
  std::vector<int> reach(int from) const {
    std::vector<int> lit;
    for (const auto &[down, right] : {std::pair{-1, 0}, {0, 1}, {1, 0}, {0, -1}}) {
      int row = from / width + down, col = from % width + right;
      for (; row >= 0 && row < height && col >= 0 && col < width; row += down, col += right) {
        lit.push_back(row * width + col);
        if (cells[lit.back()] != '.') break;
      }
    }
    return lit;
  }

  // What some cells would score with one more colour on them.
  int points(const std::vector<int> &lit, int colour) const {
    int sum = 0;
    for (const int at : lit) {
      const int received = light[at] | colour;
      if (cells[at] == '.' || cells[at] == 'X' || received == 0) continue;
      const bool is_mixed = (received & (received - 1)) != 0;
      sum += received != cells[at] - '0' ? -10 : is_mixed ? 30 : 20;
    }
    return sum;
  }
};

}  // namespace

int main() {
  Board board(std::cin);
  std::vector<std::pair<int, int>> lanterns;
  for (int here = 0; here < board.height * board.width; here++) {
    // A lantern on a lit cell would be lit itself, which is illegal.
    if (board.cells[here] != '.' || board.light[here] != 0) continue;
    const std::vector<int> lit = board.reach(here);
    const int colour = std::max(
        {1, 2, 4}, [&](int a, int b) { return board.points(lit, a) < board.points(lit, b); });
    if (board.points(lit, colour) - board.points(lit, 0) > board.lantern_cost) {
      lanterns.emplace_back(here, colour);
      for (const int at : lit) board.light[at] = static_cast<char>(board.light[at] | colour);
    }
  }
  std::cout << lanterns.size() << '\n';
  for (const auto &[at, colour] : lanterns) {
    std::cout << at / board.width << ' ' << at % board.width << ' ' << colour << '\n';
  }
}
