---The graph's vars, for the editor.
---@class Guard: stategraph.Instance
---@field hp integer
---@field rounds integer

local M = {}

---@param self Guard
function M.begin_round(self)
  self.rounds = self.rounds + 1
  self:emit("round", self.rounds)
end

---@param self Guard
---@param hit { damage: integer }?
function M.take_hit(self, hit)
  self.hp = self.hp - (hit and hit.damage or 1)
  if self.hp > 0 then self:go("search") end
end

return M
