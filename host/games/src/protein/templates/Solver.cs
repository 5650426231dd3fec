// A protein solver: it picks an edge and matches its cells one at a time.
// Fewer moves score better, and one move can mend several cells.
// It is a class library. boardbench calls Move until the game ends, and logs what it prints.

using System;
using System.Reflection;

[assembly: AssemblyMetadata("boardbench.game", "protein")]

public class Solver
{
    // `rows` are the letters as they stand now. `numbers` are the protein's left, top, width and
    // height, where 0 means one cell. Returns a move, or null to give up.
    public string Move(string[] rows, int[] numbers)
    {
        int left = numbers[0], top = numbers[1], width = numbers[2], height = numbers[3];
        Edge[] edges =
        {
            new Edge(rows, left, top, 1, 0, height + 1, width + 1),
            new Edge(rows, left, top, 0, 1, width + 1, height + 1),
            new Edge(rows, left + width, top, -1, 0, height + 1, width + 1),
            new Edge(rows, left, top + height, 0, -1, width + 1, height + 1),
        };
        foreach (Edge edge in edges)
        {
            if (edge.CanMatch()) return edge.Mend();
        }
        return null;
    }
}

// The protein as seen from one edge: `along` runs along the edge and `depth` inwards, so depth -1
// is the line outside that the edge must match.
class Edge
{
    readonly string[] rows;
    readonly int firstX, firstY; // The edge's first cell.
    readonly int inX, inY; // A step inwards.
    readonly int length, thickness;

    public Edge(string[] rows, int firstX, int firstY, int inX, int inY, int length, int thickness)
    {
        this.rows = rows;
        this.firstX = firstX;
        this.firstY = firstY;
        this.inX = inX;
        this.inY = inY;
        this.length = length;
        this.thickness = thickness;
    }

    int X(int along, int depth) => firstX + (inX != 0 ? depth * inX : along);
    int Y(int along, int depth) => firstY + (inY != 0 ? depth * inY : along);
    char Acid(int along, int depth) => rows[Y(along, depth)][X(along, depth)];

    // R bonds with B, and G with O. No move takes a cell out of its class.
    int Class(int along, int depth) => Acid(along, depth) == 'G' || Acid(along, depth) == 'O' ? 1 : 0;
    bool Bonds(int along) => Acid(along, 0) != Acid(along, -1) && Class(along, 0) == Class(along, -1);

    // Whether there is a line outside, and the protein holds enough of each class to match it.
    public bool CanMatch()
    {
        int x = X(0, -1), y = Y(0, -1);
        if (x < 0 || y < 0 || x >= rows.Length || y >= rows.Length) return false;
        var spare = new int[2];
        for (int along = 0; along < length; along++)
        {
            spare[Class(along, -1)]--;
            for (int depth = 0; depth < thickness; depth++) spare[Class(along, depth)]++;
        }
        return spare[0] >= 0 && spare[1] >= 0;
    }

    // A step towards matching the edge's first wrong cell, which keeps the cells before it.
    public string Mend()
    {
        int gap = 0;
        while (Bonds(gap)) gap++;

        int from = gap, fromDepth = 0, nearest = length + thickness;
        for (int depth = 0; depth < thickness; depth++)
        {
            for (int along = depth == 0 ? gap : 0; along < length; along++)
            {
                int distance = Math.Abs(along - gap) + depth;
                if (distance < nearest && Class(along, depth) == Class(gap, -1))
                {
                    nearest = distance;
                    from = along;
                    fromDepth = depth;
                }
            }
        }
        // The nearest cell of the right class travels along the edge first, and then out to it.
        return Flip(from, fromDepth, gap, from == gap ? 0 : fromDepth);
    }

    // Swaps the ends of a line of cells, or inverts it if it is one cell.
    string Flip(int along, int depth, int toAlong, int toDepth)
    {
        int x = X(along, depth), toX = X(toAlong, toDepth);
        int y = Y(along, depth), toY = Y(toAlong, toDepth);
        string operation = x != toX ? "FlipH" : y != toY ? "FlipV" : "Invert";
        return $"{operation}({Math.Min(x, toX)}, {Math.Min(y, toY)}, {Math.Abs(x - toX)}, {Math.Abs(y - toY)})";
    }
}
