"""Prints the board of a seed: parcels in a few towns, which pay more far from the depot."""

import math
import random
import sys

from judge import DEPOT


def main() -> None:
    rng = random.Random(int(sys.argv[1]))
    towns = [(rng.randint(100, 900), rng.randint(100, 900)) for _ in range(rng.randint(6, 14))]
    parcels = rng.randint(50, 300)
    print(parcels, rng.randint(1500, 3500))
    for _ in range(parcels):
        x, y = (it + rng.randint(-50, 50) + rng.randint(-50, 50) for it in rng.choice(towns))
        print(x, y, rng.randint(1, 10 + int(math.dist(DEPOT, (x, y))) // 10))


if __name__ == "__main__":
    main()
