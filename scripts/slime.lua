local plane = require("lib.plane")
local world = require("lib.world")

---@class Slime: Creature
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

return M
