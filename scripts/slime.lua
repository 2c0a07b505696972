local plane = require("lib.plane")
local world = require("lib.world")

---@class Slime: Creature
---@field speed number
---@field sight number

local M = {}

---@param self Slime
---@return boolean
function M.can_bite(self) return world.player_is_within(self, self:data("bite").reach) end

---@param self Slime
function M.choose_heading(self)
  local hunting = world.player_is_within(self, self.sight)
  plane.face(self, hunting and world.player(self) or plane.random_point(self, self, 1))
end

---@param self Slime
---@param dt number
function M.creep(self, dt) plane.advance(self, self.speed * dt) end

---@param self Slime
function M.wind_up(self)
  local bite = self:data()
  plane.face(self, world.player(self))
  self:emit("telegraph", { seconds = bite.windup, reach = bite.reach, arc = bite.arc })
end

return M
