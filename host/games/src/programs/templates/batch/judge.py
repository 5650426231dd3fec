"""Rules on an answer: prints "Score = NUMBER" or "Invalid = REASON", whatever the answer holds."""

import math
import sys
from pathlib import Path

Point = tuple[int, int]


def read_numbers(path: str) -> list[int]:
    return [int(word) for word in Path(path).read_text("ascii", "replace").split()]


def pairs(numbers: list[int]) -> list[Point]:
    return list(zip(numbers[::2], numbers[1::2]))


class Board:
    def __init__(self, path: str) -> None:
        _, self.most_masts, self.reach, *places = read_numbers(path)
        self.houses = pairs(places)

    def read_masts(self, path: str) -> list[Point]:
        """Raises ValueError with the rule that the answer breaks."""
        try:
            count, *places = read_numbers(path)
        except ValueError:
            raise ValueError("the answer must be one or more whole numbers") from None
        if not 0 <= count <= self.most_masts:
            raise ValueError(f"the number of masts must be from 0 to {self.most_masts}")
        if len(places) != 2 * count:
            raise ValueError(f"{count} masts take {2 * count} numbers, not {len(places)}")
        if not all(0 <= number <= 1000 for number in places):
            raise ValueError("a mast stands outside the square from 0 to 1000")
        return pairs(places)

    def is_reached(self, house: Point, masts: list[Point]) -> bool:
        return any(math.dist(house, mast) <= self.reach for mast in masts)


def main() -> None:
    board = Board(sys.argv[1])
    try:
        masts = board.read_masts(sys.argv[2])
    except ValueError as reason:
        print("Invalid =", reason)
    else:
        print("Score =", sum(board.is_reached(house, masts) for house in board.houses))


if __name__ == "__main__":
    main()
