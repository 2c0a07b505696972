local M = {}

function M.hurt(self, damage) self.hp = self.hp - damage end

return M
