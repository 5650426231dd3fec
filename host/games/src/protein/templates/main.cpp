// A protein solver: it picks an edge and matches its cells one at a time.
// Fewer moves score better, and one move can mend several cells. It is a contest program: it reads
// the board on stdin and prints its moves, so print anything else to stderr.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

namespace {

// R bonds with B, and G with O. No move takes a cell out of its class.
bool class_of(char acid) { return acid == 'G' || acid == 'O'; }
char complement(char acid) { return "BROG"[std::string_view("RBGO").find(acid)]; }

struct Cell {
  int x, y;
};

// A program is shown only the start, so it follows the game itself. Edges are numbered left, top,
// right, bottom. From an edge, `along` runs along it and `depth` inwards, so depth -1 is the line
// outside that it must match.
struct Board {
  std::vector<std::string> rows;
  std::array<int, 4> side{};  // The column or row of each edge.

  int thickness(int edge) const { return side[edge % 2 + 2] - side[edge % 2] + 1; }
  int length(int edge) const { return thickness(edge + 1); }
  int size() const { return static_cast<int>(rows.size()); }
  bool is_open(int edge) const { return side[edge] != (edge < 2 ? 0 : size() - 1); }

  Cell cell(int edge, int along, int depth) const {
    const int across = side[edge] + (edge < 2 ? depth : -depth);
    return edge % 2 == 0 ? Cell{across, side[1] + along} : Cell{side[0] + along, across};
  }

  char acid(int edge, int along, int depth) const {
    const auto [x, y] = cell(edge, along, depth);
    return rows[y][x];
  }

  // The first cell of an open edge that does not bond, or its length.
  int gap(int edge) const {
    int at = 0;
    while (at < length(edge) && acid(edge, at, 0) == complement(acid(edge, at, -1))) at++;
    return at;
  }

  // Whether the protein holds enough cells of each class.
  bool can_match(int edge) const {
    std::array<int, 2> spare{};
    for (int along = 0; along < length(edge); along++) {
      spare[class_of(acid(edge, along, -1))]--;
      for (int depth = 0; depth < thickness(edge); depth++) {
        spare[class_of(acid(edge, along, depth))]++;
      }
    }
    return spare[0] >= 0 && spare[1] >= 0;
  }

  // All four edges are tested on the same state, until none bonds.
  void bond() {
    for (auto grown = side;; side = grown) {
      for (int edge = 0; edge < 4; edge++) {
        if (is_open(edge) && gap(edge) == length(edge)) grown[edge] += edge < 2 ? -1 : 1;
      }
      if (grown == side) return;
    }
  }

  // Plays the move that swaps the ends of a line, or inverts it if it is one cell.
  void flip(Cell a, Cell b) {
    const int left = std::min(a.x, b.x), width = std::abs(a.x - b.x);
    const int top = std::min(a.y, b.y), height = std::abs(a.y - b.y);
    std::cout << (width > 0 ? "FlipH(" : height > 0 ? "FlipV(" : "Invert(");
    std::cout << left << ", " << top << ", " << width << ", " << height << ")\n";
    if (width + height == 0) rows[top][left] = complement(rows[top][left]);
    std::reverse(rows[top].begin() + left, rows[top].begin() + left + width + 1);
    for (int y = 0; y < height - y; y++) {
      std::swap(rows[top + y][left], rows[top + height - y][left]);
    }
    bond();
  }
};

// A step towards matching the edge's first wrong cell, which keeps the cells before it.
void mend(Board &board, int edge) {
  const int gap = board.gap(edge);
  const bool wanted = class_of(board.acid(edge, gap, -1));
  int from = gap, from_depth = 0, nearest = board.length(edge) + board.thickness(edge);
  for (int depth = 0; depth < board.thickness(edge); depth++) {
    for (int along = depth == 0 ? gap : 0; along < board.length(edge); along++) {
      const int distance = std::abs(along - gap) + depth;
      if (distance < nearest && class_of(board.acid(edge, along, depth)) == wanted) {
        nearest = distance;
        from = along;
        from_depth = depth;
      }
    }
  }
  // The nearest cell of the right class travels along the edge first, and then out to it.
  const int to_depth = from == gap ? 0 : from_depth;
  board.flip(board.cell(edge, from, from_depth), board.cell(edge, gap, to_depth));
}

}  // namespace

int main() {
  int size = 0;
  std::cin >> size;
  Board board{std::vector<std::string>(size), {size / 2 - 1, size / 2 - 1, size / 2, size / 2}};
  for (std::string &row : board.rows) std::cin >> row;
  board.bond();
  while (true) {
    int edge = 0;
    while (edge < 4 && !(board.is_open(edge) && board.can_match(edge))) edge++;
    if (edge == 4) return 0;
    mend(board, edge);
  }
}
