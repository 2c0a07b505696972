using System;
using System.Collections.Generic;

namespace Stategraph.Tests
{
    internal static class Kit
    {
        public const string Lamp = @"(
            vars: { 'watts': 40, 'seconds': 0.0, 'name': 'lamp', 'lit': false },
            update: 'self.seconds = self.seconds + dt',
            rules: [(on: 'echo', call: 'self:emit([[echo]], event)')],
            states: {
                'off': (rules: [(on: 'flip', go: 'on')]),
                'on': (tags: ['busy'], data: { 'hue': 3 }, enter: 'self:emit([[glow]])', rules: [(on: 'done', go: 'off')]),
                'ask': (enter: 'self.answer = ask(20, [[two]])'),
                'sparks': (enter: 'self:spawn_child([[spark]])'),
            })";

        /// <summary>Gives it these graphs, in which `'` stands for a double quote.</summary>
        public static GraphRuntime Fill(GraphRuntime runtime, string graph = Lamp)
        {
            runtime.SetFile("graphs/it.ron", graph.Replace('\'', '"'));
            runtime.SetFile("graphs/spark.ron", "(states: {'fly': (timers: [(after: 1, go: 'out')]), 'out': (final: true)})".Replace('\'', '"'));
            return runtime;
        }

        public static GraphRuntime Open(string graph = Lamp) => Fill(new GraphRuntime(new GraphOptions()), graph);

        public static void Equal<T>(T wanted, T got)
        {
            if (!EqualityComparer<T>.Default.Equals(wanted, got))
            {
                throw new InvalidOperationException($"got {got}, and wanted {wanted}");
            }
        }

        public static void Contains(string words, string text) => Equal(words, text.Contains(words) ? words : text);

        public static T Throws<T>(Action action)
            where T : Exception
        {
            try
            {
                action();
            }
            catch (T exception)
            {
                return exception;
            }
            throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
        }

        public static void Fails(GraphError error, Action action) => Equal(error, Throws<GraphException>(action).Error);
    }
}
