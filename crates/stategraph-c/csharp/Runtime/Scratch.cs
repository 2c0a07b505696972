#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Stategraph
{
    /// <summary>Unmanaged memory for the arguments of one call.</summary>
    internal sealed unsafe class Scratch : IDisposable
    {
        private const int MaxDepth = 64;
        private const int Alignment = 8;

        private readonly List<IntPtr> outgrown = new List<IntPtr>();
        private IntPtr block;
        private long size;
        private long used;

        public Scratch Cleared()
        {
            foreach (IntPtr old in outgrown)
            {
                Marshal.FreeHGlobal(old);
            }
            outgrown.Clear();
            used = 0;
            return this;
        }

        public void Dispose()
        {
            Cleared();
            Marshal.FreeHGlobal(block);
            (block, size) = (IntPtr.Zero, 0);
        }

        public void* Take(long bytes)
        {
            bytes = (bytes / Alignment + 1) * Alignment;
            if (used + bytes > size)
            {
                long larger = Math.Max(2 * size, Math.Max(bytes, 1024));
                IntPtr next = Marshal.AllocHGlobal((IntPtr)larger);
                outgrown.Add(block);
                (block, size, used) = (next, larger, 0);
            }
            used += bytes;
            return (byte*)block + used - bytes;
        }

        /// <summary>Null stays null, which the library refuses where it must.</summary>
        public byte* Put(string? name)
        {
            if (name != null && name.Contains('\0'))
            {
                throw new GraphException(GraphError.BadArgument, "a name or a path cannot hold the character \\0");
            }
            return name == null ? null : Put(name, out _);
        }

        public byte* Put(string text, out int length)
        {
            int room = Encoding.UTF8.GetMaxByteCount(text.Length);
            var start = (byte*)Take(room + 1L);
            length = Encoding.UTF8.GetBytes(text, new Span<byte>(start, room));
            start[length] = 0;
            return start;
        }

        public byte* Put(ReadOnlySpan<byte> bytes)
        {
            var start = (byte*)Take(bytes.Length);
            bytes.CopyTo(new Span<byte>(start, bytes.Length));
            return start;
        }

        public sgr_value Convert(Value value, int depth = 0)
        {
            if (value.Kind >= ValueKind.List && depth >= MaxDepth)
            {
                throw new GraphException(GraphError.BadValue, $"the value nests more than {MaxDepth} levels deep");
            }
            var native = new sgr_value { kind = (uint)value.Kind };
            int length = 0;
            switch (value.Contents)
            {
                case null:
                    native.data.integer = value.Bits;
                    break;
                case string text:
                    native.data.text = Put(text, out length);
                    break;
                case byte[] bytes:
                    native.data.text = Put(bytes);
                    length = bytes.Length;
                    break;
                case IReadOnlyList<Value> items:
                    native.data.items = (sgr_value*)Take((long)items.Count * sizeof(sgr_value));
                    for (; length < items.Count; length++)
                    {
                        native.data.items[length] = Convert(items[length], depth + 1);
                    }
                    break;
                case Dictionary<string, Value> fields:
                    native.data.entries = (sgr_entry*)Take((long)fields.Count * sizeof(sgr_entry));
                    foreach (KeyValuePair<string, Value> field in fields)
                    {
                        native.data.entries[length++] = Entry(field.Key, field.Value, depth + 1);
                    }
                    break;
                case KeyValuePair<Value, Value>[] entries:
                    native.data.entries = (sgr_entry*)Take((long)entries.Length * sizeof(sgr_entry));
                    foreach (KeyValuePair<Value, Value> entry in entries)
                    {
                        native.data.entries[length++] = Entry(entry.Key, entry.Value, depth + 1);
                    }
                    break;
            }
            native.length = (nuint)length;
            return native;
        }

        private sgr_entry Entry(Value key, Value value, int depth) =>
            new sgr_entry { key = Convert(key, depth), value = Convert(value, depth) };
    }
}
