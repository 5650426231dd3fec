"""A start for a solver of my-game: it reads the first line of its input, and answers 0.

It is a contest program: stdout is its answer, so print anything else to stderr.
"""

import sys


def main() -> None:
    first_line = sys.stdin.readline().rstrip()
    print("The input starts with:", first_line, file=sys.stderr)

    # In an interactive game, flush before each read.
    print(0, flush=True)


if __name__ == "__main__":
    main()
