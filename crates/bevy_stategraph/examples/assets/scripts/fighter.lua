local M = {}

---@class Fighter: stategraph.Instance
---@field hp integer
---@field strength integer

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
