-- The floor for the patrol: the update loop, with `go` swapping an instance's handler.

---@type table<string, function>, Mover[], string
local module, selfs, walk_name = ...

local IDLE_TICKS = 30
local walk, turn_round, rest = module[walk_name], module.turn_round, module.rest
local handlers, index_of, ring, moves, now = {}, {}, {}, 0, 0
local due, due_count = nil, 0
for slot = 0, IDLE_TICKS - 1 do ring[slot] = { count = 0 } end

local function idle() end

local methods = {}
function methods.go(self)
  local i = index_of[self]
  handlers[i], moves, due_count = idle, moves + 1, due_count + 1
  due[due_count] = i
  rest(self)
end

local meta = { __index = methods }
for i, self in ipairs(selfs) do
  handlers[i], index_of[self] = walk, i
  turn_round(setmetatable(self, meta))
end

---@param dt number
---@return integer moves
return function(dt)
  local h, s = handlers, selfs
  -- Those who fall idle now take the slot of those who wake, which comes round again in IDLE_TICKS.
  now = (now + 1) % IDLE_TICKS
  due, due_count, moves = ring[now], 0, ring[now].count
  for place = 1, due.count do
    local i = due[place]
    h[i] = walk
    turn_round(s[i])
  end
  for i = 1, #s do h[i](s[i], dt) end
  due.count = due_count
  return moves
end
