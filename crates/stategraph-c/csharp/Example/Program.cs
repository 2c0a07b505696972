using System;
using System.Collections.Generic;
using Stategraph;

using var runtime = new GraphRuntime(new GraphOptions { Folder = "assets", Watch = true });
runtime.Failed += (in GraphOutput output) => Console.Error.WriteLine(output.Message);
runtime.ReloadFailed += (in GraphOutput output) => Console.Error.WriteLine(output.Message);
runtime.RegisterFunction("cast_ray", (in GraphCall call) => call.Return(10.0));

GraphInstance hero = runtime.Spawn("character");
GraphInstance slime = runtime.Spawn("slime", new SpawnOptions { Vars = { ["x"] = 1.5 } });
var hit = new Dictionary<string, Value>();
hero.Emitted += (in GraphOutput output) =>
{
    if (output.Name == "strike")
    {
        hit["attack"] = output.Data["attack"].AsDouble();
        slime.Send("hit", hit);
        hero.Reply(output.Visit, "connected");
    }
};

for (int frame = 0; frame < 60; frame++)
{
    if (frame == 45)
    {
        hero.Command("attack");
    }
    runtime.Tick(1.0 / 60);
}
Console.WriteLine($"the slime is in {slime.State}, with {slime.GetInt("hp")} hp");
