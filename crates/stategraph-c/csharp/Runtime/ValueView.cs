#nullable enable
using System;
using System.Collections.Generic;

namespace Stategraph
{
    /// <summary>A value in the runtime's memory, which is read without garbage. To keep it, call <see cref="ToValue"/>.</summary>
    public readonly unsafe ref struct ValueView
    {
        private readonly sgr_value value;
        private readonly Strings strings;

        internal ValueView(sgr_value value, Strings strings)
        {
            this.value = value;
            this.strings = strings;
        }

        /// <summary>What it holds.</summary>
        public ValueKind Kind => (ValueKind)value.kind;

        /// <summary>Whether it holds nothing.</summary>
        public bool IsNil => Kind == ValueKind.Nil;

        /// <summary>The size of a list or a map. Anything else has 0.</summary>
        public int Count => Kind >= ValueKind.List ? Length : 0;

        private int Length => (int)value.length;

        /// <summary>A list's item, counted from 0, or nil.</summary>
        public ValueView this[int place] =>
            Kind == ValueKind.List && place >= 0 && place < Length ? View(value.data.items[place]) : default;

        /// <summary>A map's value under a string key, or nil.</summary>
        public ValueView this[string key]
        {
            get
            {
                for (int place = 0; Kind == ValueKind.Map && place < Length; place++)
                {
                    ValueView own = View(value.data.entries[place].key);
                    if (own.Kind == ValueKind.Text && own.AsString() == key)
                    {
                        return View(value.data.entries[place].value);
                    }
                }
                return default;
            }
        }

        /// <inheritdoc cref="Value.AsBool"/>
        public bool AsBool() => ToValue().AsBool();

        /// <inheritdoc cref="Value.AsLong"/>
        public long AsLong() => ToValue().AsLong();

        /// <inheritdoc cref="Value.AsInt"/>
        public int AsInt() => ToValue().AsInt();

        /// <inheritdoc cref="Value.AsDouble"/>
        public double AsDouble() => ToValue().AsDouble();

        /// <inheritdoc cref="Value.AsFloat"/>
        public float AsFloat() => ToValue().AsFloat();

        /// <inheritdoc cref="Value.AsString"/>
        public string AsString() => ToValue().AsString();

        /// <summary>Copies it.</summary>
        public Value ToValue()
        {
            switch (Kind)
            {
                case ValueKind.Text:
                    return strings.Get(value.data.text, Length);
                case ValueKind.Bytes:
                    return new ReadOnlySpan<byte>(value.data.text, Length).ToArray();
                case ValueKind.List:
                    var items = new Value[Length];
                    for (int place = 0; place < items.Length; place++)
                    {
                        items[place] = this[place].ToValue();
                    }
                    return items;
                case ValueKind.Map:
                    var entries = new KeyValuePair<Value, Value>[Length];
                    for (int place = 0; place < entries.Length; place++)
                    {
                        sgr_entry entry = value.data.entries[place];
                        entries[place] = new KeyValuePair<Value, Value>(View(entry.key).ToValue(), View(entry.value).ToValue());
                    }
                    return entries;
                default:
                    return new Value(Kind, value.data.integer);
            }
        }

        /// <summary>For people to read.</summary>
        public override string ToString() => ToValue().ToString();

        private ValueView View(sgr_value inner) => new ValueView(inner, strings);
    }
}
