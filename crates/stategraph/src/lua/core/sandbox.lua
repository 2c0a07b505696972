-- Takes out of the standard library what reaches past the game, or past the budgets.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local error, getmetatable, select, setmetatable, tostring = error, getmetatable, select, setmetatable, tostring
local concat, move, rep, sub, tonumber = table.concat, table.move, string.rep, string.sub, tonumber
local cursor = core.cursor

---For each program's globals, whose real metatable stays: see `globals.lua`.
---@type table<table, fun(own: table, meta: any): table>
local metatable_setters = setmetatable({}, { __mode = "k" })
core.metatable_setters = metatable_setters

if core.backend == "lua54" then
  local field = native.field

  function _G.setmetatable(target, meta)
    -- Finalizers run where the time budget cannot interrupt them. Only on this backend do tables have any.
    if field(meta, "__gc") ~= nil then error("scripts cannot use __gc", 2) end
    local set = metatable_setters[target]
    if set then return set(target, meta) end
    return setmetatable(target, meta)
  end
else
  function _G.setmetatable(target, meta)
    -- LuaJIT cannot optimize a new table away once it has been used as a key.
    local set = getmetatable(target) ~= nil and metatable_setters[target]
    if set then return set(target, meta) end
    return setmetatable(target, meta)
  end
end

-- These two can loop in C for years without allocating.
rawset(string, "rep", function(text, count, separator)
  if text == "" and (separator == nil or separator == "") then return "" end
  return rep(text, count, separator)
end)

rawset(table, "move", function(from, first, last, at, to)
  if (tonumber(last) or 0) * 1.0 - (tonumber(first) or 0) > 2 ^ 26 then error("too many elements to move", 2) end
  return move(from, first, last, at, to or from)
end)

function _G.print(...)
  local parts = { ... }
  for place = 1, select("#", ...) do parts[place] = tostring(parts[place]) end
  native.log(cursor[1], concat(parts, "\t"))
end

-- The same spelling on every backend.
rawset(table, "unpack", rawget(table, "unpack") or rawget(_G, "unpack"))

rawset(_G, "shared", core.shared)

if core.trusted then return end

for _, name in ipairs({ "dofile", "jit", "loadfile", "module" }) do rawset(_G, name, nil) end
rawset(string, "dump", nil)
-- Its userdata can have finalizers.
if core.backend == "luajit" then rawset(_G, "newproxy", nil) end

if rawget(_G, "warn") then
  rawset(_G, "warn", function(first, ...)
    local is_control = select("#", ...) == 0 and sub(first, 1, 1) == "@"
    if not is_control then native.log(cursor[1], "warning: " .. concat({ first, ... })) end
  end)
end

-- The collector is the host's, so these do nothing, and give what they would if it were as Lua sets it up.
local IGNORED_OPTIONS = {
  generational = "incremental", incremental = "incremental", isrunning = true, restart = 0, setpause = 200,
  setstepmul = 100, step = true, stop = 0,
}

local collect = collectgarbage
rawset(_G, "collectgarbage", function(option)
  if option == nil or option == "collect" or option == "count" then return collect(option or "collect") end
  return IGNORED_OPTIONS[option]
    or error("bad argument #1 to 'collectgarbage' (invalid option '" .. tostring(option) .. "')", 2)
end)
