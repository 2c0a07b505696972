local creature = require("creature")
local plane = require("lib.plane")
local world = require("lib.world")

---@class Boss: Creature
---@field home Point
---@field patrol_radius number
---@field sight number
---@field cast_time number
---@field damage_every number
---@field pulses integer How often one cast does damage.
---@field minions integer How many of its slimes are alive.

local SPREAD = 0.3 -- radians between the bolts of one round

local M = {}

---@param self Boss
---@return boolean
function M.sees_player(self) return world.player_is_within(self, self.sight) end

---@param self Boss
---@return boolean
function M.can_slam(self) return world.player_is_within(self, self:data("slam").reach) end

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
  for _ = 1, self.pulses do
    self:emit("telegraph", { seconds = self.damage_every })
    self:wait(self.damage_every)
    local player = world.player(self)
    self:emit("damage", creature.damage(self.attack, player.defence))
    if player.id then self:send_to(player.id, "hit", { attack = self.attack }) end
  end
  self:go("think")
end

---@param self Boss
function M.shoot(self)
  local bolts = self:data().bolts
  for place = 1, bolts do self:spawn_child("bolt", plane.ahead(self, 1.5, SPREAD * (place - (bolts + 1) / 2))) end
end

---@param self Boss
function M.summon(self)
  self:spawn_child("slime", plane.ahead(self, 2.5, 2 * self:random() - 1))
  self.minions = self.minions + 1
end

---@param self Boss
function M.show_off(self) world.tell_camera(self, "showcase", { x = self.x, y = self.y, fov = 35, seconds = 2 }) end

return M
