// The brawl from C#. `src/sides/peer.rs` says what it reads and prints.
using System;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using System.Runtime.InteropServices;
using Stategraph;

CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
using var runtime = new GraphRuntime(new GraphOptions { Folder = "." });
int count = int.Parse(Console.ReadLine(), CultureInfo.InvariantCulture);
long entries = 0;
// An output's name is made only if it is asked for, so these ask.
runtime.Entered += (in GraphOutput output) => entries += Math.Sign(output.Name.Length);
runtime.Exited += (in GraphOutput output) => _ = output.Name;

for (int place = 0; place < count; place++)
{
    runtime.Spawn("brawl");
    if (place % Math.Max(count / 60, 1) == 0)
    {
        TimedTick();
    }
}
Console.WriteLine($"\"{RuntimeInformation.FrameworkDescription.Split(" (")[0]}\"");
while (int.TryParse(Console.ReadLine(), out int steps))
{
    string times = string.Join(",", Enumerable.Range(0, steps).Select(_ => TimedTick()).ToArray());
    long checksum = runtime.GetInstances().Sum(it => it.GetLong("n"));
    Console.WriteLine($"{{\"times\": [{times}], \"work\": {{\"moves\": {entries - count}, \"checksum\": {checksum} }} }}");
}

double TimedTick()
{
    long start = Stopwatch.GetTimestamp();
    runtime.Tick(1.0 / 60);
    return (double)(Stopwatch.GetTimestamp() - start) / Stopwatch.Frequency;
}
