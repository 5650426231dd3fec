// A start for a solver of my-game: it reads the first line of its input, and answers 0.
// It is a class library. boardbench calls Move until it returns "", and logs what it prints.

using System;
using System.IO;
using System.Reflection;

[assembly: AssemblyMetadata("boardbench.game", "my-game")]

public class Solver
{
    // Each board is played by a new object.
    bool hasAnswered;

    // Returns the next line or lines of the answer, "" at its end, or null to give up.
    public string Move(TextReader input)
    {
        if (hasAnswered)
        {
            return "";
        }
        Console.WriteLine("The input starts with: " + input.ReadLine());
        hasAnswered = true;
        return "0";
    }
}
