/* Plays one move, then gives up with all that it was shown. */

#include <stdio.h>

#include "boardbench.h"

BOARDBENCH_PLUGIN("frozen", "protein");

BoardbenchMove boardbench_move_v1(const BoardbenchBoard *board) {
  if (board->moves_made == 0) {
    return (BoardbenchMove){BOARDBENCH_PLAY, BOARDBENCH_PROTEIN_INVERT, {1, 1, 1, 1}};
  }
  const int64_t *n = board->numbers;
  snprintf(board->message, board->message_capacity, "%ux%u %.16s [%d, %d, %d, %d] %s %d",
           board->width, board->height, board->cells, (int)n[0], (int)n[1], (int)n[2], (int)n[3],
           board->params[board->param_count - 1].value, (int)(board->time_left_ns / 60000000000));
  return (BoardbenchMove){.action = BOARDBENCH_GIVE_UP};
}
