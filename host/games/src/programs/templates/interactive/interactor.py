"""Talks with the solver on stdin and stdout, and rules on stderr.

The ruling is "Score = NUMBER" or "Invalid = REASON", whatever the solver says or leaves unsaid.
"""

from __future__ import annotations

import math
import sys
from pathlib import Path


class Board:
    def __init__(self, path: str) -> None:
        rows = [list(map(int, line.split())) for line in Path(path).read_text().splitlines()]
        (self.size, self.probes), *self.hills = rows

    def height(self, place: tuple[int, int]) -> int:
        total = 0.0
        for x, y, height, width in self.hills:
            total += height / (1 + (math.dist(place, (x, y)) / width) ** 2)
        return round(total)

    def read_probe(self, line: bytes) -> tuple[int, int] | None:
        """None if the solver stops. Raises ValueError with the rule that the line breaks."""
        if line.strip() == b"0":
            return None
        if not line:
            raise ValueError('the answer ended with probes left, and without "0"')
        try:
            x, y = map(int, line.split())
        except ValueError:
            raise ValueError("a probe is two whole numbers") from None
        if not (1 <= x <= self.size and 1 <= y <= self.size):
            raise ValueError(f"a probe lies outside the square from 1 to {self.size}")
        return x, y


def play(board: Board) -> int:
    # Without the flush, the solver would wait for ever.
    print(board.size, board.probes, flush=True)
    best = 0
    for _ in range(board.probes):
        place = board.read_probe(sys.stdin.buffer.readline())
        if place is None:
            break
        height = board.height(place)
        print(height, flush=True)
        best = max(best, height)
    return best


def main() -> None:
    board = Board(sys.argv[1])
    try:
        print("Score =", play(board), file=sys.stderr)
    except ValueError as reason:
        print("Invalid =", reason, file=sys.stderr)


if __name__ == "__main__":
    main()
