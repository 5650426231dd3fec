// A protein solver in the shape of the 2006 contest's entries: Move gets the board, and returns one
// move. This one picks an edge and matches its cells one at a time. Fewer moves score better, and
// one move can mend several cells. Stdout is the answer, so print anything else to stderr.

using System;
using System.Collections.Generic;
using System.Linq;

// Each board gets a new one, so its fields can hold a plan.
class Solver
{
    // Called until the protein covers the board.
    public Move Move(Board board)
    {
        Edge edge = board.Edges().First(it => CanMatch(board, it));
        Cell gap = edge.Line.Cells().First(it => board[it] != board.Wanted(edge, it));

        // No move changes a cell's class, so fetch the nearest spare cell of the right one.
        var kept = new HashSet<Cell>(edge.Line.Cells().TakeWhile(it => !it.Equals(gap)));
        Cell spare = board.Protein.Cells()
            .Where(it => !kept.Contains(it))
            .Where(it => ClassOf(board[it]) == ClassOf(board.Wanted(edge, gap)))
            .OrderBy(it => Math.Abs(it.X - gap.X) + Math.Abs(it.Y - gap.Y))
            .First();

        // It travels along the edge first and then out to it, and is inverted if need be.
        Cell behindGap = edge.Outward.X != 0 ? new Cell(spare.X, gap.Y) : new Cell(gap.X, spare.Y);
        Rect path = Rect.Spanning(spare, spare.Equals(behindGap) ? gap : behindGap);
        if (path.Width > 0) return new Move(Operation.FlipH, path);
        return new Move(path.Height > 0 ? Operation.FlipV : Operation.Invert, path);
    }

    // R bonds with B, and G with O.
    static bool ClassOf(char acid) => acid == 'G' || acid == 'O';

    // Whether the protein holds enough cells of each class.
    static bool CanMatch(Board board, Edge edge)
    {
        var needed = edge.Line.Cells().ToLookup(it => ClassOf(board.Wanted(edge, it)));
        return needed.All(kind =>
            board.Protein.Cells().Count(it => ClassOf(board[it]) == kind.Key) >= kind.Count());
    }
}

// All that follows is the game, and needs no change.

enum Operation { FlipH, FlipV, Invert, Rotate90, Rotate180, Rotate270 }

struct Cell : IEquatable<Cell>
{
    public readonly int X, Y;

    public Cell(int x, int y) { X = x; Y = y; }

    public bool Equals(Cell other) => X == other.X && Y == other.Y;

    public override int GetHashCode() => 64 * Y + X;
}

// A width or height of 0 means one cell.
struct Rect
{
    public readonly int Left, Top, Width, Height;

    public Rect(int left, int top, int width, int height)
    {
        Left = left; Top = top; Width = width; Height = height;
    }

    public int Right => Left + Width;
    public int Bottom => Top + Height;

    public static Rect Spanning(Cell a, Cell b) =>
        new Rect(Math.Min(a.X, b.X), Math.Min(a.Y, b.Y), Math.Abs(a.X - b.X), Math.Abs(a.Y - b.Y));

    public IEnumerable<Cell> Cells()
    {
        for (int y = Top; y <= Bottom; y++)
            for (int x = Left; x <= Right; x++) yield return new Cell(x, y);
    }
}

// The protein's outermost cells on one side, and the step that leads out of them.
class Edge
{
    public Rect Line;
    public Cell Outward;
}

class Move
{
    public readonly Operation Operation;
    public readonly Rect Area;

    public Move(Operation operation, Rect area) { Operation = operation; Area = area; }

    public override string ToString() =>
        $"{Operation}({Area.Left}, {Area.Top}, {Area.Width}, {Area.Height})";
}

class Board
{
    readonly char[][] rows;

    public Board(IEnumerable<string> lines)
    {
        rows = lines.Select(it => it.Trim().ToCharArray()).ToArray();
        Protein = new Rect(Size / 2 - 1, Size / 2 - 1, 1, 1);
        Bond();
    }

    public int Size => rows.Length;
    public Rect Protein { get; private set; }

    // 'R', 'B', 'G' or 'O'.
    public char this[int x, int y] => rows[y][x];
    public char this[Cell cell] => rows[cell.Y][cell.X];

    public static char Complement(char acid) => "BROG"["RBGO".IndexOf(acid)];

    // What a cell of an edge must hold to bond.
    public char Wanted(Edge edge, Cell cell) =>
        Complement(this[cell.X + edge.Outward.X, cell.Y + edge.Outward.Y]);

    // The edges that have not reached the board's border.
    public IEnumerable<Edge> Edges()
    {
        Rect it = Protein;
        if (it.Left > 0) yield return Side(it.Left, it.Top, -1, 0);
        if (it.Top > 0) yield return Side(it.Left, it.Top, 0, -1);
        if (it.Right < Size - 1) yield return Side(it.Right, it.Top, 1, 0);
        if (it.Bottom < Size - 1) yield return Side(it.Left, it.Bottom, 0, 1);
    }

    Edge Side(int x, int y, int dx, int dy) => new Edge
    {
        Line = new Rect(x, y, dx == 0 ? Protein.Width : 0, dy == 0 ? Protein.Height : 0),
        Outward = new Cell(dx, dy),
    };

    public void Play(Move move)
    {
        Cell[] cells = move.Area.Cells().ToArray();
        char[] acids = cells.Select(it => After(move, it)).ToArray();
        for (int at = 0; at < cells.Length; at++) rows[cells[at].Y][cells[at].X] = acids[at];
        Bond();
    }

    char After(Move move, Cell cell)
    {
        Rect area = move.Area;
        int x = cell.X - area.Left, y = cell.Y - area.Top;
        switch (move.Operation)
        {
            case Operation.FlipH: return this[area.Right - x, cell.Y];
            case Operation.FlipV: return this[cell.X, area.Bottom - y];
            case Operation.Rotate90: return this[area.Left + y, area.Bottom - x];
            case Operation.Rotate180: return this[area.Right - x, area.Bottom - y];
            case Operation.Rotate270: return this[area.Right - y, area.Top + x];
            default: return Complement(this[cell]);
        }
    }

    // All four edges are tested on the same state, until none bonds.
    void Bond()
    {
        while (true)
        {
            List<Cell> steps = Edges()
                .Where(edge => edge.Line.Cells().All(it => this[it] == Wanted(edge, it)))
                .Select(edge => edge.Outward)
                .ToList();
            if (steps.Count == 0) return;
            steps.Add(new Cell(0, 0));
            Rect was = Protein;
            Protein = Rect.Spanning(
                new Cell(was.Left + steps.Min(it => it.X), was.Top + steps.Min(it => it.Y)),
                new Cell(was.Right + steps.Max(it => it.X), was.Bottom + steps.Max(it => it.Y)));
        }
    }
}

static class Program
{
    static void Main()
    {
        int size = int.Parse(Console.ReadLine());
        var board = new Board(Enumerable.Range(0, size).Select(row => Console.ReadLine()));
        var solver = new Solver();
        while (board.Edges().Any())
        {
            Move move = solver.Move(board);
            // It is printed first, so that the referee can say what is wrong with an illegal one.
            Console.WriteLine(move);
            board.Play(move);
        }
    }
}
