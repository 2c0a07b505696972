#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Stategraph
{
    /// <summary>What a value holds.</summary>
    public enum ValueKind
    {
        /// <summary>Nothing.</summary>
        Nil = 0,
        /// <summary>True or false.</summary>
        Bool = 1,
        /// <summary>An integer.</summary>
        Whole = 2,
        /// <summary>A float.</summary>
        Real = 3,
        /// <summary>A string.</summary>
        Text = 4,
        /// <summary>A Lua string that is not UTF-8.</summary>
        Bytes = 5,
        /// <summary>A table whose keys are 1 to n, or an empty one.</summary>
        List = 6,
        /// <summary>Any other table.</summary>
        Map = 7,
    }

    /// <summary>
    /// A payload or a var. Numbers, strings, arrays, lists and dictionaries convert to it. It wraps a collection without
    /// copying, so one that is filled again for each call makes no garbage.
    /// </summary>
    public readonly struct Value
    {
        internal Value(ValueKind kind, long bits, object? contents = null)
        {
            Kind = kind;
            Bits = bits;
            Contents = contents;
        }

        /// <summary>No value.</summary>
        public static Value Nil => default;

        /// <summary>What it holds.</summary>
        public ValueKind Kind { get; }

        /// <summary>Whether it holds nothing.</summary>
        public bool IsNil => Kind == ValueKind.Nil;

        /// <summary>The items of a list. Anything else has none.</summary>
        public IReadOnlyList<Value> Items => Contents as IReadOnlyList<Value> ?? Array.Empty<Value>();

        /// <summary>The keys and values of a map. Anything else has none.</summary>
        public IEnumerable<KeyValuePair<Value, Value>> Entries => Contents switch
        {
            KeyValuePair<Value, Value>[] entries => entries,
            Dictionary<string, Value> fields => fields.Select(field => new KeyValuePair<Value, Value>(field.Key, field.Value)),
            _ => Array.Empty<KeyValuePair<Value, Value>>(),
        };

        internal long Bits { get; }

        internal object? Contents { get; }

        /// <summary>A map's value under a string key, or nil.</summary>
        public Value this[string key] => Entries.FirstOrDefault(entry => key.Equals(entry.Key.Contents)).Value;

        /// <summary>Wraps a truth.</summary>
        public static implicit operator Value(bool truth) => new Value(ValueKind.Bool, truth ? 1 : 0);

        /// <summary>Wraps an integer.</summary>
        public static implicit operator Value(long number) => new Value(ValueKind.Whole, number);

        /// <summary>Wraps a float.</summary>
        public static implicit operator Value(double number) => new Value(ValueKind.Real, BitConverter.DoubleToInt64Bits(number));

        /// <summary>Wraps a string.</summary>
        public static implicit operator Value(string? text) => Wrap(ValueKind.Text, text);

        /// <summary>Wraps bytes.</summary>
        public static implicit operator Value(byte[]? bytes) => Wrap(ValueKind.Bytes, bytes);

        /// <summary>Wraps a list.</summary>
        public static implicit operator Value(Value[]? items) => Wrap(ValueKind.List, items);

        /// <summary>Wraps a list.</summary>
        public static implicit operator Value(List<Value>? items) => Wrap(ValueKind.List, items);

        /// <summary>Wraps a map with string keys.</summary>
        public static implicit operator Value(Dictionary<string, Value>? fields) => Wrap(ValueKind.Map, fields);

        /// <summary>Wraps a map with any keys.</summary>
        public static implicit operator Value(KeyValuePair<Value, Value>[]? entries) => Wrap(ValueKind.Map, entries);

        /// <summary>Its truth. Like the other conversions, it throws a <see cref="GraphException"/> for another kind.</summary>
        public bool AsBool() => Kind == ValueKind.Bool ? Bits != 0 : throw IsNot("true or false");

        /// <summary>An integer, or a float that is exactly one.</summary>
        public long AsLong() => Kind switch
        {
            ValueKind.Whole => Bits,
            ValueKind.Real when AsDouble() % 1 == 0 && Math.Abs(AsDouble()) < long.MaxValue => (long)AsDouble(),
            _ => throw IsNot("a whole number"),
        };

        /// <summary>The same, if it fits.</summary>
        public int AsInt() => AsLong() == (int)AsLong() ? (int)AsLong() : throw IsNot("an int");

        /// <summary>Any number.</summary>
        public double AsDouble() => Kind switch
        {
            ValueKind.Whole => Bits,
            ValueKind.Real => BitConverter.Int64BitsToDouble(Bits),
            _ => throw IsNot("a number"),
        };

        /// <summary>Any number.</summary>
        public float AsFloat() => (float)AsDouble();

        /// <summary>Its text.</summary>
        public string AsString() => Contents as string ?? throw IsNot("a string");

        /// <summary>Its bytes.</summary>
        public byte[] AsBytes() => Contents as byte[] ?? throw IsNot("bytes");

        /// <summary>For people to read.</summary>
        public override string ToString() => Kind switch
        {
            ValueKind.Bool => AsBool() ? "true" : "false",
            ValueKind.Whole => Bits.ToString(CultureInfo.InvariantCulture),
            ValueKind.Real => AsDouble().ToString("R", CultureInfo.InvariantCulture),
            ValueKind.Text => $"\"{AsString()}\"",
            ValueKind.Bytes => $"<{AsBytes().Length} bytes>",
            ValueKind.List => $"[{string.Join(", ", Items)}]",
            ValueKind.Map => $"{{{string.Join(", ", Entries.Select(entry => $"{entry.Key}: {entry.Value}"))}}}",
            _ => "nil",
        };

        private static Value Wrap(ValueKind kind, object? contents) => contents == null ? Nil : new Value(kind, 0, contents);

        private GraphException IsNot(string wanted) =>
            new GraphException(GraphError.BadValue, $"{(Kind >= ValueKind.List ? "a table" : ToString())} is not {wanted}");
    }
}
