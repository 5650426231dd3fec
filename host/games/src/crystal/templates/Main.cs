// A crystal solver: it puts a lantern on each cell where one gains points.
// Higher scores need mixed colours, mirrors and obstacles. It is a contest program: it reads the
// board on stdin and prints its items, so print anything else to stderr.

using System;
using System.Collections.Generic;
using System.Linq;

class Solver
{
    // Colours are bits: blue, yellow and red.
    static readonly int[] Lanterns = { 1, 2, 4 };
    static readonly int[] Down = { -1, 0, 1, 0 }, Right = { 0, 1, 0, -1 };

    readonly int height, width;
    // Row by row.
    readonly string cells;
    // The colours that reach each cell.
    readonly int[] light;

    Solver(string[] rows)
    {
        height = rows.Length;
        width = rows[0].Length;
        cells = string.Concat(rows);
        light = new int[cells.Length];
    }

    // The cells that a lantern would light, with those that stop its rays.
    IEnumerable<int> Reach(int from)
    {
        for (int way = 0; way < 4; way++)
        {
            int row = from / width + Down[way], col = from % width + Right[way];
            while (row >= 0 && row < height && col >= 0 && col < width)
            {
                yield return row * width + col;
                if (cells[row * width + col] != '.') break;
                row += Down[way];
                col += Right[way];
            }
        }
    }

    // What a cell would score with one more colour on it.
    int Points(int at, int colour)
    {
        int received = light[at] | colour;
        if (!char.IsDigit(cells[at]) || received == 0) return 0;
        return received != cells[at] - '0' ? -10 : Lanterns.Contains(received) ? 20 : 30;
    }

    IEnumerable<string> Plan(int lanternCost)
    {
        for (int here = 0; here < cells.Length; here++)
        {
            // A lantern on a lit cell would be lit itself, which is illegal.
            if (cells[here] != '.' || light[here] != 0) continue;
            List<int> lit = Reach(here).ToList();
            Func<int, int> gain = colour => lit.Sum(at => Points(at, colour) - Points(at, 0));
            int best = Lanterns.OrderByDescending(gain).First();
            if (gain(best) <= lanternCost) continue;
            foreach (int at in lit) light[at] |= best;
            yield return $"{here / width} {here % width} {best}";
        }
    }

    static void Main()
    {
        var rows = new string[int.Parse(Console.ReadLine())];
        for (int row = 0; row < rows.Length; row++) rows[row] = Console.ReadLine().Trim();
        // Then come the costs of a mirror and an obstacle, the most mirrors and the most obstacles.
        int lanternCost = int.Parse(Console.ReadLine());
        List<string> items = new Solver(rows).Plan(lanternCost).ToList();
        Console.WriteLine(items.Count);
        Console.WriteLine(string.Join("\n", items));
    }
}
