-- The methods of `self` that copy tables. Those that wait are in `keeping/tasks.lua`.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local error, next, rawequal, rawget, setmetatable, type = error, next, rawequal, rawget, setmetatable, type

local methods, inner, instance_meta = native.methods, native.inner, core.instance_meta
instance_meta.__index, instance_meta.__metatable = methods, false

---Whether a value is, or was, an instance's `self`.
---@return boolean
local function is_instance(value) return rawequal(native.metatable(value), instance_meta) end

local METAMETHODS = {}
for name in ("index newindex call tostring pairs len concat eq lt le unm add sub mul div idiv mod pow"):gmatch("%a+") do
  METAMETHODS["__" .. name] = true
end

---Whether a table's shape shows that objects are made from it: it is a metatable, or calling it makes one.
---@param value table
---@return boolean
function core.makes_objects(value)
  for key in next, value do
    if METAMETHODS[key] then return true end
  end
  local meta = native.metatable(value)
  return meta ~= nil and rawget(meta, "__call") ~= nil and not rawequal(rawget(meta, "__index"), meta)
end

local MAX_DEPTH = 64

-- Instances, classes, functions and userdata go by reference.
---@param copies table<table, table|false> false while a table is still being copied
---@param depth integer
---@return any copy
---@return string? problem
local function copy(value, copies, depth)
  if type(value) ~= "table" or is_instance(value) or core.makes_objects(value) then return value end
  if copies[value] then return copies[value] end
  if copies[value] == false then return nil, "the payload is cyclic" end
  if depth > MAX_DEPTH then return nil, "the payload is nested more than " .. MAX_DEPTH .. " deep" end
  local result, meta = {}, native.metatable(value)
  copies[value] = false
  for key, item in next, value do
    local own, problem = copy(item, copies, depth + 1)
    if problem then return nil, problem end
    result[key] = own
  end
  copies[value] = meta and setmetatable(result, meta) or result
  return result
end

for _, method in ipairs({ "send_to", "send_command_to" }) do
  local post = inner[method]
  methods[method] = function(self, id, name, payload)
    local own, problem = copy(payload, {}, 1)
    if problem then error(problem, 2) end
    return (post(self, id, name, own))
  end
end

function methods.spawn_child(self, graph, vars, options)
  local own, problem = copy({ vars, options }, {}, 0)
  if problem then error(problem, 2) end
  local id
  id, problem = native.wrapped.spawn_child(self, graph, own[1], own[2])
  if problem then error(problem, 2) end
  return id
end

core.methods, core.make_data = methods, native.make_data
