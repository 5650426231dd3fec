"""Puts each mast on the house from which it reaches the most houses that are still unreached.

It reads the board on stdin and prints its answer, so print anything else to stderr.
"""

import math


def main() -> None:
    count, masts, reach = map(int, input().split())
    houses = [tuple(map(int, input().split())) for _ in range(count)]
    near = {site: {it for it in houses if math.dist(site, it) <= reach} for site in houses}
    unreached = set(houses)
    print(masts)
    for _ in range(masts):
        best = max(houses, key=lambda site: len(near[site] & unreached))
        unreached -= near[best]
        print(*best)


if __name__ == "__main__":
    main()
