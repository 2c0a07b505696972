-- Calls a whole roster's handlers in one loop.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local cursor, programs = core.cursor, core.programs
local move, set_string_metatable = table.move, core.set_string_metatable

---The program whose metatable strings have.
---@type stategraph.Program?
local entered

---Must come before any call of a program's code.
---@param program stategraph.Program
local function enter(program)
  set_string_metatable("", program.string_metatable)
  entered = program
end

---@param program stategraph.Program
function core.enter(program)
  if program ~= entered then enter(program) end
end

-- `raw/call.rs` calls single handlers, and finds it here without making a string.
core[1] = core.enter

---@param graph integer
---@param func integer
---@param index integer
---@param slot integer that of its `event`
---@param target integer the slot for its value
---@return boolean
function core.compute(graph, func, index, slot, target)
  core.enter(programs[graph])
  core.values[target] = programs[graph][func](core.selfs[index], core.values[slot])
  return core.values[target] ~= nil
end

---@class stategraph.Roster
---@field graph integer
---@field [1] (table|false)[] the `self` tables; false in vacant seats
---@field [2] (function|false)[] their update handlers; false throughout on a roster for watches

---@type table<integer, stategraph.Roster>
local rosters = core.rosters
local SELFS, HANDLERS = 1, 2

-- The cursor tells `self`'s methods whose turn it is, the watchdog that there is progress, and
-- Rust where to go on from after an error.
---@param number integer
---@param first integer
---@param last integer
---@param dt number
function core.update_all(number, first, last, dt)
  local roster = rosters[number]
  local handlers, seats, program, at = roster[HANDLERS], roster[SELFS], programs[roster.graph], cursor
  if program ~= entered then enter(program) end
  for seat = first, last do
    local handler = handlers[seat]
    if handler then
      at[1] = seat
      handler(seats[seat], dt)
    end
  end
end

---@param number integer
---@param first integer
---@param last integer
---@param dt number
function core.update_all_timed(number, first, last, dt)
  for seat = first, last do
    if rosters[number][HANDLERS][seat] then
      core.update_all(number, seat, seat, dt)
      native.lap(seat)
    end
  end
end

---@param graph integer
---@param func integer
---@param number integer
---@param first integer
---@param last integer
function core.test_all(graph, func, number, first, last)
  local program = programs[graph]
  if program ~= entered then enter(program) end
  local loop = program.loops[func]
  if loop then loop(rosters[number][SELFS], first, last, cursor, native.guard_holds) end
end

local jit = rawget(_G, "jit")

---@param graph integer
function core.drop_program(graph)
  programs[graph], entered = nil, nil
  core.forget_resumables()
  -- LuaJIT's traces would keep the old functions alive, and stay tuned to them.
  if jit then jit.flush() end
end

local function nothing() end

---@param graph integer
---@param func integer
function core.turn_off(graph, func)
  local runaway = programs[graph][func]
  programs[graph].off = programs[graph].off or {}
  programs[graph].off[func] = { code = runaway, loop = programs[graph].loops[func] }
  programs[graph][func], programs[graph].loops[func] = nothing, nil
  for _, roster in next, rosters do
    for seat = 1, roster.graph == graph and #roster[HANDLERS] or 0 do
      if roster[HANDLERS][seat] == runaway then roster[HANDLERS][seat] = nothing end
    end
  end
end

-- The rosters must be filled afresh afterwards, as they are by a restore.
function core.turn_all_on()
  for _, program in next, programs do
    for func, kept in next, program.off or {} do
      program[func], program.loops[func] = kept.code, kept.loop
    end
    program.off = nil
  end
end

---@param number integer
---@param count integer
---@param graph integer
function core.add_seats(number, count, graph)
  rosters[number] = rosters[number] or { {}, {}, graph = graph }
  local seats, handlers = rosters[number][SELFS], rosters[number][HANDLERS]
  for seat = #seats + 1, #seats + count do
    seats[seat], handlers[seat] = false, false
  end
end

---@param number integer
---@param seat integer
---@param count integer
---@param by integer
function core.shift_seats(number, seat, count, by)
  move(rosters[number][SELFS], seat, seat + count - 1, seat + by)
  move(rosters[number][HANDLERS], seat, seat + count - 1, seat + by)
end

---@param number integer
function core.compact_roster(number)
  local seats, handlers, taken = rosters[number][SELFS], rosters[number][HANDLERS], 0
  for seat = 1, #seats do
    if seats[seat] then
      taken = taken + 1
      seats[taken], handlers[taken] = seats[seat], handlers[seat]
    end
  end
  for seat = #seats, taken + 1, -1 do
    seats[seat], handlers[seat] = nil, nil
  end
end

---@param number integer
function core.discard_roster(number) rosters[number] = nil end
