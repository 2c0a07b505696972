local plane = require("lib.plane")

local M = {}

---@param self stategraph.Instance
---@param count integer
---@param radius number
function M.scatter_slimes(self, count, radius)
  for _ = 1, count do self:spawn_child("slime", plane.random_point(self, { x = 0, y = 0 }, radius)) end
end

---@param self stategraph.Instance|{ quest: integer }
function M.begin_quest(self)
  if not self:find_instance(self.quest) then self.quest = self:spawn_child("quest") end
end

return M
