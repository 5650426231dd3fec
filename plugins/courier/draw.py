"""Draws a round as SVG. A parcel's area shows its fee."""

import sys

from judge import DEPOT, Board


def main() -> None:
    board = Board(sys.argv[1])
    try:
        parcels = board.read_round(sys.argv[2])
    except ValueError:
        parcels = []

    route = " ".join(f"{x},{y}" for x, y in board.stops(parcels))
    print('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1000 1000">')
    print('<rect width="1000" height="1000" fill="white"/>')
    print(f'<polyline points="{route}" fill="none" stroke="navy" stroke-width="3"/>')
    for parcel, ((x, y), fee) in enumerate(zip(board.places, board.fees)):
        fill = "navy" if parcel in parcels else "darkorange"
        print(f'<circle cx="{x}" cy="{y}" r="{2 + 1.3 * fee**0.5:.1f}" fill="{fill}"/>')
    print(f'<rect x="{DEPOT[0] - 10}" y="{DEPOT[1] - 10}" width="20" height="20"/>')
    print("</svg>")


if __name__ == "__main__":
    main()
