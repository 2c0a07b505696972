-- Routes: how a value was reached from a program's modules when they had loaded. No script code runs here.
--
-- A route is a root and then steps, parted by tabs. The root is a module's name, "" for the globals, or `/` and a
-- state's name for its `data`. Saves store routes, so their form is frozen.
--
--   .key    a field                =name  one of the module's locals, only as the first step
--   #label  a list's item          :name  what a function captured
--   %value  another plain key      @text  a key that is a table or a function, by its address
--   ^       a metatable

---@type stategraph.Native, stategraph.Core
local native, core = ...

local ipairs, next, rawequal, rawget, tonumber, tostring, type =
  ipairs, next, rawequal, rawget, tonumber, tostring, type
local byte, char, find, format, gmatch = string.byte, string.char, string.find, string.format, string.gmatch
local gsub, match, sub = string.gsub, string.match, string.sub
local baseline_of, code_of, CELL = core.baseline_of, core.code_of, core.CELL

---@param text string
---@return string
function core.escape(text)
  return (gsub(text, "[%c\\]", function(it) return format("\\%03d", byte(it)) end))
end

---@param text string
---@return string
local function unescape(text)
  return (gsub(text, "\\([012]%d%d)", function(it) return char(tonumber(it) % 256) end))
end

---@return string? text nil unless the value is plain
function core.spell(value)
  if type(value) == "string" then return '"' .. core.escape(value) end
  if type(value) == "boolean" then return tostring(value) end
  if type(value) ~= "number" then return nil end
  return rawget(math, "type") and math.type(value) == "integer" and format("%d", value) or format("%.17g", value)
end

---@alias stategraph.StepVisitor fun(child: any, mark: string, key: any)

---A cell has a route of its own, and what is in it has the route that it would have with no cell.
---@param program stategraph.Program
---@param locals table<string, any>
---@param mark string
---@param visit stategraph.StepVisitor
local function for_each_local(program, locals, mark, visit)
  for _, name in ipairs((native.sorted_keys(locals))) do
    visit(locals[name], mark, name)
    local cell = sub(name, 1, #CELL) == CELL and baseline_of(program, locals[name])
    if cell then visit(cell[match(name, "[^']*", #CELL + 1)], mark, sub(name, #CELL + 1)) end
  end
end

---Calls `visit` with each value that is one step from another, in a fixed order.
---@param program stategraph.Program
---@param visit stategraph.StepVisitor
function core.for_each_step(program, holder, visit)
  local code, unit = code_of(holder)
  if code then return for_each_local(program, core.captures_of(holder, code, unit), ":", visit) end
  local fields, meta = baseline_of(program, holder)
  if not fields then return end
  local keys, ordered = native.sorted_keys(fields)
  local length = 0
  while fields[length + 1] ~= nil do
    length = length + 1
  end
  for place, key in ipairs(program.locals_of[holder] and {} or keys) do
    local is_listed = type(key) == "number" and key % 1 == 0 and key >= 1 and key <= length
    local is_word = type(key) == "string" and not find(key, "%c")
    visit(fields[key], place > ordered and "@" or is_listed and "#" or is_word and "." or "%", key)
  end
  if program.locals_of[holder] then for_each_local(program, fields, "=", visit) end
  visit(meta, "^", "")
end

---@param program stategraph.Program
---@param locals table<string, any>
---@param name string
local function local_named(program, locals, name)
  local cell = baseline_of(program, locals[CELL .. name])
  if cell then return cell[match(name, "[^']*")] end
  return locals[name]
end

---Saves of format 2 also write `=name` for a local of a function that ran as the module loaded.
---@param program stategraph.Program
---@param unit stategraph.Unit
---@param name string
local function any_local_named(program, unit, name)
  for value in next, core.places_of(program) do
    local found = select(2, code_of(value)) == unit and local_named(program, native.upvalues(value), name)
    if found then return found end
  end
  return nil
end

---@param program stategraph.Program
---@param mark string
---@param key any
local function take_step(program, holder, mark, key)
  if mark == ":" then return code_of(holder) and local_named(program, native.upvalues(holder), key) or nil end
  local fields, meta = baseline_of(program, holder)
  if not fields or mark == "^" then return meta end
  if mark == "#" then
    key = core.find_item(program, holder, key)
  elseif mark == "@" then
    key = core.look_up(program, unescape(key))
  elseif mark == "%" then
    key = sub(key, 1, 1) == '"' and unescape(sub(key, 2)) or tonumber(key) or key == "true"
  end
  return fields[key]
end

---@param program stategraph.Program
---@param route string
---@return any
function core.follow_route(program, route)
  local root = match(route, "^[^\t]*")
  local value = root == "" and program.globals or program.loaded[root]
  if sub(root, 1, 1) == "/" and program.find_data then value = program.find_data(program, sub(root, 2)) end
  core.index_tables(program)
  for mark, key in gmatch(route, "\t([^\t])([^\t]*)") do
    local unit = mark == "=" and program.units[root]
    if unit then
      value = local_named(program, unit.locals, key)
      if value == nil then value = any_local_named(program, unit, key) end
    else
      value = mark ~= "=" and take_step(program, value, mark, key) or nil
    end
  end
  return not rawequal(value, core.shared) and value or nil
end
