-- What the resumable form of a function calls. `rewrite/resumable.rs` in stategraph-project writes those calls.
--
-- A task's frames are linked from the innermost out. To go on from stored frames, the task *rewinds*: it calls each
-- function again, skips to where that had got to, and from there calls the next.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local ipairs, next, rawequal, select, setmetatable, type = ipairs, next, rawequal, select, setmetatable, type
local move, unpack, yield = table.move, table.unpack, coroutine.yield
local field, metatable = native.field, native.metatable
local caught, code_of, ordered_keys, raw_pcall = core.caught, core.code_of, core.ordered_keys, core.raw_pcall

---@class stategraph.Frame
---@field [integer] any its locals, and the operands that it keeps
---@field func function? nil for a `pcall`
---@field parent stategraph.Frame
---@field at integer the position of the call under way
---@field tail integer? the position of the call that it last returned the results of
---@field to integer the position that it is rewinding to, or 0
---@field target integer? the same, even while it is paused
---@field inner stategraph.Frame? the frame to rewind next
---@field fresh table<integer, any>? by a statement's start, or minus an operand's slot: what is new and must be run
---@field paused integer? the key in `fresh` of what is being run
---@field stored table<integer, any>? by slot: the values that running a new statement must not change
---@field arguments table? what to call the function with

---@class stategraph.Resumable
---@field make fun(unit: stategraph.Unit, captures: table, func: function): function
---@field places any answers questions about its positions
---@field outline string
---@field parameters integer
---@field slot_of table<integer, integer> by a local's id
---@field stored table<integer, table[]> by position
---@field plans table<string, table<integer, table|false>> by an earlier outline and position

---What a task's outermost frame has for a parent.
core.TOP = { at = 0, tail = -1, to = 0 }

---@class stategraph.Calls
---@field caller stategraph.Frame the frame whose call is under way
---@field rewinding stategraph.Frame? the frame that is about to be entered again
---@field paused stategraph.Frame? the frame that is running something new
---@field is_rewinding boolean?
local calls = { caller = core.TOP }
core.calls = calls

---The functions that a task calls in place of some standard ones.
---@type table<function, function>
local substitutes = {}
core.substitutes = substitutes

local WEAK = { __mode = "kv" }
local resumables, box, helpers = setmetatable({}, WEAK), {}, {}

---For when upvalues have been changed, or code has been dropped.
function core.forget_resumables()
  resumables, box = setmetatable({}, WEAK), {}
end

---@param code stategraph.Code
---@param unit stategraph.Unit
---@return stategraph.Resumable|false form false if it makes no call, or is too large for Lua in this form
function core.resumable_code(code, unit)
  if code.resumable == nil then
    local form, chunk = unit.script.source:resumable(code.index)
    if form then
      form.make, form.stored, form.plans = chunk(unpack(helpers)), {}, {}
    end
    code.resumable = form or false
  end
  return code.resumable or false
end

---@param callee any
---@return any
local function resumable(callee)
  if type(callee) ~= "function" then
    local method = field(metatable(callee), "__call")
    if type(method) ~= "function" then return callee end
    method = resumables[method] or resumable(method)
    return function(...) return method(callee, ...) end
  end
  local found, code, unit = substitutes[callee], code_of(callee)
  local form = code and core.resumable_code(code, unit)
  if form then
    local captures = native.upvalues(callee)
    found = form.make(unit, captures, callee)
    if core.backend ~= "lua54" then native.set_upvalue(found, "_ENV", captures._ENV) end
  end
  resumables[callee] = found or callee
  return found or callee
end

---@param callee any
---@return any
function core.resumable(callee) return resumables[callee] or resumable(callee) end

-- An error in new code must not reach a `pcall` of the task's own.
---@param ok boolean
local function unless_rewinding(ok, ...)
  if calls.is_rewinding then yield(false, (...)) end
  return caught(ok, ...)
end

---Enters a frame again. Past the last, it waits again.
---@param frame stategraph.Frame?
---@param parent stategraph.Frame
local function rewind(frame, parent)
  calls.caller = parent
  if not frame then return core.wait_again(parent) end
  if not frame.func then
    frame.parent = parent
    return unless_rewinding(raw_pcall(rewind, frame.inner, frame))
  end
  local func, arguments = core.resumable(frame.func), frame.arguments or {}
  frame.to, calls.rewinding = frame.target or 0, frame
  return func(unpack(arguments, 1, arguments.n))
end

core.rewind = rewind

---@param frame stategraph.Frame
---@param position integer
local function arrive(frame, position)
  frame.to, frame.at = 0, position
  if next(core.incomplete) then core.complete_closures(frame) end
  return rewind(frame.inner, frame)
end

---Lets what is new run as in ordinary play, until `proceed`.
---@param frame stategraph.Frame
---@param key integer
local function pause(frame, key)
  frame.to, frame.paused, calls.paused = 0, key, frame
end

local named = {}

---@param frame stategraph.Frame
---@return stategraph.Frame
function named.enter(frame)
  frame, calls.rewinding = calls.rewinding or frame, nil
  local parent = calls.caller
  -- Functions may return each other's results for ever, so only the first in such a row is kept.
  if parent.tail == parent.at and parent.parent.tail == parent.parent.at then parent = parent.parent end
  frame.parent = parent
  return frame
end

