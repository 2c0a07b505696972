-- Routes: how a table or a function is reached from a program's modules. No script code runs here.
--
-- A route is a module's name and then steps, parted by tabs. The globals are the module "". Saves store routes,
-- so their form is frozen.
--
--   .key   a field        =name  one of the module's locals, only as the first step
--   #1     a list's item  :name  a function's upvalue
--   ^      a metatable

---@type stategraph.Native, stategraph.Core
local native, core = ...

local next, rawequal, rawget, tonumber, type = next, rawequal, rawget, tonumber, type
local find, gmatch, match, sub, format = string.find, string.gmatch, string.match, string.sub, string.format
local metatable_of, module_of, upvalue = native.metatable, native.module_of, native.upvalue
local instance_meta, shared, standard = core.instance_meta, core.shared, core.standard

local METAMETHODS = {}
for name in gmatch("index newindex call tostring pairs len concat eq lt le unm add sub mul div idiv mod pow", "%a+") do
  METAMETHODS["__" .. name] = true
end

---Whether a table's shape shows that objects are made from it: it is a metatable, or calling it makes one.
---@param value table
---@return boolean
function core.makes_objects(value)
  for key in next, value do
    if METAMETHODS[key] then return true end
  end
  local meta = metatable_of(value)
  return meta ~= nil and rawget(meta, "__call") ~= nil and not rawequal(rawget(meta, "__index"), meta)
end

---@param value table
---@return boolean
function core.holds_function(value)
  for _, item in next, value do
    if type(item) == "function" then return true end
  end
  return false
end

---A module may keep an object, or `shared`. What those hold came about in play, and a fresh load will not have it.
---@param value table
---@return boolean
local function is_play_data(value)
  local meta = metatable_of(value)
  if meta == nil then return rawequal(value, shared) end
  return rawequal(meta, instance_meta) or not (core.holds_function(value) or core.makes_objects(value))
end

---Calls `visit` with each table or function that is one step from the value.
---@param program stategraph.Modules
---@param value table|function
---@param visit fun(child: table|function, mark: string, key: string|integer)
local function for_each_step(program, value, visit)
  local function offer(child, mark, key)
    local kind = type(child)
    if kind == "table" or kind == "function" then visit(child, mark, key) end
  end
  if type(value) == "function" then
    for number = 1, module_of(value) and 255 or 0 do
      local name, child = upvalue(value, number)
      if not name then return end
      if name ~= "_ENV" then offer(child, ":", name) end
    end
    return
  end
  local is_globals = rawequal(value, program.globals)
  if not is_globals and is_play_data(value) then return end
  for key, child in next, value do
    if type(key) == "string" then
      local is_built_in = is_globals and (standard[key] or key == "require" or key == "_G")
      if not is_built_in and not find(key, "%c") then offer(child, ".", key) end
    elseif type(key) == "number" and key % 1 == 0 and key > 0 and key < 2 ^ 31 then
      offer(child, "#", format("%d", key))
    end
  end
  if not is_globals then offer(metatable_of(value), "^", "") end
end

core.for_each_step = for_each_step

---The locals that a module's own functions use. A name that stands for several values gives false.
---@param program stategraph.Modules
---@param module string
---@return table<string, table|function|false>
function core.locals_of(program, module)
  program.locals = program.locals or {}
  if program.locals[module] then return program.locals[module] end
  local locals, seen, pending = {}, {}, {}
  local function reach(value, mark, name)
    if mark == ":" then locals[name] = (locals[name] == nil or rawequal(locals[name], value)) and value end
    if not seen[value] then seen[value], pending[#pending + 1] = true, value end
  end
  local own = program.loaded[module]
  if type(own) == "table" or type(own) == "function" then reach(own) end
  reach(program.globals)
  for _, other in next, program.loaded do seen[other] = true end
  while #pending > 0 do
    local value = pending[#pending]
    pending[#pending] = nil
    local home = type(value) == "table" and module or module_of(value)
    if home == module or home == module .. ".init" then for_each_step(program, value, reach) end
  end
  program.locals[module] = locals
  return locals
end

---@param value any
---@param mark string
---@param key string
---@return any
local function take_step(value, mark, key)
  if type(value) == "table" then
    if mark == "^" then return metatable_of(value) end
    return rawget(value, mark == "#" and tonumber(key) or key)
  end
  for number = 1, type(value) == "function" and 255 or 0 do
    local name, child = upvalue(value, number)
    if name == key or not name then return child end
  end
  return nil
end

---@param program stategraph.Modules
---@param route string
---@return any
function core.follow_route(program, route)
  local module = match(route, "^[^\t]*")
  local value = module == "" and program.globals or program.loaded[module]
  if value == nil then return nil end
  for step in gmatch(route, "\t([^\t]+)") do
    local mark, key = sub(step, 1, 1), sub(step, 2)
    if mark == "=" then value = core.locals_of(program, module)[key] else value = take_step(value, mark, key) end
  end
  return value
end
