local creature = require("creature")
local plane = require("lib.plane")
local world = require("lib.world")

---@class Boss: Creature
---@field speed number
---@field home Point
---@field patrol_radius number
---@field sight number
---@field cast_time number
---@field damage_every number

local M = {}

---@param self Boss
---@return boolean
function M.sees_player(self) return world.player_is_within(self, self.sight) end

---@param self Boss
function M.face_player(self) plane.face(self, world.player(self)) end

---@param self Boss
function M.choose_goal(self)
  -- `mem` lasts as long as this visit to the state.
  self:mem().goal = plane.random_point(self, self.home, self.patrol_radius)
end

---@param self Boss
---@param dt number
function M.walk(self, dt)
  local goal, step = self:mem().goal, self.speed * dt
  local left = plane.distance(self, goal)
  plane.face(self, goal)
  plane.advance(self, math.min(step, left))
  if left <= step then self:send("arrived") end
end

---A task: it costs nothing while it waits, and ends when the state does.
---@param self Boss
function M.cast(self)
  self:wait(self.cast_time)
  self:emit("effect")
  while true do
    self:emit("telegraph", { seconds = self.damage_every })
    self:wait(self.damage_every)
    local player = world.player(self)
    self:emit("damage", creature.damage(self.attack, player.defence))
    if player.id then self:send_to(player.id, "hit", { attack = self.attack }) end
  end
end

---@param self Boss
function M.show_off(self) world.tell_camera(self, "showcase", { x = self.x, y = self.y, fov = 35, seconds = 2 }) end

return M
