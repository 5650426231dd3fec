// A protein solver: it picks an edge and matches its cells one at a time.
// Fewer moves score better, and one move can mend several cells. It is a contest program: it reads
// the board on stdin and prints its moves, so print anything else to stderr.

import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Scanner;

// A program is shown only the start, so it follows the game itself. Edges are numbered left, top,
// right, bottom. From an edge, `along` runs along it and `depth` inwards, so depth -1 is the line
// outside that it must match.
public class Main {
  final PrintWriter answer = new PrintWriter(System.out);
  final char[][] rows;
  // The column or row of each edge.
  int[] side;

  Main(Scanner input) {
    rows = new char[input.nextInt()][];
    Arrays.setAll(rows, row -> input.next().toCharArray());
    int middle = rows.length / 2;
    side = new int[] {middle - 1, middle - 1, middle, middle};
  }

  // R bonds with B, and G with O. No move takes a cell out of its class.
  static int classOf(char acid) { return "RBGO".indexOf(acid) / 2; }
  static char complement(char acid) { return "BROG".charAt("RBGO".indexOf(acid)); }

  int thickness(int edge) { return side[edge % 2 + 2] - side[edge % 2] + 1; }
  int length(int edge) { return thickness(edge + 1); }
  boolean isOpen(int edge) { return side[edge] != (edge < 2 ? 0 : rows.length - 1); }

  // Its column and row.
  int[] cell(int edge, int along, int depth) {
    int across = side[edge] + (edge < 2 ? depth : -depth);
    if (edge % 2 == 0) return new int[] {across, side[1] + along};
    return new int[] {side[0] + along, across};
  }

  char acid(int edge, int along, int depth) {
    int[] cell = cell(edge, along, depth);
    return rows[cell[1]][cell[0]];
  }

  // The first cell of an open edge that does not bond, or its length.
  int gap(int edge) {
    int at = 0;
    while (at < length(edge) && acid(edge, at, 0) == complement(acid(edge, at, -1))) at++;
    return at;
  }

  // Whether the protein holds enough cells of each class.
  boolean canMatch(int edge) {
    int[] spare = new int[2];
    for (int along = 0; along < length(edge); along++) {
      spare[classOf(acid(edge, along, -1))]--;
      for (int depth = 0; depth < thickness(edge); depth++) {
        spare[classOf(acid(edge, along, depth))]++;
      }
    }
    return spare[0] >= 0 && spare[1] >= 0;
  }

  // All four edges are tested on the same state, until none bonds.
  void bond() {
    while (true) {
      int[] grown = side.clone();
      for (int edge = 0; edge < 4; edge++) {
        if (isOpen(edge) && gap(edge) == length(edge)) grown[edge] += edge < 2 ? -1 : 1;
      }
      if (Arrays.equals(grown, side)) return;
      side = grown;
    }
  }

  // Plays the move that swaps the ends of a line, or inverts it if it is one cell.
  void flip(int[] a, int[] b) {
    int left = Math.min(a[0], b[0]), width = Math.abs(a[0] - b[0]);
    int top = Math.min(a[1], b[1]), height = Math.abs(a[1] - b[1]);
    String operation = width > 0 ? "FlipH" : height > 0 ? "FlipV" : "Invert";
    answer.println(operation + "(" + left + ", " + top + ", " + width + ", " + height + ")");
    if (width + height == 0) rows[top][left] = complement(rows[top][left]);
    for (int step = 0; 2 * step < width + height; step++) {
      int x = Math.min(step, width), y = Math.min(step, height);
      char first = rows[top + y][left + x];
      rows[top + y][left + x] = rows[top + height - y][left + width - x];
      rows[top + height - y][left + width - x] = first;
    }
  }

  // A step towards matching the edge's first wrong cell, which keeps the cells before it.
  void mend(int edge) {
    int gap = gap(edge), wanted = classOf(acid(edge, gap, -1));
    int from = gap, fromDepth = 0, nearest = Integer.MAX_VALUE;
    for (int depth = 0; depth < thickness(edge); depth++) {
      for (int along = depth == 0 ? gap : 0; along < length(edge); along++) {
        int distance = Math.abs(along - gap) + depth;
        if (distance < nearest && classOf(acid(edge, along, depth)) == wanted) {
          nearest = distance;
          from = along;
          fromDepth = depth;
        }
      }
    }
    // The nearest cell of the right class travels along the edge first, and then out to it.
    flip(cell(edge, from, fromDepth), cell(edge, gap, from == gap ? 0 : fromDepth));
  }

  void solve() {
    while (true) {
      bond();
      int edge = 0;
      while (edge < 4 && !(isOpen(edge) && canMatch(edge))) edge++;
      if (edge == 4) break;
      mend(edge);
    }
    answer.flush();
  }

  public static void main(String[] arguments) {
    new Main(new Scanner(System.in)).solve();
  }
}
