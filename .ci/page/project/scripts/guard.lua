local M = {}

---@param self table
---@param dt number
function M.watch(self, dt) self.watched = (self.watched or 0) + dt end

function M.trip() error("tripped") end

return M
