"""A protein solver: it picks an edge and matches its cells one at a time.

Fewer moves score better, and one move can mend several cells. It is a contest program: it
reads the board on stdin and prints its moves, so print anything else to stderr.
"""

from __future__ import annotations

import sys

Cell = tuple[int, int]

COMPLEMENT = {"R": "B", "B": "R", "G": "O", "O": "G"}
# No move takes a cell out of its class.
CLASS = {"R": 0, "B": 0, "G": 1, "O": 1}
# An edge is known by the step that leads out of it.
EDGES = [(-1, 0), (0, -1), (1, 0), (0, 1)]


class Board:
    """A program is shown only the start, so it follows the game itself."""

    def __init__(self, rows: list[str]) -> None:
        self.size = len(rows)
        self.acid = {(x, y): acid for y, row in enumerate(rows) for x, acid in enumerate(row)}
        self.left = self.top = self.size // 2 - 1
        self.right = self.bottom = self.size // 2
        self.bond()

    def protein(self) -> list[Cell]:
        columns = range(self.left, self.right + 1)
        return [(x, y) for y in range(self.top, self.bottom + 1) for x in columns]

    def wanted(self, edge: Cell) -> dict[Cell, str]:
        """What each cell of an edge must hold to bond. Empty at the board's border."""
        dx, dy = edge
        if dx:
            x = self.left if dx < 0 else self.right
            line = [(x, y) for y in range(self.top, self.bottom + 1)]
        else:
            y = self.top if dy < 0 else self.bottom
            line = [(x, y) for x in range(self.left, self.right + 1)]
        outside = {(x, y): self.acid.get((x + dx, y + dy)) for x, y in line}
        return {cell: COMPLEMENT[acid] for cell, acid in outside.items() if acid}

    def matches(self, edge: Cell) -> bool:
        wanted = self.wanted(edge)
        return bool(wanted) and all(self.acid[cell] == wanted[cell] for cell in wanted)

    def can_match(self, edge: Cell) -> bool:
        """Whether the protein holds enough cells of each class."""
        needed = [CLASS[acid] for acid in self.wanted(edge).values()]
        held = [CLASS[self.acid[cell]] for cell in self.protein()] if needed else []
        return bool(needed) and all(held.count(kind) >= needed.count(kind) for kind in (0, 1))

    def bond(self) -> None:
        """All four edges are tested on the same state, until none bonds."""
        while any(matched := [self.matches(edge) for edge in EDGES]):
            self.left -= matched[0]
            self.top -= matched[1]
            self.right += matched[2]
            self.bottom += matched[3]

    def flip(self, a: Cell, b: Cell) -> None:
        """Plays the move that swaps the ends of a line, or inverts it if it is one cell."""
        (left, top), (right, bottom) = sorted([a, b])
        line = [(x, y) for y in range(top, bottom + 1) for x in range(left, right + 1)]
        acids = [self.acid[cell] for cell in reversed(line)]
        self.acid.update(zip(line, [COMPLEMENT[acids[0]]] if a == b else acids))
        operation = "Invert" if a == b else "FlipH" if top == bottom else "FlipV"
        print(f"{operation}({left}, {top}, {right - left}, {bottom - top})")
        self.bond()


def mend(board: Board, edge: Cell) -> None:
    """A step towards matching the edge's first wrong cell, which keeps the cells before it."""
    wanted = board.wanted(edge)
    gap = next(cell for cell in wanted if board.acid[cell] != wanted[cell])
    kind = CLASS[wanted[gap]]
    spares = (
        cell
        for cell in board.protein()
        if CLASS[board.acid[cell]] == kind and not (cell in wanted and cell < gap)
    )
    if CLASS[board.acid[gap]] == kind:
        spare = gap
    else:
        spare = min(spares, key=lambda cell: abs(cell[0] - gap[0]) + abs(cell[1] - gap[1]))
    # The nearest cell of the right class travels along the edge first, and then out to it.
    behind_gap = (spare[0], gap[1]) if edge[0] else (gap[0], spare[1])
    board.flip(spare, gap if spare == behind_gap else behind_gap)


def main() -> None:
    board = Board([input().strip() for _ in range(int(input()))])
    while edge := next(filter(board.can_match, EDGES), None):
        before = board.wanted(edge)
        while board.wanted(edge) == before:
            mend(board, edge)
    sys.stdout.flush()


if __name__ == "__main__":
    main()
