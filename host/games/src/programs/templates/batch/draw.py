"""Prints a picture of a board and an answer, as SVG. An invalid answer leaves the board bare."""

import sys

from judge import Board


def main() -> None:
    board = Board(sys.argv[1])
    try:
        masts = board.read_masts(sys.argv[2])
    except ValueError:
        masts = []

    print('<svg xmlns="http://www.w3.org/2000/svg" viewBox="-20 -20 1040 1040">')
    print('<rect x="-20" y="-20" width="1040" height="1040" fill="white"/>')
    for x, y in masts:
        print(f'<circle cx="{x}" cy="{y}" r="{board.reach}" fill="steelblue" opacity="0.25"/>')
    for x, y in board.houses:
        colour = "navy" if board.is_reached((x, y), masts) else "darkorange"
        print(f'<circle cx="{x}" cy="{y}" r="7" fill="{colour}"/>')
    print("</svg>")


if __name__ == "__main__":
    main()
