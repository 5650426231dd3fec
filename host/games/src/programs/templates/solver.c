/* A start for a solver of my-game: it reads the first line of its input, and answers 0.
 *
 * `cells` is the input so far: the whole board, or in an interactive game one more line after
 * each BOARDBENCH_LISTEN. Each board is played in a new process, so static variables hold its
 * state. What the solver prints goes to its log. */

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "boardbench.h"

BOARDBENCH_PLUGIN("my-solver", "my-game");

/* The next line, up to its '\n' and valid during this call. It is "" at the input's end, and NULL
 * if the solver has to listen first. */
static const char *next_line(const BoardbenchBoard *board) {
  static size_t taken;
  static bool has_listened;
  has_listened = taken == board->width && !has_listened;
  if (has_listened) return NULL;
  const char *line = board->cells + taken, *end = memchr(line, '\n', board->width - taken);
  taken = end ? (size_t)(end + 1 - board->cells) : board->width;
  return line;
}

BoardbenchMove boardbench_move_v1(const BoardbenchBoard *board) {
  static bool has_answered;
  if (has_answered) return (BoardbenchMove){.action = BOARDBENCH_FINISH};

  const char *line = next_line(board);
  if (!line) return (BoardbenchMove){.action = BOARDBENCH_LISTEN};
  fprintf(stderr, "The input starts with: %.*s\n", (int)strcspn(line, "\n"), line);

  /* A long answer takes several calls, each with less than `message_capacity` bytes. */
  snprintf(board->message, board->message_capacity, "%d\n", 0);
  has_answered = true;
  return (BoardbenchMove){.action = BOARDBENCH_SAY};
}
