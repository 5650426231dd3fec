// A start for a solver of my-game: it reads the first line of its input, and answers 0.
// It is a contest program: stdout is its answer, so print anything else to stderr.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;

public class Main {
  public static void main(String[] arguments) throws IOException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    PrintWriter answer = new PrintWriter(System.out);
    System.err.println("The input starts with: " + input.readLine());

    // In an interactive game, flush before each read.
    answer.println(0);
    answer.flush();
  }
}
