---@class Actor: stategraph.Instance
---@field stick number
---@field crouch boolean
---@field x number
---@field heading number Which way the next fixed steps go, from -1 to 1.
---@field facing integer

local M = {}

---Input is read once a frame, in `update`.
---@param self Actor
function M.read_input(self)
  self.heading = self.stick
  if self.stick ~= 0 then self.facing = self.stick > 0 and 1 or -1 end

  local wanted = self.crouch and "squat" or self.stick ~= 0 and "walk" or "idle"
  if not self:is(wanted) then self:go(wanted) end
end

---Movement is in `fixed_update`, so that it is the same at any frame rate.
---@param self Actor
---@param dt number
function M.move(self, dt) self.x = self.x + self.heading * self:data().speed * dt end

return M
