local Vec = require("vec")

-- Between them, these classes need every kind of step in a route.
local function class(damage)
  local methods = { damage = function() return damage end }
  methods.__index = methods
  return setmetatable({}, { __call = function(kind) return setmetatable({ kind = kind }, methods) end })
end

local Bow = class(4)
local M = { spares = { class(2) }, curves = { flat = function() return 1 end } }

function M.arm(self)
  self.pos, self.bow, self:mem().spare = Vec.new(1, 2), Bow(), M.spares[1]()
  shared.aim = setmetatable({ x = 10, curve = M.curves.flat }, { __index = Vec.new(0, 20) })
end

function M.report(self)
  local sum = self.pos + shared.aim
  local facts = { sum.x, sum.y, self.bow:damage(), self:mem().spare:damage(), shared.aim.curve() }
  self:emit("report", table.concat(facts, " ") .. (self.bow.kind == Bow and " with a bow" or ""))
end

return M
