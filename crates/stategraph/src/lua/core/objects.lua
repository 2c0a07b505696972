-- Finds where play data refers to classes, and points it at their new versions. No script code runs here.
--
-- An object is a table with a metatable. A module's functions count only inside one.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local match, next, rawequal, rawget, select, sort, type = string.match, next, rawequal, rawget, select, table.sort, type
local metatable_of, next_reference = native.metatable, native.next_reference
local address_of, addresses = core.address_of, core.addresses
local index_of, instance_meta = core.index_of, core.instance_meta

-- These stand where a key would.
local METATABLE, KEY = {}, {}

---Calls `scan` with `shared`, each instance, and the list of all `mem`s, args and payloads, until it gives true.
---@param scan fun(holder: table): boolean?
---@return boolean
local function scan_roots(scan)
  for _, instance in next, core.selfs do
    if instance and next_reference(instance) ~= nil and scan(instance) then return true end
  end
  return scan(core.shared) or scan(core.values) or false
end

---@return table<stategraph.Program, true>
local function programs_with_tasks()
  local programs = {}
  for _, value in next, core.values do
    if core.task_programs[value] then programs[core.task_programs[value]] = true end
  end
  return programs
end

---A quick look, for the usual reload that has none. A task may make objects after the reload, with old classes.
---@return boolean
function core.may_have_objects()
  if next(programs_with_tasks()) then return true end
  local seen, pending = { [core.shared] = true }, {}
  local function reach(value)
    if type(value) == "table" and not seen[value] and not index_of[value] then
      seen[value], pending[#pending + 1] = true, value
    end
  end
  return scan_roots(function(root)
    for key, value in next_reference, root do
      reach(key)
      reach(value)
    end
    while #pending > 0 do
      local holder = pending[#pending]
      pending[#pending] = nil
      if metatable_of(holder) then return true end
      for key, value in next_reference, holder do
        if type(value) == "function" then return true end
        reach(key)
        reach(value)
      end
    end
  end)
end

---The uses of one class or function.
---@class stategraph.Uses
---@field address string
---@field value table|function
---@field is_in_play boolean? whether play data has it, and not only the old code that tasks run
---@field [integer] any in pairs: a table and a key, or a function and an upvalue's number

---@alias stategraph.NoteUse fun(address: string, value: any, holder: table|function, key: any): stategraph.Uses

---@param note stategraph.NoteUse
---@return boolean has_strays whether objects hold functions that have no address
local function find_in_play(note)
  ---@type table<table, "outside"|"inside">
  local seen, pending = { [core.shared] = "inside" }, {}
  local plain_addresses, has_strays = {}, false

  local function reach(value, holder, key, is_inside)
    local kind = type(value)
    if kind ~= "table" and not (kind == "function" and is_inside) then return end
    if addresses[value] then
      local is_prototype = key == METATABLE or key == "__index"
      if plain_addresses[value] == nil then plain_addresses[value] = address_of(value, false) or false end
      local address = plain_addresses[value] or (is_prototype and address_of(value, true))
      if address then
        note(address, value, holder, key).is_in_play = true
        return
      end
    end
    if kind == "function" then
      has_strays = true
    elseif not index_of[value] and (not seen[value] or (is_inside and seen[value] == "outside")) then
      seen[value], pending[#pending + 1] = is_inside and "inside" or "outside", value
    end
  end

  local function scan(holder, is_inside)
    for key, value in next_reference, holder do
      reach(key, holder, KEY, is_inside)
      reach(value, holder, key, is_inside)
    end
  end

  scan_roots(function(root)
    scan(root, false)
    while #pending > 0 do
      local holder = pending[#pending]
      pending[#pending] = nil
      local meta = metatable_of(holder)
      if meta and not rawequal(meta, instance_meta) then
        seen[holder] = "inside"
        reach(meta, holder, METATABLE, true)
      end
      scan(holder, seen[holder] == "inside")
    end
  end)
  return has_strays
end

---A task that outlives a reload runs old code, which must agree with the objects on what their classes are.
---@param program stategraph.Program
---@param note stategraph.NoteUse
local function find_in_code(program, note)
  local seen, pending = { [core.shared] = true }, { program.loaded, program.globals }
  local function reach(value, holder, key)
    local kind = type(value)
    local address = kind == "table" and addresses[value] and core.makes_objects(value) and address_of(value, true)
    if address then
      note(address, value, holder, key)
    elseif (kind == "table" or (kind == "function" and native.module_of(value))) and not seen[value] then
      seen[value], pending[#pending + 1] = true, not index_of[value] and value or nil
    end
  end
  while #pending > 0 do
    local holder = pending[#pending]
    pending[#pending] = nil
    if type(holder) == "table" then
      for key, value in next_reference, holder do reach(value, holder, key) end
      if not rawequal(holder, program.globals) then reach(metatable_of(holder), holder, METATABLE) end
    else
      for number = 1, 255 do
        local name, value = native.upvalue(holder, number)
        if not name then break end
        reach(value, holder, number)
      end
    end
  end
end

---@param graphs table<string, true> those that are about to reload
---@return table<string, stategraph.Uses[]> uses by graph, sorted by address
---@return boolean has_strays whether objects hold functions that have no address
function core.find_uses(graphs)
  local by_value, by_graph = {}, {}
  local function note(address, value, holder, key)
    local uses = by_value[value]
    if not uses then
      local graph = match(address, "^.([^\n]*)")
      uses = { address = address, value = value }
      by_value[value], by_graph[graph] = uses, by_graph[graph] or {}
      by_graph[graph][#by_graph[graph] + 1] = uses
    end
    local count = #uses
    uses[count + 1], uses[count + 2] = holder, key
    return uses
  end

  local has_strays = find_in_play(note)
  for program in next, programs_with_tasks() do
    if graphs[program.graph] then find_in_code(program, note) end
  end
  for _, list in next, by_graph do sort(list, function(a, b) return a.address < b.address end) end
  return by_graph, has_strays
end

---Handlers may have run since the uses were found, so each is checked again.
---@param uses stategraph.Uses
---@param new table|function
function core.redirect(uses, new)
  local old = uses.value
  if rawequal(old, new) then return end
  for place = 1, #uses, 2 do
    local holder, key = uses[place], uses[place + 1]
    if type(holder) == "function" then
      if rawequal(select(2, native.upvalue(holder, key)), old) then native.set_upvalue(holder, key, new) end
    elseif rawequal(key, METATABLE) then
      if rawequal(metatable_of(holder), old) then native.set_metatable(holder, new --[[@as table]]) end
    elseif rawequal(key, KEY) then
      local value = rawget(holder, old)
      native.set_field(holder, old, nil)
      if value ~= nil then native.set_field(holder, new, value) end
    elseif rawequal(rawget(holder, key), old) then
      native.set_field(holder, key, new)
    end
  end
end
