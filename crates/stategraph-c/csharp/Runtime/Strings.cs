#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Stategraph
{
    /// <summary>Turns the runtime's text into strings, without garbage for short ones that it has seen.</summary>
    internal sealed unsafe class Strings
    {
        private const int MaxLength = 128;

        // Scripts can make up names without end, so the cache starts over at this size.
        private const int Capacity = 1 << 14;

        private readonly Dictionary<ulong, Entry> known = new Dictionary<ulong, Entry>();

        public string? Get(byte* text)
        {
            if (text == null)
            {
                return null;
            }
            int length = 0;
            while (text[length] != 0)
            {
                length++;
            }
            return Get(text, length);
        }

        public string Get(byte* text, int length)
        {
            if (length > MaxLength)
            {
                return Encoding.UTF8.GetString(text, length);
            }
            ulong hash = 0;
            for (int place = 0; place < length; place++)
            {
                hash = unchecked((hash * 257) + text[place]);
            }
            if (known.TryGetValue(hash, out Entry? entry) && entry.Matches(text, length))
            {
                return entry.Text;
            }
            if (known.Count >= Capacity)
            {
                known.Clear();
            }
            return (known[hash] = new Entry(new ReadOnlySpan<byte>(text, length).ToArray())).Text;
        }

        private sealed class Entry
        {
            private readonly byte[] bytes;

            public Entry(byte[] bytes) => (this.bytes, Text) = (bytes, Encoding.UTF8.GetString(bytes));

            public string Text { get; }

            public bool Matches(byte* text, int length)
            {
                int same = 0;
                while (same < length && same < bytes.Length && bytes[same] == text[same])
                {
                    same++;
                }
                return same == length && same == bytes.Length;
            }
        }
    }
}
