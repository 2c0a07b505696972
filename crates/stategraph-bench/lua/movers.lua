-- The handlers that both stategraph and the bare loop run.

---@class Mover
---@field x number
---@field y number
---@field tx number
---@field ty number
---@field speed number
---@field energy number
---@field go fun(self: Mover, state: string)

local sqrt = math.sqrt
local M = {}

---Moves toward the target, and rests there.
---@param self Mover
---@param dt number
function M.walk(self, dt)
  local dx, dy = self.tx - self.x, self.ty - self.y
  local distance, step = sqrt(dx * dx + dy * dy), self.speed * dt
  self.energy = self.energy - dt
  if distance <= step then
    self.x, self.y = self.tx, self.ty
    self:go("idle")
  else
    self.x, self.y = self.x + dx / distance * step, self.y + dy / distance * step
  end
end

---@param self Mover
function M.turn_round(self) self.tx, self.ty = -self.tx, -self.ty end

---@param self Mover
function M.rest(self) self.energy = self.energy + 3 end

---Walks, and leaves one table a call for the collector.
---@param self Mover|{ heading: number[] }
---@param dt number
function M.make_garbage(self, dt)
  self.heading = { self.tx - self.x, self.ty - self.y }
  M.walk(self, dt)
end

---Moves toward the target, and turns round there.
---@param self Mover
---@param dt number
function M.seek(self, dt)
  local dx, dy = self.tx - self.x, self.ty - self.y
  local distance, step = sqrt(dx * dx + dy * dy), self.speed * dt
  self.energy = self.energy - dt
  if distance <= step then
    self.tx, self.ty = -self.tx, -self.ty
  else
    self.x, self.y = self.x + dx / distance * step, self.y + dy / distance * step
  end
end

---@param self Mover
---@param dt number
function M.flee(self, dt)
  local dx, dy = self.x - self.tx, self.y - self.ty
  local scale = self.speed * dt / sqrt(dx * dx + dy * dy)
  self.x, self.y, self.energy = self.x + dx * scale, self.y + dy * scale, self.energy - 2 * dt
end

---@param self Mover
---@param dt number
function M.circle(self, dt)
  local dx, dy = self.tx - self.x, self.ty - self.y
  local scale = self.speed * dt / sqrt(dx * dx + dy * dy)
  self.x, self.y, self.energy = self.x - dy * scale, self.y + dx * scale, self.energy - dt / 2
end

---@param self Mover
---@param dt number
function M.follow(self, dt)
  local ease = dt / self.speed
  self.x, self.y = self.x + (self.tx - self.x) * ease, self.y + (self.ty - self.y) * ease
  self.energy = self.energy + dt
end

return M
