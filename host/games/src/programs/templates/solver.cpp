// A start for a solver of my-game: it reads the first line of its input, and answers 0.
// What it prints goes to its log.

#include <algorithm>
#include <iostream>
#include <string>
#include <string_view>

#include "boardbench.h"

BOARDBENCH_PLUGIN("my-solver", "my-game");

namespace {

// Each board is played in a new process, so it gets a new one.
struct Solver {
  std::string answer;  // What is added here is sent before the next line is read.
  bool is_done = false;

  // Called for each line of the input, until `is_done` or the input's end.
  void hear(std::string_view line) {
    std::cerr << "The input starts with: " << line << '\n';
    answer += "0\n";
    is_done = true;
  }
};

}  // namespace

// `cells` is the input so far: the whole board, or in an interactive game one more line after each
// BOARDBENCH_LISTEN.
BoardbenchMove boardbench_move_v1(const BoardbenchBoard *board) {
  static Solver solver;
  static size_t taken = 0, sent = 0;
  static bool has_listened = false;

  const std::string_view input(board->cells, board->width);
  while (sent == solver.answer.size() && !solver.is_done && taken < input.size()) {
    const size_t end = std::min(input.find('\n', taken), input.size());
    solver.hear(input.substr(taken, end - taken));
    taken = end + 1;
    has_listened = false;
  }
  if (sent < solver.answer.size()) {
    const size_t length = solver.answer.copy(board->message, board->message_capacity - 1, sent);
    board->message[length] = '\0';
    sent += length;
    return {BOARDBENCH_SAY, 0, {}};
  }
  if (solver.is_done || has_listened) return {BOARDBENCH_FINISH, 0, {}};
  has_listened = true;
  return {BOARDBENCH_LISTEN, 0, {}};
}
