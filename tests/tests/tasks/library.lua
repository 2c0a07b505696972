-- What random scripts call. No test edits it, so its state always goes on.

local M = { count = 0, Kind = { fire = {}, ice = {} } }
local calls = 0

function M.note(id, value)
  print(id, value)
  return value
end

function M.pause(self, value)
  self:wait(1)
  return value
end

function M.count_call()
  calls = calls + 1
  return calls
end

function M.both(self, first) return first, M.pause(self, first + 1) end

function M.sum(...)
  local total = select("#", ...)
  for _, value in ipairs({ ... }) do total = total + value end
  return total % 97
end

-- Gives the result, or the line of the error.
function M.try(body, ...)
  local ok, result = pcall(body, ...)
  return ok and result or M.note("caught", tonumber(result:match(":(%d+):")))
end

function M.each(list, visit)
  for place, value in ipairs(list) do visit(value, place) end
end

function M.descend(self, depth) return depth == 0 and M.pause(self, 1) or depth + M.descend(self, depth - 1) end

function M.slow_range(self, last)
  local at = 0
  return function()
    at = M.pause(self, at) + 1
    if at <= last then return at end
  end
end

local Purse = {}
Purse.__index = Purse

function Purse:add(owner, coins)
  self.coins = (self.coins + M.pause(owner, coins)) % 97
  return self.coins
end

function M.purse() return setmetatable({ coins = 0 }, Purse) end

return M
