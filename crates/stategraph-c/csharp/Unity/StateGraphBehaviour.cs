#nullable enable
using UnityEngine;

namespace Stategraph
{
    /// <summary>Plays one instance of a graph, for as long as its object lives.</summary>
    [AddComponentMenu("State Graph")]
    [DefaultExecutionOrder(1000)] // after the game's scripts, so that their input counts in the same frame
    public sealed class StateGraphBehaviour : MonoBehaviour
    {
        private static GraphLoop? loop;

        [SerializeField, Tooltip("boss, for StreamingAssets/graphs/boss.ron")]
        private string graph = "";

        [SerializeField]
        private UpdateMode updateMode;

        private GraphSlot? slot;

        /// <summary>Set this before the first use, to change the folder or a budget.</summary>
        public static GraphOptions? Options { get; set; }

        /// <summary>The runtime that all these components share.</summary>
        public static GraphRuntime Runtime => Loop.Runtime;

        /// <summary>Its instance, whose <c>UserData</c> is this component.</summary>
        public GraphInstance Instance => Slot.Instance;

        private static GraphLoop Loop => loop ??= Open();

        private GraphSlot Slot => slot ??= Spawn();

        /// <summary>Lets time pass, if the mode is <see cref="UpdateMode.Manual"/>.</summary>
        public void Tick(float seconds) => Slot.Tick(seconds);

        private static GraphLoop Open()
        {
            var opened = new GraphLoop(Options ?? new GraphOptions
            {
                Folder = Application.streamingAssetsPath,
                Watch = Application.isEditor,
                Checks = Application.isEditor,
                FixedRate = 1.0 / Time.fixedDeltaTime,
            });
            opened.Runtime.Logged += (in GraphOutput output) => Debug.Log(output.Message);
            opened.Runtime.Failed += (in GraphOutput output) => Debug.LogError(output.Message);
            opened.Runtime.ReloadFailed += (in GraphOutput output) => Debug.LogError(output.Message);
            opened.Runtime.Reloaded += (in GraphOutput output) => Warn(output.Message);
            opened.Runtime.Lost += (in GraphOutput output) => Warn(output.Message);
            Application.quitting += Close;
#if UNITY_EDITOR
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload += Close;
#endif
            return opened;
        }

        // The editor keeps the native library, with its threads, when it drops all managed code.
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        private static void Close()
        {
            Application.quitting -= Close;
#if UNITY_EDITOR
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload -= Close;
#endif
            loop?.Dispose();
            loop = null;
        }

        private static void Warn(string message)
        {
            if (message.Length > 0)
            {
                Debug.LogWarning(message);
            }
        }

        private GraphSlot Spawn()
        {
            GraphSlot spawned = Loop.Add(graph, updateMode);
            spawned.Instance.UserData = this;
            spawned.IsEnabled = isActiveAndEnabled;
            return spawned;
        }

        private void OnEnable() => Slot.IsEnabled = true;

        private void OnDisable()
        {
            if (slot != null)
            {
                slot.IsEnabled = false;
            }
        }

        private void OnDestroy() => slot?.Dispose();

        private void Update() => loop?.Step(UpdateMode.Update, Time.frameCount, Time.deltaTime);

        private void FixedUpdate() => loop?.Step(UpdateMode.FixedUpdate, Time.fixedTimeAsDouble, Time.fixedDeltaTime);

        private void LateUpdate() => loop?.Step(UpdateMode.LateUpdate, Time.frameCount, Time.deltaTime);
    }
}
