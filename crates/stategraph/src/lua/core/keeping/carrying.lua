-- Brings the values that scripts made into a new version of those scripts. No script code runs here.
--
-- A *header* says what a value is, with no code: where a module has it, which function of a script it is, or both.
-- A restore reads headers from the save, and a reload makes them from the old version. From there both go the same way.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local error, ipairs, next, setmetatable, type = error, ipairs, next, setmetatable, type
local code_of, owners, playing = core.code_of, core.owners, core.playing

---Saves store these, so their fields are frozen.
---@class stategraph.Header
---@field graph string
---@field address string? if a module made it as it loaded
---@field is_class boolean?
---@field is_borrowed boolean? for play data that a module only refers to
---@field module string? that of a function; nil for inline code
---@field signatures string? those of its script's functions
---@field index integer? among those

---What no version has had since it was last carried. It may come back.
---@type table<any, { header: stategraph.Header, baseline: table?, captures: table? }>
local strays = setmetatable({}, { __mode = "k" })
core.strays = strays

---New closures that use a local which the old one had not captured, each with those captures.
---@type table<function, table[]>
core.incomplete = {}

---What the carrying under way has not found, each with its header.
---@type table<any, stategraph.Header>
local gone = {}

---By graph: what has been lost and is no value in play.
---@type table<string, table[]>
local losses = {}

local MIN_LIKENESS = 0.4

