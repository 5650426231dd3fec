"""Probes around the highest place so far, ever closer to it.

It talks with the judge on stdin and stdout, so print anything else to stderr.
"""

import os
import random


def main() -> None:
    rng = random.Random(os.environ.get("BOARDBENCH_SEED"))
    size, probes = map(int, input().split())
    best, best_height = [size // 2, size // 2], -1
    for left in range(probes, 0, -1):
        spread = 1 + size * left // (2 * probes)
        place = [min(size, max(1, it + rng.randint(-spread, spread))) for it in best]
        # Without the flush, the judge would wait for ever.
        print(*place, flush=True)
        height = int(input())
        if height > best_height:
            best, best_height = place, height


if __name__ == "__main__":
    main()
