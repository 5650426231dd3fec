"""A crystal solver: it puts a lantern on each cell where one gains points.

Higher scores need mixed colours, mirrors and obstacles. It is a contest program: it reads the
board on stdin and prints its items, so print anything else to stderr.
"""

from __future__ import annotations

Cell = tuple[int, int]

# Colours are bits: blue, yellow and red.
LANTERNS = (1, 2, 4)


def points(cell: str, received: int) -> int:
    if cell in ".X" or received == 0:
        return 0
    if received != int(cell):
        return -10
    return 20 if received in LANTERNS else 30


def reach(board: dict[Cell, str], lantern: Cell) -> list[Cell]:
    """The cells that a lantern would light, with those that stop its rays."""
    cells = []
    for down, right in (-1, 0), (0, 1), (1, 0), (0, -1):
        at = lantern
        while board[at] == "." and (at := (at[0] + down, at[1] + right)) in board:
            cells.append(at)
    return cells


def plan(board: dict[Cell, str], lantern_cost: int) -> dict[Cell, int]:
    light = dict.fromkeys(board, 0)  # The colours that reach each cell.
    lanterns = {}
    for here, cell in board.items():
        # A lantern on a lit cell would be lit itself, which is illegal.
        if cell != "." or light[here]:
            continue
        cells = reach(board, here)
        ends = [(board[at], light[at]) for at in cells if board[at] != "."]
        gains = {
            colour: sum(points(end, was | colour) - points(end, was) for end, was in ends)
            for colour in LANTERNS
        }
        best = max(gains, key=gains.__getitem__)
        if gains[best] > lantern_cost:
            lanterns[here] = best
            for at in cells:
                light[at] |= best
    return lanterns


def main() -> None:
    rows = [input().strip() for _ in range(int(input()))]
    # Then come the costs of a mirror and an obstacle, the most mirrors and the most obstacles.
    lantern_cost, *_ = (int(input()) for _ in range(5))
    board = {(row, col): cell for row, line in enumerate(rows) for col, cell in enumerate(line)}
    lanterns = plan(board, lantern_cost)
    lines = [f"{row} {col} {colour}" for (row, col), colour in lanterns.items()]
    print(len(lines), *lines, sep="\n", flush=True)


if __name__ == "__main__":
    main()
