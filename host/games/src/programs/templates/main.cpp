// A start for a solver of my-game: it reads the first line of its input, and answers 0.
// It is a contest program: stdout is its answer, so print anything else to stderr.

#include <iostream>
#include <string>

int main() {
  std::string first_line;
  std::getline(std::cin, first_line);
  std::cerr << "The input starts with: " << first_line << '\n';

  // In an interactive game, flush before each read.
  std::cout << 0 << '\n' << std::flush;
}
