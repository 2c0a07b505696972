-- How instances find each other. Each graph has its own copy of a module, so this goes through `shared`.

local plane = require("lib.plane")

---@class Player: Point
---@field id integer? The stand-in has none.
---@field defence number
---@field alive boolean

local M = {}

---Walks up to the origin every 30 seconds, stays from 0:11 to 0:19, and walks off.
---@param now number
---@return Player
local function stand_in(now)
  local seconds_away = math.max(0, math.abs(now % 30 - 15) - 4)
  return { x = math.min(2 + 5 * seconds_away, 24), y = 0, defence = 3, alive = true }
end

---The `character`, or whatever the game has put in `shared.player`; with neither, a scripted stand-in.
---@param self stategraph.Instance
---@return Player
function M.player(self) return shared.player or stand_in(self:now("game")) end

---Whether the player is alive and no further away than this.
---@param self Creature
---@param range number
---@return boolean
function M.player_is_within(self, range)
  local player = M.player(self)
  return player.alive and plane.distance(self, player) <= range
end

---@param self stategraph.Instance
---@param event string
---@param payload any?
function M.tell_camera(self, event, payload)
  if shared.camera then self:send_to(shared.camera, event, payload) end
end

return M
