// A protein solver: it picks an edge and matches its cells one at a time.
// Fewer moves score better, and one move can mend several cells.

#include <algorithm>
#include <array>
#include <cstdlib>

#include "boardbench.h"

BOARDBENCH_PLUGIN("my-solver", "protein");

namespace {

struct Cell {
  int x, y;
};

// R bonds with B, and G with O. No move takes a cell out of its class.
bool class_of(char acid) { return acid == 'G' || acid == 'O'; }
bool bonds(char a, char b) { return a != b && class_of(a) == class_of(b); }

// Swaps the ends of a line of cells, or inverts it if it is one cell.
BoardbenchMove flip(Cell a, Cell b) {
  const int width = std::abs(a.x - b.x), height = std::abs(a.y - b.y);
  const int operation = width > 0    ? BOARDBENCH_PROTEIN_FLIP_H
                        : height > 0 ? BOARDBENCH_PROTEIN_FLIP_V
                                     : BOARDBENCH_PROTEIN_INVERT;
  return {BOARDBENCH_PLAY, operation, {std::min(a.x, b.x), std::min(a.y, b.y), width, height}};
}

// The protein as seen from one edge: `along` runs along the edge and `depth` inwards, so depth
// -1 is the line outside that the edge must match.
struct Edge {
  const BoardbenchBoard &board;
  Cell first, inwards;
  int length, thickness;

  Cell cell(int along, int depth) const {
    return inwards.x != 0 ? Cell{first.x + depth * inwards.x, first.y + along}
                          : Cell{first.x + along, first.y + depth * inwards.y};
  }

  char acid(int along, int depth) const {
    const auto [x, y] = cell(along, depth);
    return board.cells[y * static_cast<int>(board.width) + x];
  }

  // Whether there is a line outside, and the protein holds enough of each class to match it.
  bool can_match() const {
    const auto [x, y] = cell(0, -1);
    if (std::min(x, y) < 0 || std::max(x, y) >= static_cast<int>(board.width)) return false;
    std::array<int, 2> spare{};
    for (int along = 0; along < length; along++) {
      spare[class_of(acid(along, -1))]--;
      for (int depth = 0; depth < thickness; depth++) spare[class_of(acid(along, depth))]++;
    }
    return spare[0] >= 0 && spare[1] >= 0;
  }

  // A step towards matching the first wrong cell, which keeps the cells before it.
  BoardbenchMove mend() const {
    int gap = 0;
    while (bonds(acid(gap, 0), acid(gap, -1))) gap++;

    BoardbenchMove best{BOARDBENCH_GIVE_UP, 0, {}};
    int nearest = length + thickness;
    for (int depth = 0; depth < thickness; depth++) {
      for (int along = depth == 0 ? gap : 0; along < length; along++) {
        const int distance = std::abs(along - gap) + depth;
        if (distance < nearest && class_of(acid(along, depth)) == class_of(acid(gap, -1))) {
          // The nearest cell of the right class travels along the edge first, then out to it.
          nearest = distance;
          best = flip(cell(along, depth), cell(gap, along == gap ? 0 : depth));
        }
      }
    }
    return best;
  }
};

}  // namespace

BoardbenchMove boardbench_move_v1(const BoardbenchBoard *board) {
  const auto number = [board](int index) { return static_cast<int>(board->numbers[index]); };
  // A width or height of 0 means one cell.
  const int left = number(0), top = number(1), width = number(2), height = number(3);
  const std::array edges{
      Edge{*board, {left, top}, {1, 0}, height + 1, width + 1},
      Edge{*board, {left, top}, {0, 1}, width + 1, height + 1},
      Edge{*board, {left + width, top}, {-1, 0}, height + 1, width + 1},
      Edge{*board, {left, top + height}, {0, -1}, width + 1, height + 1},
  };
  for (const Edge &edge : edges) {
    if (edge.can_match()) return edge.mend();
  }
  return {BOARDBENCH_GIVE_UP, 0, {}};
}