---@param graph string
---@param what string
---@param why string
---@param program stategraph.Program
---@param module string
function core.lose(graph, what, why, program, module)
  local unit, list = program.units[module], losses[graph] or {}
  losses[graph], list[#list + 1] = list, { what = what, why = why, chunk = unit and unit.script.name, line = 1 }
end

---@param program stategraph.Program
---@param header stategraph.Header
---@return stategraph.Header
local function with_address(program, value, header)
  local place = core.places_of(program)[value]
  if place and not place.header then
    place.header = native.copy(header)
    place.header.address = core.address_of(program, value)
  end
  return place and place.header or header
end

---@return stategraph.Header? header nil for plain data, and for what no script made
---@return table? contents a table's fields, or what a function captured
function core.header_of(value)
  local stray, owner = strays[value], owners[value]
  local code, unit = code_of(value)
  if stray then
    return stray.header, stray.captures or code and core.captures_of(value, code, unit) or owner and value
  end
  if type(owner) == "table" then
    local is_borrowed = not owner.baselines[value] or nil
    local header = with_address(
      owner,
      value,
      { graph = owner.name, is_class = core.makes_objects(value) or nil, is_borrowed = is_borrowed }
    )
    return header.address and header or nil, value
  end
  if not code then return nil end
  local script, program = unit.script, unit.program
  script.signatures, unit.headers = script.signatures or script.source:signatures(), unit.headers or {}
  local header = unit.headers[code.index]
    or { graph = program.name, module = unit.name, signatures = script.signatures, index = code.index }
  unit.headers[code.index] = header
  return unit.name and with_address(program, value, header) or header, core.captures_of(value, code, unit)
end

---@param program stategraph.Program
---@param header stategraph.Header
---@return stategraph.Unit?
local function unit_for(program, header)
  if header.module then return program.units[header.module] end
  if program.inline_heirs[header.signatures] == nil then
    local best, top = nil, MIN_LIKENESS
    for _, unit in ipairs(program.inline) do
      local likeness = unit.script.source:likeness(header.signatures)
      if likeness > top then
        best, top = unit, likeness
      end
    end
    program.inline_heirs[header.signatures] = best or false
  end
  return program.inline_heirs[header.signatures] or nil
end

---For a module's function that has no old name left.
---@param program stategraph.Program
---@param code stategraph.Code
---@return function?
local function only_function_with(program, code)
  local only
  for value in next, core.places_of(program) do
    if code_of(value) == code and only then return nil end
    if code_of(value) == code then only = value end
  end
  return only
end

---What the playing version has for a header.
---@param header stategraph.Header
---@return any value nil if it has nothing
---@return boolean? is_blank whether it is a new closure, for `fill`
function core.find(header)
  local program = playing[header.graph]
  local found = header.address and core.look_up(program, header.address)
  local unit = not found and header.signatures and program and unit_for(program, header)
  if not unit or not unit.script.source then return found end
  local script = unit.script
  script.pairings = script.pairings or {}
  script.pairings[header.signatures] = script.pairings[header.signatures]
    or script.source:pair_functions(header.signatures)
  local index = script.pairings[header.signatures][header.index]
  if not index then return nil end
  local code = core.code_at(script, index)
  found = header.address and only_function_with(program, code)
  if found then return found end
  return core.new_closure(code, unit), true
end

---@param func function
---@param captures table<string, any>
function core.fill(func, captures)
  local missing = core.fill_closure(func, captures)
  if missing[1] then core.incomplete[func] = missing end
end

---@param header stategraph.Header
---@return string
local function name_of(header)
  if header.address then return (select(2, core.read_address(header.address))) end
  return header.module and "a function of module `" .. header.module .. "`" or "a function of inline code"
end

---Keeps a value that was not found, so that a later version can take it up.
---@param value any nil to make a function that only fails
---@param header stategraph.Header
---@param captures table?
---@return any
function core.keep_stray(value, header, captures)
  value = value or function() error("cannot call " .. name_of(header) .. ", which an edit has removed", 2) end
  if header.is_borrowed then return value end
  strays[value], gone[value] = strays[value] or { header = header, captures = captures }, header
  if type(value) == "table" then owners[value] = true end
  return value
end

---Gives each new stray table its baseline, which lacks the fields that play had changed.
---@param changes table<string, stategraph.ChangeRecord[]> by graph
function core.note_stray_baselines(changes)
  local by_address = {}
  for _, records in next, next(gone) and changes or {} do
    for _, record in ipairs(records) do
      by_address[record.address] = record.fields
    end
  end
  for value, header in next, gone do
    if type(value) == "table" then
      local baseline = native.copy(value)
      for key in next, by_address[header.address] or {} do
        baseline[key] = nil
      end
      strays[value].baseline, owners[value] = baseline, true
    end
  end
end

---A restore cannot do without a class, or a value that has only an address.
---@param selfs table[]
---@param shared table
---@param values any[]
---@return stategraph.Path? path to the nearest
---@return string? graph
---@return string? phrase
function core.find_missing_class(selfs, shared, values)
  local wanted = {}
  for value, header in next, gone do
    wanted[value] = header.is_class and header
  end
  local path = core.find_paths(selfs, shared, values, wanted, true)[1]
  if path then return path, core.read_address(wanted[path.value].address) end
end

---@return boolean
function core.has_missing_class()
  for _, header in next, gone do
    if header.is_class then return true end
  end
  return false
end

---Forgets a carrying that is over, or has failed.
function core.end_carrying()
  gone, losses, core.incomplete = {}, {}, {}
end

---What a graph has lost, other than in its tasks. Only values that play still leads to count.
---@param graph string? nil for all that is left
---@return table[] losses as `find_paths` gives them, each with `why`
function core.take_losses(graph)
  local list, wanted = {}, {}
  for _, name in ipairs(graph and { graph } or (native.sorted_keys(losses))) do
    for _, loss in ipairs(losses[name] or {}) do
      list[#list + 1] = loss
    end
    losses[name] = nil
  end
  for value, header in next, gone do
    if header.graph == graph or not graph then
      local result = type(value) == "table" and "it keeps what it holds" or "it keeps its old code"
      if strays[value].captures then result = "calling it is an error" end
      wanted[value], gone[value] = name_of(header) .. " is gone, so " .. result, nil
    end
  end
  for func, missing in next, core.incomplete do
    if select(2, code_of(func)).program.name == graph or not graph then
      local name = string.gsub(missing[1].name, "^" .. core.CELL, "")
      wanted[func], core.incomplete[func] =
        "it now uses the local `" .. name .. "`, which it had not captured, so that is nil", nil
    end
  end
  for _, path in ipairs(next(wanted) and core.find_paths(core.selfs, core.shared, core.values, wanted, false) or {}) do
    local code, unit = code_of(path.value)
    path.why, path.chunk, path.line = wanted[path.value], code and unit.script.name, code and code.line
    list[#list + 1] = path
  end
  return list
end
