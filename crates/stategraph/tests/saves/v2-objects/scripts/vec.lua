local Vec = {}
Vec.__index = Vec

function Vec.new(x, y) return setmetatable({ x = x, y = y }, Vec) end

function Vec.__add(a, b) return Vec.new(a.x + b.x, a.y + b.y) end

return Vec
