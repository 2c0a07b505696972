-- "min" is what Lua 5.4, Luau and LuaJIT have in common.
std = "min"
globals = { "shared" }
max_line_length = 120
include_files = { "scripts/**/*.lua", "crates/stategraph/src/lua/**/*.lua" }

-- The core runs before the sandbox is up, and builds it.
files["crates/stategraph/src/lua/core"] = { std = "max" }

-- Declarations have no bodies.
files["crates/stategraph/src/lua/definitions.lua"] = { unused = false }
