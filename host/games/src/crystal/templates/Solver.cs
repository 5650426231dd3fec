// A crystal solver: it puts a lantern on each cell where one gains points.
// Higher scores need mixed colours, mirrors and obstacles.
// It is a class library. boardbench calls Move until it returns "", and logs what it prints.

using System.Collections.Generic;
using System.Reflection;

[assembly: AssemblyMetadata("boardbench.game", "crystal")]

public class Solver
{
    // Each board is played by a new object. Cells are numbered row by row.
    string cells;
    int width;
    int[] light; // The colours that reach each cell.
    int nextCell;

    // `rows` are the bare board. `numbers` are the costs of a lantern, a mirror and an obstacle, the
    // most mirrors and the most obstacles. Returns an item to place, "" at the end, or null to give up.
    public string Move(string[] rows, int[] numbers)
    {
        if (cells == null)
        {
            cells = string.Concat(rows);
            width = rows[0].Length;
            light = new int[cells.Length];
        }
        while (nextCell < cells.Length)
        {
            int here = nextCell++;
            // A lantern on a lit cell would be lit itself, which is illegal.
            if (cells[here] != '.' || light[here] != 0) continue;

            List<int> reached = Reach(here / width, here % width);
            int best = 0, toBeat = numbers[0];
            for (int colour = 1; colour <= 4; colour *= 2)
            {
                int gain = 0;
                foreach (int at in reached)
                {
                    gain += Points(cells[at], light[at] | colour) - Points(cells[at], light[at]);
                }
                if (gain > toBeat)
                {
                    toBeat = gain;
                    best = colour;
                }
            }
            if (best != 0)
            {
                foreach (int at in reached) light[at] |= best;
                return $"{here / width} {here % width} {best}";
            }
        }
        return "";
    }

    // Colours are bits: 1 blue, 2 yellow and 4 red.
    static int Points(char cell, int received)
    {
        if (cell == '.' || cell == 'X' || received == 0) return 0;
        if (received != cell - '0') return -10;
        return received == 1 || received == 2 || received == 4 ? 20 : 30;
    }

    // The cells that a lantern would light, with those that stop its rays.
    List<int> Reach(int row, int col)
    {
        int[] down = { -1, 0, 1, 0 }, right = { 0, 1, 0, -1 };
        int height = cells.Length / width;
        var reached = new List<int>();
        for (int ray = 0; ray < 4; ray++)
        {
            int r = row + down[ray], c = col + right[ray];
            for (; r >= 0 && r < height && c >= 0 && c < width; r += down[ray], c += right[ray])
            {
                reached.Add(r * width + c);
                if (cells[r * width + c] != '.') break;
            }
        }
        return reached;
    }
}
