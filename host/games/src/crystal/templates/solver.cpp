// A crystal solver: it puts a lantern on each cell where one gains points.
// Higher scores need mixed colours, mirrors and obstacles.

#include <algorithm>
#include <utility>
#include <vector>

#include "boardbench.h"

BOARDBENCH_PLUGIN("my-solver", "crystal");

namespace {

// Colours are bits: 1 blue, 2 yellow and 4 red.
int points(char cell, int received) {
  if (cell == '.' || cell == 'X' || received == 0) return 0;
  if (received != cell - '0') return -10;
  return received == 1 || received == 2 || received == 4 ? 20 : 30;
}

// The cells that a lantern would light, with those that stop its rays.
std::vector<int> reach(const BoardbenchBoard &board, int row, int col) {
  const int height = static_cast<int>(board.height), width = static_cast<int>(board.width);
  std::vector<int> cells;
  for (const auto &[down, right] : {std::pair{-1, 0}, {0, 1}, {1, 0}, {0, -1}}) {
    int r = row + down, c = col + right;
    for (; r >= 0 && r < height && c >= 0 && c < width; r += down, c += right) {
      cells.push_back(r * width + c);
      if (board.cells[cells.back()] != '.') break;
    }
  }
  return cells;
}

std::vector<BoardbenchMove> plan(const BoardbenchBoard &board) {
  const int height = static_cast<int>(board.height), width = static_cast<int>(board.width);
  const int area = height * width;
  const int64_t lantern_cost = board.numbers[0];
  std::vector<int> light(area);  // The colours that reach each cell.
  std::vector<BoardbenchMove> moves;
  for (int here = 0; here < area; here++) {
    // A lantern on a lit cell would be lit itself, which is illegal.
    if (board.cells[here] != '.' || light[here] != 0) continue;

    const int row = here / width, col = here % width;
    const std::vector<int> cells = reach(board, row, col);
    const auto gain = [&](int colour) {
      int sum = 0;
      for (const int at : cells) {
        sum += points(board.cells[at], light[at] | colour) - points(board.cells[at], light[at]);
      }
      return sum;
    };
    const int colour = std::max({1, 2, 4}, [&](int a, int b) { return gain(a) < gain(b); });
    if (gain(colour) > lantern_cost) {
      moves.push_back({BOARDBENCH_PLAY, '0' + colour, {row, col}});
      for (const int at : cells) light[at] |= colour;
    }
  }
  moves.push_back({BOARDBENCH_FINISH, 0, {}});
  return moves;
}

}  // namespace

// Each call places one item. Each board is played in a new process, so it gets its own plan.
BoardbenchMove boardbench_move_v1(const BoardbenchBoard *board) {
  static const std::vector<BoardbenchMove> moves = plan(*board);
  return moves[board->moves_made];
}
