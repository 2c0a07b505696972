-- Calls into scripts: one at a time, or a whole roster in one loop.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local cursor, programs, selfs, values = core.cursor, core.programs, core.selfs, core.values
local move = table.move

---The `self` tables of each roster, with `false` in vacant seats.
---@type table<integer, (table|false)[]>
local rosters = {}

---@param graph integer
---@param func integer
---@param index integer
---@param slot integer 0 for no payload
---@param first string?
---@param second string?
function core.call(graph, func, index, slot, first, second)
  return (programs[graph][func](selfs[index], values[slot], first, second))
end

---@param graph integer
---@param func integer
---@param index integer
---@param dt number
function core.update(graph, func, index, dt) programs[graph][func](selfs[index], dt) end

-- The cursor tells `self`'s methods whose turn it is, the watchdog that there is progress, and
-- Rust where to go on from after an error.
---@param graph integer
---@param func integer
---@param roster integer
---@param first integer
---@param last integer
---@param dt number
function core.update_all(graph, func, roster, first, last, dt)
  local handler, seats, at = programs[graph][func], rosters[roster], cursor
  for seat = first, last do
    local self = seats[seat]
    if self then
      at[1] = seat
      handler(self, dt)
    end
  end
end

---@param graph integer
---@param func integer
---@param roster integer
---@param first integer
---@param last integer
function core.test_all(graph, func, roster, first, last)
  local guard, seats, at, holds = programs[graph][func], rosters[roster], cursor, native.guard_holds
  for seat = first, last do
    local self = seats[seat]
    if self then
      at[1] = seat
      if guard(self) then holds(seat) end
    end
  end
end

---@param roster integer
---@param seat integer
---@param index integer
---@param count integer
function core.fill_seats(roster, seat, index, count)
  local seats = rosters[roster]
  for offset = 0, count - 1 do seats[seat + offset] = selfs[index + offset] end
end

---@param roster integer
---@param seat integer
function core.vacate_seat(roster, seat) rosters[roster][seat] = false end

---@param roster integer
---@param count integer
function core.add_seats(roster, count)
  local seats = rosters[roster] or {}
  rosters[roster] = seats
  for seat = #seats + 1, #seats + count do seats[seat] = false end
end

---@param roster integer
---@param seat integer
---@param count integer
---@param by integer
function core.shift_seats(roster, seat, count, by) move(rosters[roster], seat, seat + count - 1, seat + by) end

---@param roster integer
function core.compact_roster(roster)
  local seats, taken = rosters[roster], 0
  for seat = 1, #seats do
    if seats[seat] then
      taken = taken + 1
      seats[taken] = seats[seat]
    end
  end
  for seat = #seats, taken + 1, -1 do seats[seat] = nil end
end

---@param roster integer
function core.discard_roster(roster) rosters[roster] = nil end
