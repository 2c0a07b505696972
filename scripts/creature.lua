local plane = require("lib.plane")
local world = require("lib.world")

---@class Creature: stategraph.Instance, Body
---@field z number Height above the ground.
---@field speed number
---@field hp number
---@field max_hp number
---@field attack number
---@field defence number

---The payload of a "hit".
---@class Hit
---@field attack number
---@field heavy boolean? Staggers even a creature with the tag "poise".
---@field push_x number?
---@field push_y number?

local HIT_STOP = 0.06

local M = {}

---@param attack number
---@param defence number
---@return number
function M.damage(attack, defence) return math.max(0, attack - defence) end

---@param self Creature
function M.hit_stop(self) self:set_time_scale(0, HIT_STOP) end

---@param self Creature
---@param hit Hit
function M.take_hit(self, hit)
  local amount = M.damage(hit.attack, self.defence)
  if amount == 0 then return end
  self.hp = math.max(0, self.hp - amount)
  self:emit("hurt", amount)
  M.hit_stop(self)
  -- Only a request: an atomic state refuses it.
  if self.hp > 0 and (hit.heavy or not self:has_tag("poise")) then self:go("stagger", hit) end
end

---@param self Creature
function M.strike(self)
  local blow = self:data()
  self:emit("strike", {
    attack = self.attack * blow.power,
    reach = blow.reach,
    arc = blow.arc,
    knock = blow.knock,
    heavy = blow.heavy,
  })
end

---@param self Creature
function M.wind_up(self)
  local blow = self:data()
  plane.face(self, world.player(self))
  self:emit("telegraph", { seconds = blow.windup, reach = blow.reach, arc = blow.arc })
end

---Goes straight ahead, at the state's `speed` or else its own.
---@param self Creature
---@param dt number
function M.advance(self, dt) plane.advance(self, (self:data().speed or self.speed) * dt) end

---@param self Creature
---@param dt number
function M.slide(self, dt)
  local hit = self:args() or {}
  local fade = 1 - self:time() / self:data().seconds
  plane.shift(self, hit.push_x or 0, hit.push_y or 0, fade * dt)
end

---Follows a parabola, by the `seconds` and `height` in the state's data.
---@param self Creature
function M.fly(self)
  local jump = self:data()
  local part = self:time() / jump.seconds
  self.z = 4 * jump.height * part * (1 - part)
end

return M
