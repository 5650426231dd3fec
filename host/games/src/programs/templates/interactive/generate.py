"""Prints the board of a seed. The same seed must always give the same board.

A board is "SIZE PROBES", then "X Y HEIGHT WIDTH" for each hill. Only the interactor reads it.
"""

import argparse
import random

SIZE = 100


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("seed", type=int)
    parser.add_argument("--probes", type=int)
    given = parser.parse_args()

    rng = random.Random(given.seed)
    print(SIZE, given.probes or rng.randint(20, 50))
    for _ in range(rng.randint(3, 8)):
        x, y = rng.randint(1, SIZE), rng.randint(1, SIZE)
        print(x, y, rng.randint(300, 1000), rng.randint(8, 25))


if __name__ == "__main__":
    main()