---Whether a statement runs, in a frame that is rewinding.
---@param frame stategraph.Frame
---@param first integer
---@param last integer
---@return boolean
function named.reach(frame, first, last)
  if frame.to <= first then
    arrive(frame, first)
  elseif frame.to > last then
    if not frame.fresh[first] then return false end
    pause(frame, first)
  end
  return true
end

---@param frame stategraph.Frame
---@param key integer
function named.proceed(frame, key)
  if frame.paused ~= key then return end
  frame.to, frame.fresh[key], frame.paused, calls.paused = frame.target or 0, nil, nil, nil
  for slot, value in next, frame.stored do
    frame[slot] = value
  end
end

local function nothing() end

---Gives the function as a field, so that Lua's errors have a name for it.
---@param frame stategraph.Frame
---@param position integer
---@param name string
---@return table
function named.call(frame, position, name, callee)
  local to = frame.to
  if to < position then
    callee = resumables[callee] or resumable(callee)
  else
    callee = to > position and nothing or function() return arrive(frame, position) end
  end
  frame.at, calls.caller, box[name] = position, frame, callee
  return box
end

---For after arguments that made calls of their own.
---@param frame stategraph.Frame
---@param position integer
function named.at(frame, position, ...)
  frame.at, calls.caller = position, frame
  return ...
end

---Notes a method's receiver, and gives it as a field.
---@param frame table
---@param name string
---@return table
function named.hold(frame, name, receiver)
  frame.held, box[name] = receiver, receiver
  return box
end

---@param frame stategraph.Frame
---@param slot integer
function named.keep(frame, slot, value)
  if frame.to ~= 0 then return frame[slot] end
  frame[slot] = value
  if frame.paused then named.proceed(frame, -slot) end
  return value
end

---Whether an operand is skipped, in a frame that is rewinding.
---@param frame stategraph.Frame
---@param slot integer
---@param last integer
---@return boolean
function named.skip(frame, slot, last)
  if frame.to > last and frame.fresh[-slot] then pause(frame, -slot) end
  return frame.to > last
end

---A generic `for`, as its values and then more.
---@class stategraph.Loop
---@field [integer] any the iterator, its state, the control variable and the closing value
---@field keys any[]? for a walk of a table, which goes by these in place of an iterator
---@field place integer? among those

---@param loop stategraph.Loop
local function next_entry(loop)
  local keys, place = loop.keys or {}, loop.place
  while true do
    place = place + 1
    local key = keys[place]
    if key == nil then return nil end
    local value = field(loop[2], key)
    if value ~= nil then
      loop.place = place
      return key, value
    end
  end
end

---@param loop stategraph.Loop
local function advance(loop, control, ...)
  loop[3] = control
  return control, ...
end

---`next` has no order that another process would share, so a task walks tables as `pairs` does.
---@param loop stategraph.Loop
local function begin_loop(loop)
  local meta = metatable(loop[1])
  if core.backend == "luau" and field(meta, "__iter") then
    loop[1], loop[2], loop[3] = field(meta, "__iter")(loop[1])
  elseif core.backend == "luau" and type(loop[1]) == "table" and not field(meta, "__call") then
    loop[1], loop[2], loop[3] = next, loop[1], nil
  end
  if
    (rawequal(loop[1], next) or rawequal(loop[1], core.ordered_next))
    and type(loop[2]) == "table"
    and loop[3] == nil
  then
    local keys = ordered_keys(loop[2])
    loop[1], loop.keys, loop.place = nil, move(keys, 1, #keys, 1, {}), 0
  end
end

---Gives the values for a generic `for`.
---@param frame stategraph.Frame
---@param position integer that of its calls of the iterator
---@param loop stategraph.Loop
function named.loop(frame, position, loop)
  if frame.to == 0 or frame.fresh[position] then begin_loop(loop) end
  if not loop.keys and type(loop[1]) ~= "function" and not field(metatable(loop[1]), "__call") then return loop[1] end
  local function step()
    if loop.keys then return next_entry(loop) end
    local iterator = core.resumable(loop[1])
    frame.at, calls.caller = position, frame
    return advance(loop, iterator(loop[2], loop[3]))
  end
  if frame.to == 0 then return step, nil, nil, loop[4] end

  local function proceed(...)
    named.proceed(frame, position)
    return ...
  end
  return function()
    if frame.to == 0 then return step() end
    if frame.to == position then return advance(loop, arrive(frame, position)) end
    -- The body puts back its variables.
    if not frame.fresh[position] then return true end
    pause(frame, position)
    return proceed(step())
  end,
    nil,
    nil,
    loop[4]
end

function named.pack(...) return { n = select("#", ...), ... } end

---@param values table
function named.unpack(values) return unpack(values, 1, values.n) end

for place, name in ipairs(core.HELPERS) do
  helpers[place] = named[name]
end

substitutes[pcall] = function(func, ...)
  func = core.resumable(func)
  calls.caller = { parent = calls.caller, at = 0, to = 0 }
  return caught(raw_pcall(func, ...))
end

local pairs = pairs
local walks = setmetatable({}, WEAK)

---What `pairs` gives in a task. It holds nothing, so it can be saved.
---@param source table
function core.ordered_next(source, key)
  local walk = key ~= nil and walks[source] or core.walk(source, false)
  walks[source] = walk
  return walk(source, key)
end

substitutes[pairs] = function(source)
  if type(source) ~= "table" then return pairs(source) end
  local custom = field(metatable(source), "__pairs")
  if not custom then return core.ordered_next, source, nil end
  local step, state, first = core.resumable(custom)(source)
  return step, state, first
end
