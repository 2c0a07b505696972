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
  -- The arena has this function, and `stategraph run` does not.
  if not cast_ray then return end
  local distance, other = cast_ray(self.face_x, self.face_y)
  if distance and distance < 1 and other ~= world.player(self).id then plane.turn(self, -self.face_y, self.face_x) end
end

return M
