// Calls the Move method of a solver's assembly for boardbench's worker, on .NET or on Mono.
//
// runner.dll is built from this file by `.ci/dotnet build`. It is committed, so that a user needs
// only a runtime and no compiler. mod.rs is the other side, and describes the protocol.

using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;

/// <summary>The runner's stdin and stdout, which lead to the worker.</summary>
sealed class Worker
{
    readonly BinaryReader requests = new BinaryReader(new BufferedStream(Console.OpenStandardInput()));
    readonly Stream replies = Console.OpenStandardOutput();

    public int ReadNumber()
    {
        try
        {
            return requests.ReadInt32();
        }
        catch (EndOfStreamException)
        {
            // The game is over. Returning would wait for the solver's threads.
            Environment.Exit(0);
            throw;
        }
    }

    /// <summary>Reads a length and that many bytes. A negative length gives null.</summary>
    public byte[] ReadBytes()
    {
        int length = ReadNumber();
        return length < 0 ? null : requests.ReadBytes(length);
    }

    public void Reply(string kind, long ticks, string text)
    {
        long nanoseconds = (long)(ticks * (1e9 / Stopwatch.Frequency));
        string header = "\n@boardbench " + kind + " " + nanoseconds + " " + Encoding.UTF8.GetByteCount(text);
        byte[] bytes = Encoding.UTF8.GetBytes(header + "\n" + text);
        replies.Write(bytes, 0, bytes.Length);
    }
}

/// <summary>What the judge of a game made of programs has said. It asks for more when it runs out.</summary>
sealed class JudgeInput : MemoryStream
{
    readonly Worker worker;

    public JudgeInput(Worker worker)
    {
        this.worker = worker;
    }

    /// <summary>Appends the text of the worker's next request.</summary>
    public void Receive()
    {
        byte[] text = worker.ReadBytes();
        long position = Position;
        Position = Length;
        Write(text, 0, text.Length);
        Position = position;
    }

    public override int Read(byte[] buffer, int offset, int count)
    {
        if (Position == Length)
        {
            worker.Reply("listen", 0, "");
            Receive();
        }
        return base.Read(buffer, offset, count);
    }
}

static class Runner
{
    static readonly Type[] GridParameters = { typeof(string[]), typeof(int[]) };
    static readonly Type[] TextParameters = { typeof(TextReader) };

    /// <summary>The arguments are the assembly's path, and "grid" or "text" for the kind of game.</summary>
    static void Main(string[] arguments)
    {
        var worker = new Worker();
        Console.SetOut(Console.Error);
        Console.SetIn(TextReader.Null);
        bool isGrid = arguments[1] == "grid";
        MethodInfo move;
        try
        {
            move = FindMove(Assembly.LoadFrom(arguments[0]), isGrid);
        }
        catch (Exception error)
        {
            var ofTypes = error as ReflectionTypeLoadException;
            worker.Reply("refused", 0, (ofTypes == null ? error : ofTypes.LoaderExceptions[0]).Message);
            return;
        }
        // None of the solver's code has run yet. The host starts the solver's clock on this reply.
        worker.Reply("ready", 0, "");
        if (isGrid)
        {
            PlayGrid(worker, move);
        }
        else
        {
            PlayText(worker, move);
        }
    }

    static MethodInfo FindMove(Assembly assembly, bool isGrid)
    {
        Type[] parameters = isGrid ? GridParameters : TextParameters;
        MethodInfo[] all = assembly.GetTypes()
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static | BindingFlags.Instance))
            .Where(method => method.Name == "Move" && method.ReturnType == typeof(string))
            .Where(method => method.IsStatic || !method.ReflectedType.IsAbstract)
            .Where(method => method.GetParameters().Select(each => each.ParameterType).SequenceEqual(parameters))
            .ToArray();
        // A public class goes before an internal one, and a class before the one that it derives from.
        MethodInfo[] preferred = all.Where(method => method.ReflectedType.IsVisible).ToArray();
        MethodInfo[] rivals = preferred.Length > 0 ? preferred : all;
        MethodInfo[] found = rivals
            .Where(method => !rivals.Any(other => other.ReflectedType.IsSubclassOf(method.ReflectedType)))
            .ToArray();
        if (found.Length == 0)
        {
            string wanted = isGrid ? "string[] rows, int[] numbers" : "TextReader input";
            throw new MissingMethodException("its Move method does not suit this game, which calls "
                + "`public string Move(" + wanted + ")`");
        }
        if (found.Length > 1)
        {
            string classes = string.Join(", ", found.Select(method => method.ReflectedType.Name));
            throw new AmbiguousMatchException("several classes have a Move method (" + classes
                + "); make just one of them public");
        }
        Type owner = found[0].ReflectedType;
        if (!found[0].IsStatic && owner.GetConstructor(Type.EmptyTypes) == null)
        {
            throw new MissingMethodException(owner.Name
                + " needs a public constructor with no parameters, or a static Move");
        }
        return found[0];
    }

    /// <summary>Makes the solver's object, if Move needs one, and returns Move as a delegate.</summary>
    static T Bind<T>(MethodInfo move) where T : class
    {
        object solver = move.IsStatic ? null : Activator.CreateInstance(move.ReflectedType);
        return Delegate.CreateDelegate(typeof(T), solver, move) as T;
    }

    static void PlayGrid(Worker worker, MethodInfo method)
    {
        Func<string[], int[], string> move = null;
        string[] rows = null;
        while (true)
        {
            int width = worker.ReadNumber();
            byte[] cells = worker.ReadBytes();
            if (cells != null)
            {
                rows = new string[cells.Length / width];
                for (int row = 0; row < rows.Length; row++)
                {
                    rows[row] = Encoding.ASCII.GetString(cells, row * width, width);
                }
            }
            var numbers = new int[worker.ReadNumber()];
            for (int index = 0; index < numbers.Length; index++)
            {
                numbers[index] = worker.ReadNumber();
            }
            // The solver may change its array, and the next request may not repeat the cells.
            var solversRows = (string[])rows.Clone();
            Answer(worker, () =>
            {
                move = move ?? Bind<Func<string[], int[], string>>(method);
                return move(solversRows, numbers);
            });
        }
    }

    static void PlayText(Worker worker, MethodInfo method)
    {
        Func<TextReader, string> move = null;
        var input = new JudgeInput(worker);
        var reader = new StreamReader(input, new UTF8Encoding(false), false);
        while (true)
        {
            input.Receive();
            Answer(worker, () =>
            {
                move = move ?? Bind<Func<TextReader, string>>(method);
                return move(reader);
            });
        }
    }

    /// <summary>Times one call of the solver's code, and replies with what it returned or threw.</summary>
    static void Answer(Worker worker, Func<string> call)
    {
        long started = Stopwatch.GetTimestamp();
        try
        {
            string text = call();
            worker.Reply(text == null ? "null" : "returned", Stopwatch.GetTimestamp() - started, text ?? "");
        }
        catch (Exception thrown)
        {
            long ticks = Stopwatch.GetTimestamp() - started;
            // These two only wrap what a constructor or an initialiser has thrown.
            while ((thrown is TargetInvocationException || thrown is TypeInitializationException)
                && thrown.InnerException != null)
            {
                thrown = thrown.InnerException;
            }
            Console.Error.WriteLine(thrown);
            worker.Reply("threw", ticks, thrown.GetType().FullName + ": " + thrown.Message);
        }
    }
}
