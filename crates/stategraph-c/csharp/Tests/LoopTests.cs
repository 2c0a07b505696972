using System;
using System.Linq;
using System.Reflection;
using static Stategraph.Tests.Kit;

namespace Stategraph.Tests
{
    internal static class LoopTests
    {
        private const BindingFlags Private = BindingFlags.NonPublic | BindingFlags.Instance;

        public static void EachModeTicksOnceAFrameOnItsOwnTime()
        {
            using var loop = new GraphLoop(new GraphOptions());
            Fill(loop.Runtime);
            UpdateMode[] modes = { UpdateMode.Update, UpdateMode.FixedUpdate, UpdateMode.LateUpdate, UpdateMode.Manual, UpdateMode.Manual, UpdateMode.Update };
            GraphSlot[] slots = modes.Select(mode => loop.Add("it", mode)).ToArray();
            slots[5].IsEnabled = false;
            foreach (int frame in new[] { 1, 1, 2 })
            {
                loop.Step(UpdateMode.Update, frame, 1);
                loop.Step(UpdateMode.FixedUpdate, frame, 2);
                loop.Step(UpdateMode.LateUpdate, frame, 3);
            }
            slots[3].Tick(7);
            Equal("2 4 6 7 0 0", string.Join(" ", slots.Select(slot => slot.Instance.GetInt("seconds"))));
            Throws<InvalidOperationException>(() => slots[0].Tick(1));
            slots[0].Dispose();
            Equal(5, loop.Runtime.GetInstances().Length);
        }

        public static void TheComponentPassesMessagesOnAndClosesAtADomainReload()
        {
            var component = new StateGraphBehaviour();
            typeof(StateGraphBehaviour).GetField("graph", Private)!.SetValue(component, "it");
            void Tell(string message) => typeof(StateGraphBehaviour).GetMethod(message, Private)!.Invoke(component, null);
            GraphRuntime runtime = Fill(StateGraphBehaviour.Runtime);
            Tell("OnEnable");
            component.Instance.Go("ask");
            Tell("Update");
            Equal(0.5, component.Instance.GetDouble("seconds"));
            Contains("error: graphs/it.ron:8", UnityEngine.Debug.Lines.Single());

            UnityEditor.AssemblyReloadEvents.Reload();
            Equal(true, runtime.IsDisposed);
            Tell("Update");
            Tell("OnDisable");
            Tell("OnDestroy");
            runtime = StateGraphBehaviour.Runtime;
            UnityEngine.Application.Quit();
            Equal(true, runtime.IsDisposed);
        }
    }
}
