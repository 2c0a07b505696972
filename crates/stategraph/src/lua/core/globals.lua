-- A program's own globals.
--
-- Their real metatable lets the host's globals show through, so scripts never get it. What they get and set is
-- another table, the one shown, to which the real one passes on whatever the host has no global for.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local error, next, rawget, rawset, type = error, next, rawget, rawset, type
local copy, globals, setmetatable = native.copy, _G, setmetatable

-- Each program gets copies of these, so that what one adds to `math` no other sees.
---@type table<string, true>
local standard = {}
for name in next, globals do standard[name] = true end
standard.shared, standard._G = nil, nil
for name in next, core.host_names do standard[name] = nil end
core.standard = standard

---Makes the real metatable act as the shown one would.
---@param real table
---@param shown table
local function follow(real, shown)
  for event in next, real do real[event] = nil end
  for event, handler in next, shown do real[event] = handler end
  real.is_protected = real.__metatable ~= nil
  if not real.is_protected then real.__metatable = shown end

  function real.__index(own, name)
    local value = globals[name]
    if value ~= nil then return value end
    local index = rawget(shown, "__index")
    if type(index) == "function" then return index(own, name) end
    return index and index[name]
  end

  function real.__newindex(own, name, value)
    local new_index = globals[name] == nil and rawget(shown, "__newindex")
    if type(new_index) == "function" then return new_index(own, name, value) end
    if new_index then new_index[name] = value else rawset(own, name, value) end
  end
end

-- Until a script sets a metatable or writes to the one shown, the host's globals are found without a call.
---@param real table
local function reset(real)
  for event in next, real do real[event] = nil end
  real.__index = globals
  real.__metatable = setmetatable({}, {
    __newindex = function(shown, event, handler)
      rawset(shown, event, handler)
      if real.__metatable == shown then follow(real, shown) end
    end,
  })
end

---`setmetatable`, for a program's globals.
---@param own table
---@return table own
local function set_shown(own, meta)
  local real = native.metatable(own) --[[@as table]]
  if meta ~= nil and type(meta) ~= "table" then
    error("bad argument #2 to 'setmetatable' (nil or table expected)", 2)
  end
  if real.is_protected then error("cannot change a protected metatable", 2) end
  if meta then follow(real, meta) else reset(real) end
  return own
end

---@return table
function core.new_globals()
  local own, real = copy(standard), {}
  for name in next, standard do
    local value = rawget(globals, name)
    own[name] = type(value) == "table" and copy(value) or value
  end
  own._G, own.shared = own, core.shared
  reset(real)
  setmetatable(own, real)
  core.metatable_setters[own] = set_shown
  return own
end
