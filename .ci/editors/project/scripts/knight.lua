local M = {}

function M.hurt(self, damage)
  self.hp = self.hp - damage
  self:emit("痛い😖") self:go("reel")
end

return M
