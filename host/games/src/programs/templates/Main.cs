// A start for a solver of my-game: it reads the first line of its input, and answers 0.
// It is a contest program: stdout is its answer, so print anything else to stderr.

using System;

static class Program
{
    static void Main()
    {
        Console.Error.WriteLine("The input starts with: " + Console.ReadLine());

        // The console flushes each line, as an interactive game needs.
        Console.WriteLine(0);
    }
}
