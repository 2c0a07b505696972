local made = 0

local M = { { name = "axe", power = 3 }, { name = "bow", power = 5 } }

function M.next_serial()
  made = made + 1
  return made
end

return M
