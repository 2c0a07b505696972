local world = require("lib.world")

---@class Camera: stategraph.Instance, Point
---@field fov number
---@field zoom number
---@field smooth_time number
---@field velocity table<string, number>
---@field shake_time number
---@field shake_size number

local MIN_ZOOM, MAX_ZOOM = 0.75, 2

local M = {}

---Moves one var on a critically damped spring: the quickest that does not overshoot.
---This is the exact solution, so the frame rate makes no difference.
---@param self Camera
---@param var string
---@param goal number
---@param dt number
local function ease(self, var, goal, dt)
  local rate = 2 / self.smooth_time
  local gap, decay = self[var] - goal, math.exp(-rate * dt)
  local pull = (self.velocity[var] + rate * gap) * dt
  self[var] = goal + (gap + pull) * decay
  self.velocity[var] = (self.velocity[var] - rate * pull) * decay
end

---@param self Camera
---@param dt number
function M.follow(self, dt)
  local preset, target = self:data(), world.player(self)
  ease(self, "x", target.x + preset.offset_x, dt)
  ease(self, "y", target.y + preset.offset_y, dt)
  ease(self, "fov", preset.fov / self.zoom, dt)
end

---@param self Camera
---@param dt number
function M.show(self, dt)
  local shot = self:args()
  for var in pairs(self.velocity) do ease(self, var, shot[var] or self[var], dt) end
end

---@param self Camera
---@param factor number
function M.zoom(self, factor) self.zoom = math.max(MIN_ZOOM, math.min(self.zoom * factor, MAX_ZOOM)) end

---Goes by the game's clock, not by the camera's own, so a pause freezes it.
---@param self Camera
function M.shake(self)
  local elapsed = self:now("game") - self:mem().began
  if elapsed >= self.shake_time then return self:send("settled") end
  local size = self.shake_size * (1 - elapsed / self.shake_time)
  self.shake_x, self.shake_y = size * math.sin(70 * elapsed), size * math.cos(53 * elapsed)
end

return M
