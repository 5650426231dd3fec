// A crystal solver: it puts a lantern on each cell where one gains points.
// Higher scores need mixed colours, mirrors and obstacles. It is a contest program: it reads the
// board on stdin and prints its items, so print anything else to stderr.

import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

public class Main {
  static final int[][] DIRECTIONS = {{-1, 0}, {0, 1}, {1, 0}, {0, -1}};

  final int height, width, lanternCost;
  // Row by row.
  final StringBuilder cells = new StringBuilder();
  // The colours that reach each cell, as bits: 1 blue, 2 yellow and 4 red.
  final int[] light;

  Main(Scanner input) {
    height = input.nextInt();
    for (int row = 0; row < height; row++) cells.append(input.next());
    width = cells.length() / height;
    light = new int[cells.length()];
    // Then come the costs of a mirror and an obstacle, the most mirrors and the most obstacles.
    lanternCost = input.nextInt();
  }

  // The cells that a lantern would light, with those that stop its rays.
  List<Integer> reach(int from) {
    List<Integer> lit = new ArrayList<>();
    for (int[] step : DIRECTIONS) {
      int row = from / width + step[0], col = from % width + step[1];
      for (; row >= 0 && row < height && col >= 0 && col < width; row += step[0], col += step[1]) {
        lit.add(row * width + col);
        if (cells.charAt(row * width + col) != '.') break;
      }
    }
    return lit;
  }

  // What some cells would score with one more colour on them.
  int points(List<Integer> lit, int colour) {
    int sum = 0;
    for (int at : lit) {
      int received = light[at] | colour;
      if (!Character.isDigit(cells.charAt(at)) || received == 0) continue;
      sum += received != cells.charAt(at) - '0' ? -10 : 10 + 10 * Integer.bitCount(received);
    }
    return sum;
  }

  List<String> plan() {
    List<String> items = new ArrayList<>();
    for (int here = 0; here < light.length; here++) {
      // A lantern on a lit cell would be lit itself, which is illegal.
      if (cells.charAt(here) != '.' || light[here] != 0) continue;
      List<Integer> lit = reach(here);
      int best = 1;
      for (int colour = 2; colour <= 4; colour *= 2) {
        if (points(lit, colour) > points(lit, best)) best = colour;
      }
      if (points(lit, best) - points(lit, 0) > lanternCost) {
        items.add(here / width + " " + here % width + " " + best);
        for (int at : lit) light[at] |= best;
      }
    }
    return items;
  }

  public static void main(String[] arguments) {
    List<String> items = new Main(new Scanner(System.in)).plan();
    System.out.println(items.size());
    System.out.println(String.join("\n", items));
  }
}
