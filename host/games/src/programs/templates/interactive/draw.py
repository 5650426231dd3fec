"""Prints a picture of the hills and the solver's probes, as SVG, up to any invalid probe."""

import contextlib
import itertools
import sys
from pathlib import Path

from interactor import Board

TILE = 4


def main() -> None:
    board = Board(sys.argv[1])
    probes = []
    with contextlib.suppress(ValueError):
        for line in Path(sys.argv[2]).read_bytes().splitlines()[: board.probes]:
            if (place := board.read_probe(line)) is None:
                break
            probes.append(place)

    print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="1 1 {board.size} {board.size}">')
    corners = itertools.product(range(1, board.size + 1, TILE), repeat=2)
    heights = {(x, y): board.height((x + TILE // 2, y + TILE // 2)) for x, y in corners}
    top = max(heights.values())
    for (x, y), height in heights.items():
        fill = f"hsl(140, 40%, {95 - 65 * height // top}%)"
        print(f'<rect x="{x}" y="{y}" width="{TILE}" height="{TILE}" fill="{fill}"/>')
    best = max(probes, key=board.height, default=None)
    for x, y in probes:
        radius, fill = (1.6, "darkorange") if (x, y) == best else (0.7, "black")
        print(f'<circle cx="{x + 0.5}" cy="{y + 0.5}" r="{radius}" fill="{fill}"/>')
    print("</svg>")


if __name__ == "__main__":
    main()
