"""Prints the board of a seed. The same seed must always give the same board."""

import argparse
import random


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("seed", type=int)
    parser.add_argument("--houses", type=int)
    given = parser.parse_args()

    rng = random.Random(given.seed)
    houses = given.houses or rng.randint(50, 200)
    print(houses, rng.randint(3, 8), rng.randint(80, 160))
    for _ in range(houses):
        print(rng.randint(0, 1000), rng.randint(0, 1000))


if __name__ == "__main__":
    main()
