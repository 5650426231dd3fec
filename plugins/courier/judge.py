"""Rules on a courier's round."""

import math
import sys
from pathlib import Path

DEPOT = (500, 500)


class Board:
    def __init__(self, path: str) -> None:
        _, self.fuel, *numbers = map(int, Path(path).read_text().split())
        self.places = list(zip(numbers[::3], numbers[1::3]))
        self.fees = numbers[2::3]

    def read_round(self, path: str) -> list[int]:
        """Raises ValueError if the answer is no list of different parcels."""
        try:
            count, *parcels = map(int, Path(path).read_bytes().split())
        except ValueError:
            raise ValueError("the answer is not a count followed by parcels' numbers") from None
        if count != len(parcels):
            raise ValueError(f"the answer counts {count} parcels, and lists {len(parcels)}")
        if not all(0 <= parcel < len(self.fees) for parcel in parcels):
            raise ValueError(f"parcels are numbered from 0 to {len(self.fees) - 1}")
        if len(set(parcels)) < count:
            raise ValueError("a parcel is delivered twice")
        return parcels

    def stops(self, parcels: list[int]) -> list[tuple[int, int]]:
        return [DEPOT, *(self.places[parcel] for parcel in parcels), DEPOT]

    def score(self, parcels: list[int]) -> int:
        stops = self.stops(parcels)
        burnt = sum(math.ceil(math.dist(*leg)) for leg in zip(stops, stops[1:]))
        if burnt > self.fuel:
            raise ValueError(f"the round takes {burnt} fuel, and there is {self.fuel}")
        return sum(self.fees[parcel] for parcel in parcels)


def main() -> None:
    board = Board(sys.argv[1])
    try:
        print("Score =", board.score(board.read_round(sys.argv[2])))
    except ValueError as reason:
        print("Invalid =", reason)


if __name__ == "__main__":
    main()
