/* A protein solver: it picks an edge and matches its cells one at a time.
 * Fewer moves score better, and one move can mend several cells. */

#include <stdbool.h>
#include <stdlib.h>

#include "boardbench.h"

BOARDBENCH_PLUGIN("my-solver", "protein");

/* The protein as seen from one edge: `along` runs along the edge and `depth` inwards, so depth
 * -1 is the line outside that the edge must match. */
typedef struct {
  const BoardbenchBoard *board;
  int x, y;       /* The edge's first cell. */
  int in_x, in_y; /* A step inwards. */
  int length, thickness;
} Edge;

static int x_of(Edge e, int along, int depth) { return e.x + (e.in_x ? depth * e.in_x : along); }
static int y_of(Edge e, int along, int depth) { return e.y + (e.in_y ? depth * e.in_y : along); }

static char acid(Edge e, int along, int depth) {
  return e.board->cells[y_of(e, along, depth) * (int)e.board->width + x_of(e, along, depth)];
}

/* R bonds with B, and G with O. No move takes a cell out of its class. */
static bool class_of(char letter) { return letter == 'G' || letter == 'O'; }
static bool bonds(char a, char b) { return a != b && class_of(a) == class_of(b); }

/* Whether there is a line outside, and the protein holds enough of each class to match it. */
static bool can_match(Edge e) {
  int x = x_of(e, 0, -1), y = y_of(e, 0, -1), size = (int)e.board->width;
  if (x < 0 || y < 0 || x >= size || y >= size) return false;
  int spare[2] = {0, 0};
  for (int along = 0; along < e.length; along++) {
    spare[class_of(acid(e, along, -1))]--;
    for (int depth = 0; depth < e.thickness; depth++) spare[class_of(acid(e, along, depth))]++;
  }
  return spare[0] >= 0 && spare[1] >= 0;
}

/* Swaps the ends of a line of cells, or inverts it if it is one cell. */
static BoardbenchMove flip(Edge e, int along, int depth, int to_along, int to_depth) {
  int x = x_of(e, along, depth), to_x = x_of(e, to_along, to_depth);
  int y = y_of(e, along, depth), to_y = y_of(e, to_along, to_depth);
  int operation = x != to_x   ? BOARDBENCH_PROTEIN_FLIP_H
                  : y != to_y ? BOARDBENCH_PROTEIN_FLIP_V
                              : BOARDBENCH_PROTEIN_INVERT;
  int left = x < to_x ? x : to_x, top = y < to_y ? y : to_y;
  return (BoardbenchMove){BOARDBENCH_PLAY, operation, {left, top, abs(x - to_x), abs(y - to_y)}};
}

/* A step towards matching the edge's first wrong cell, which keeps the cells before it. */
static BoardbenchMove mend(Edge e) {
  int gap = 0;
  while (bonds(acid(e, gap, 0), acid(e, gap, -1))) gap++;

  int from = gap, from_depth = 0, nearest = e.length + e.thickness;
  for (int depth = 0; depth < e.thickness; depth++) {
    for (int along = depth == 0 ? gap : 0; along < e.length; along++) {
      int distance = abs(along - gap) + depth;
      if (distance < nearest && class_of(acid(e, along, depth)) == class_of(acid(e, gap, -1))) {
        nearest = distance;
        from = along;
        from_depth = depth;
      }
    }
  }
  /* The nearest cell of the right class travels along the edge first, and then out to it. */
  return flip(e, from, from_depth, gap, from == gap ? 0 : from_depth);
}

BoardbenchMove boardbench_move_v1(const BoardbenchBoard *board) {
  /* A width or height of 0 means one cell. */
  int left = (int)board->numbers[0], width = (int)board->numbers[2];
  int top = (int)board->numbers[1], height = (int)board->numbers[3];
  Edge edges[4] = {
      {board, left, top, 1, 0, height + 1, width + 1},
      {board, left, top, 0, 1, width + 1, height + 1},
      {board, left + width, top, -1, 0, height + 1, width + 1},
      {board, left, top + height, 0, -1, width + 1, height + 1},
  };
  for (int index = 0; index < 4; index++) {
    if (can_match(edges[index])) return mend(edges[index]);
  }
  return (BoardbenchMove){.action = BOARDBENCH_GIVE_UP};
}
