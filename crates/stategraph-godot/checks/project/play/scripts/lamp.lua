local M = {}

function M.shatter() error("the bulb broke") end

local ask = ask

function M.wonder(self) self.answer = ask(self.spot, 2) end

return M
