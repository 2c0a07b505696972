#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Stategraph
{
    public sealed unsafe partial class GraphRuntime
    {
        /// <summary>Reads some vars of many instances. <c>values</c> has all those of the first, then all those of the next.</summary>
        public void ReadVars(ReadOnlySpan<GraphInstance> crowd, ReadOnlySpan<string> vars, Span<float> values)
        {
            fixed (float* start = values)
            {
                Check(Native.sgr_read_floats(Begin(), Crowd(crowd, vars, values.Length), start));
            }
        }

        /// <summary>Writes some vars of many instances. <c>values</c> has all those of the first, then all those of the next.</summary>
        public void WriteVars(ReadOnlySpan<GraphInstance> crowd, ReadOnlySpan<string> vars, ReadOnlySpan<float> values)
        {
            fixed (float* start = &At(values, 0))
            {
                Check(Native.sgr_write_floats(Begin(), Crowd(crowd, vars, values.Length), start));
            }
        }

        /// <summary>Reads some vars of many instances. <c>values</c> has all those of the first, then all those of the next.</summary>
        public void ReadVars(ReadOnlySpan<GraphInstance> crowd, ReadOnlySpan<string> vars, Span<double> values)
        {
            fixed (double* start = values)
            {
                Check(Native.sgr_read_doubles(Begin(), Crowd(crowd, vars, values.Length), start));
            }
        }

        /// <summary>Writes some vars of many instances. <c>values</c> has all those of the first, then all those of the next.</summary>
        public void WriteVars(ReadOnlySpan<GraphInstance> crowd, ReadOnlySpan<string> vars, ReadOnlySpan<double> values)
        {
            fixed (double* start = &At(values, 0))
            {
                Check(Native.sgr_write_doubles(Begin(), Crowd(crowd, vars, values.Length), start));
            }
        }

        /// <summary>Reads some vars of many instances. <c>values</c> has all those of the first, then all those of the next.</summary>
        public void ReadVars(ReadOnlySpan<GraphInstance> crowd, ReadOnlySpan<string> vars, Span<long> values)
        {
            fixed (long* start = values)
            {
                Check(Native.sgr_read_ints(Begin(), Crowd(crowd, vars, values.Length), start));
            }
        }

        /// <summary>Writes some vars of many instances. <c>values</c> has all those of the first, then all those of the next.</summary>
        public void WriteVars(ReadOnlySpan<GraphInstance> crowd, ReadOnlySpan<string> vars, ReadOnlySpan<long> values)
        {
            fixed (long* start = &At(values, 0))
            {
                Check(Native.sgr_write_ints(Begin(), Crowd(crowd, vars, values.Length), start));
            }
        }

        // Mono 6.8 cannot find the indexer that .NET Standard gives a read-only span.
        private static ref T At<T>(ReadOnlySpan<T> items, int place) => ref MemoryMarshal.GetReference(items.Slice(place));

        private sgr_crowd Crowd(ReadOnlySpan<GraphInstance> crowd, ReadOnlySpan<string> vars, int values)
        {
            if ((long)crowd.Length * vars.Length != values)
            {
                throw new GraphException(GraphError.BadArgument, $"{values} values are not {vars.Length} each for {crowd.Length} instances");
            }
            var ids = (ulong*)Scratch.Take((long)crowd.Length * sizeof(ulong));
            for (int place = 0; place < crowd.Length; place++)
            {
                GraphInstance instance = At(crowd, place);
                ids[place] = instance.Runtime == this ? instance.Id : 0;
            }
            var names = (byte**)Scratch.Take((long)vars.Length * sizeof(byte*));
            for (int place = 0; place < vars.Length; place++)
            {
                names[place] = Scratch.Put(At(vars, place));
            }
            return new sgr_crowd { ids = ids, id_count = (nuint)crowd.Length, vars = names, var_count = (nuint)vars.Length };
        }
    }
}
