local M = {}

---@class Fighter: stategraph.Instance
---@field hp integer
---@field strength integer
---@field x number Bound to the component `Place`.

local SPEED = 3

---`way_to_foe` is a function of the game's.
---@param self Fighter
---@param dt number
function M.approach(self, dt) self.x = self.x + (way_to_foe() > 0 and SPEED or -SPEED) * dt end

---@param self Fighter
function M.strike(self) self:emit("strike", self.strength + self:random(0, 5)) end

---@param self Fighter
---@param damage integer
function M.take_damage(self, damage)
  self.hp = self.hp - damage
  self:emit("hurt", self.hp)
  if self.hp > 0 then self:go("stagger") end
end

return M
