#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Stategraph
{
    /// <summary>A function for scripts. It cannot call the runtime. An exception becomes an error at the script's line.</summary>
    public delegate void GraphFunction(in GraphCall call);

    /// <summary>A script's call to one of your functions.</summary>
    public readonly unsafe ref struct GraphCall
    {
        private readonly sgr_call* call;
        private readonly GraphRuntime runtime;

        internal GraphCall(sgr_call* call, GraphRuntime runtime)
        {
            this.call = call;
            this.runtime = runtime;
        }

        /// <summary>The instance whose code is running; null at the top level of a script.</summary>
        public GraphInstance? Caller => runtime.Wrap(call->caller);

        /// <summary>Its parent, if it is a child. A child's first handlers run before <c>ChildSpawned</c> is raised.</summary>
        public GraphInstance? Parent => runtime.Wrap(call->parent);

        /// <summary>How many arguments there are.</summary>
        public int Count => (int)call->arg_count;

        /// <summary>An argument, counted from 0, or nil.</summary>
        public ValueView this[int place] => place >= 0 && place < Count ? new ValueView(call->args[place], runtime.Strings) : default;

        /// <summary>Adds a result to those that the script gets.</summary>
        public void Return(Value value) => runtime.Check(Native.sgr_return(call, runtime.Answers.Cleared().Convert(value)));
    }

    public sealed unsafe partial class GraphRuntime
    {
        // IL2CPP can call back only into a static method. The field keeps its delegate from being collected.
        private static readonly Native.sgr_register_function_function_delegate Callback = CallFunction;

        private readonly List<Registered> functions = new List<Registered>();
        private bool isInFunction;

        /// <summary>Apart from <see cref="Scratch"/>, which the call that ran the script is still using.</summary>
        internal Scratch Answers { get; } = new Scratch();

        /// <summary>
        /// Gives scripts a global function. With a dot in its name, as in <c>world.cast_ray</c>, it goes in a global table.
        /// Register it before the graphs that use it load.
        /// </summary>
        public void RegisterFunction(string name, GraphFunction function)
        {
            sgr_runtime* runtime = Begin();
            var registered = new Registered(this, function ?? throw new ArgumentNullException(nameof(function)));
            functions.Add(registered);
            Check(Native.sgr_register_function(runtime, Scratch.Put(name), Callback, (void*)registered.Handle));
        }

        [MonoPInvokeCallback(typeof(Native.sgr_register_function_function_delegate))]
        private static void CallFunction(sgr_call* call, void* user)
        {
            var registered = (Registered)GCHandle.FromIntPtr((IntPtr)user).Target!;
            GraphRuntime runtime = registered.Runtime;
            runtime.isInFunction = true;
            try
            {
                registered.Function(new GraphCall(call, runtime));
            }
            catch (Exception exception)
            {
                Native.sgr_fail(call, runtime.Answers.Cleared().Put($"{exception.GetType().Name}: {exception.Message}", out _));
            }
            finally
            {
                runtime.isInFunction = false;
            }
        }

        private void RefuseInFunction()
        {
            if (isInFunction)
            {
                throw new GraphException(GraphError.Busy, "the runtime cannot be used from a function that a script has called");
            }
        }

        private void FreeFunctions()
        {
            functions.ForEach(function => GCHandle.FromIntPtr(function.Handle).Free());
            functions.Clear();
            Answers.Dispose();
        }

        private sealed class Registered
        {
            public Registered(GraphRuntime runtime, GraphFunction function)
            {
                (Runtime, Function) = (runtime, function);
                // Weak, so that a runtime that is never disposed of can still be collected.
                Handle = GCHandle.ToIntPtr(GCHandle.Alloc(this, GCHandleType.Weak));
            }

            public GraphRuntime Runtime { get; }

            public GraphFunction Function { get; }

            public IntPtr Handle { get; }
        }
    }

    /// <summary>IL2CPP knows this attribute by its name, so the library needs no reference to Unity.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
