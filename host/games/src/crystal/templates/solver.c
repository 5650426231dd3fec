/* A crystal solver: it puts a lantern on each cell where one gains points.
 * Higher scores need mixed colours, mirrors and obstacles. */

#include "boardbench.h"

BOARDBENCH_PLUGIN("my-solver", "crystal");

enum { MAX_SIDE = 500 };

/* Each board is played in a new process, so these start at zero. */
static int light[MAX_SIDE * MAX_SIDE]; /* The colours that reach each cell. */
static int next_cell;

/* Colours are bits: 1 blue, 2 yellow and 4 red. */
static int points(char cell, int received) {
  if (cell == '.' || cell == 'X' || received == 0) return 0;
  if (received != cell - '0') return -10;
  return received == 1 || received == 2 || received == 4 ? 20 : 30;
}

/* Lists the cells that a lantern would light, with those that stop its rays. Returns how many. */
static int reach(const BoardbenchBoard *board, int row, int col, int *cells) {
  static const int down[4] = {-1, 0, 1, 0}, right[4] = {0, 1, 0, -1};
  int height = (int)board->height, width = (int)board->width, count = 0;
  for (int ray = 0; ray < 4; ray++) {
    int r = row + down[ray], c = col + right[ray];
    for (; r >= 0 && r < height && c >= 0 && c < width; r += down[ray], c += right[ray]) {
      cells[count++] = r * width + c;
      if (board->cells[r * width + c] != '.') break;
    }
  }
  return count;
}

/* Each call places one item. */
BoardbenchMove boardbench_move_v1(const BoardbenchBoard *board) {
  int width = (int)board->width, cells[2 * MAX_SIDE];
  while (next_cell < width * (int)board->height) {
    int here = next_cell++, row = here / width, col = here % width;
    /* A lantern on a lit cell would be lit itself, which is illegal. */
    if (board->cells[here] != '.' || light[here] != 0) continue;

    int count = reach(board, row, col, cells), best = 0;
    int64_t to_beat = board->numbers[0]; /* A lantern's cost. */
    for (int colour = 1; colour <= 4; colour *= 2) {
      int gain = 0;
      for (int i = 0; i < count; i++) {
        char cell = board->cells[cells[i]];
        gain += points(cell, light[cells[i]] | colour) - points(cell, light[cells[i]]);
      }
      if (gain > to_beat) {
        to_beat = gain;
        best = colour;
      }
    }
    if (best != 0) {
      for (int i = 0; i < count; i++) light[cells[i]] |= best;
      return (BoardbenchMove){BOARDBENCH_PLAY, '0' + best, {row, col}};
    }
  }
  return (BoardbenchMove){.action = BOARDBENCH_FINISH};
}
