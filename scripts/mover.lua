---@class Platform: stategraph.Instance
---@field direction integer
---@field speed number
---@field limit number

local M = {}

---@param self Platform
---@param dt number
function M.swing(self, dt)
  local axis = self:data().axis
  local place = self[axis] + self.direction * self.speed * dt
  if place * self.direction >= self.limit then
    place, self.direction = self.limit * self.direction, -self.direction
  end
  self[axis] = place
end

return M
