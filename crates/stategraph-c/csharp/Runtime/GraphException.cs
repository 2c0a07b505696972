#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Stategraph
{
    /// <summary>Why a call failed. Later versions may add to these.</summary>
    public enum GraphError
    {
        /// <summary>Something is null, or a number or a path is out of range.</summary>
        BadArgument = 1,
        /// <summary>The instance was despawned.</summary>
        StaleId = 2,
        /// <summary>There is no such graph, state or clock.</summary>
        UnknownName = 3,
        /// <summary>A graph or a script has errors.</summary>
        CannotLoad = 4,
        /// <summary>A value is of the wrong kind, or is not plain data.</summary>
        BadValue = 5,
        /// <summary>A save cannot be made or used.</summary>
        BadSave = 6,
        /// <summary>A file, a folder or a port cannot be used.</summary>
        IO = 7,
        /// <summary>The call came from a function that a script had called.</summary>
        Busy = 8,
        /// <summary>Any other failure.</summary>
        Failed = 9,
        /// <summary>A bug in the library.</summary>
        Panic = 10,
    }

    /// <summary>A call could not be carried out, and has changed nothing.</summary>
    public sealed class GraphException : Exception
    {
        internal GraphException(GraphError error, string message) : base(message) => Error = error;

        /// <summary>Why.</summary>
        public GraphError Error { get; }

        internal static unsafe GraphException Of(sgr_status status) =>
            new GraphException((GraphError)status, Marshal.PtrToStringUTF8((IntPtr)Native.sgr_message())!);
    }
}
