/* A courier solver: it keeps adding the parcel that pays most for its detour, where that detour is
 * shortest. It shows how a plugin in C plays a game made of programs. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "boardbench.h"

BOARDBENCH_PLUGIN("courier-greedy", "courier");

enum { MOST_PARCELS = 1000, DEPOT = MOST_PARCELS };

static struct {
  long x, y, fee;
} places[MOST_PARCELS + 1] = {[DEPOT] = {500, 500, 0}};

/* The round, with the depot at both ends. */
static int stops[MOST_PARCELS + 2] = {DEPOT, DEPOT};
static int delivered;

/* The distance rounded up, by Newton's method in whole numbers. */
static long leg(int from, int to) {
  long dx = places[from].x - places[to].x, dy = places[from].y - places[to].y;
  long square = dx * dx + dy * dy, root = labs(dx) + labs(dy);
  while (root * root > square) root = (root + square / root) / 2;
  return root + (root * root < square);
}

/* Adds one parcel to the round. Returns the fuel that this takes, or -1 if none fits. */
static long add_best(int parcels, long fuel) {
  int best = -1, best_gap = 0;
  long best_detour = -1;
  for (int gap = 0; gap <= delivered; gap++) {
    long direct = leg(stops[gap], stops[gap + 1]);
    for (int parcel = 0; parcel < parcels; parcel++) {
      if (places[parcel].fee == 0) continue;
      long detour = leg(stops[gap], parcel) + leg(parcel, stops[gap + 1]) - direct;
      if (detour > fuel) continue;
      if (best < 0 || places[parcel].fee * (best_detour + 1) > places[best].fee * (detour + 1)) {
        best = parcel;
        best_gap = gap;
        best_detour = detour;
      }
    }
  }
  if (best >= 0) {
    delivered++;
    memmove(&stops[best_gap + 2], &stops[best_gap + 1], (delivered - best_gap) * sizeof *stops);
    stops[best_gap + 1] = best;
    places[best].fee = 0;
  }
  return best_detour;
}

/* Under a judge the whole board is in `cells` from the start. */
static void plan(const BoardbenchBoard *board) {
  char *rest = NULL;
  long listed = strtol(board->cells, &rest, 10), fuel = strtol(rest, &rest, 10), detour = 0;
  int parcels = listed < MOST_PARCELS ? (int)listed : MOST_PARCELS;
  for (int parcel = 0; parcel < parcels; parcel++) {
    places[parcel].x = strtol(rest, &rest, 10);
    places[parcel].y = strtol(rest, &rest, 10);
    places[parcel].fee = strtol(rest, &rest, 10);
  }
  while ((detour = add_best(parcels, fuel)) >= 0) fuel -= detour;
}

/* The first call plans and says the count. Each later call says one parcel. */
BoardbenchMove boardbench_move_v1(const BoardbenchBoard *board) {
  int line = (int)board->moves_made;
  if (line == 0) plan(board);
  if (line > delivered) return (BoardbenchMove){.action = BOARDBENCH_FINISH};
  snprintf(board->message, board->message_capacity, "%d\n", line == 0 ? delivered : stops[line]);
  return (BoardbenchMove){.action = BOARDBENCH_SAY};
}
