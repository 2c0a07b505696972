// As much of Unity as the component names, after Unity's scripting reference. With these it compiles, and a test can
// send it messages. That does not show how it behaves in Unity.
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public enum RuntimeInitializeLoadType
    {
        SubsystemRegistration,
    }

    public static class Application
    {
        public static event Action? quitting;

        public static string streamingAssetsPath => "assets";

        public static bool isEditor => true;

        public static void Quit() => quitting?.Invoke();
    }

    public static class Time
    {
        public static int frameCount { get; set; }

        public static double fixedTimeAsDouble { get; set; }

        public static float deltaTime => 0.5f;

        public static float fixedDeltaTime => 0.125f;
    }

    public static class Debug
    {
        public static List<string> Lines { get; } = new List<string>();

        public static void Log(string message) => Lines.Add(message);

        public static void LogWarning(string message) => Lines.Add($"warning: {message}");

        public static void LogError(string message) => Lines.Add($"error: {message}");
    }

    public class MonoBehaviour
    {
        public bool isActiveAndEnabled { get; set; } = true;
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class SerializeFieldAttribute : Attribute
    {
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string text) => _ = text;
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class AddComponentMenuAttribute : Attribute
    {
        public AddComponentMenuAttribute(string name) => _ = name;
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class DefaultExecutionOrderAttribute : Attribute
    {
        public DefaultExecutionOrderAttribute(int order) => _ = order;
    }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class RuntimeInitializeOnLoadMethodAttribute : Attribute
    {
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType when) => _ = when;
    }
}

namespace UnityEditor
{
    public static class AssemblyReloadEvents
    {
        public static event Action? beforeAssemblyReload;

        public static void Reload() => beforeAssemblyReload?.Invoke();
    }
}
