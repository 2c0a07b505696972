local M = {}

function M.born(self)
  self.bag.owner, self.seal = self.bag, "\255\0"
  shared.born = (shared.born or 0) + 1
end

function M.report(self)
  local whole = self.bag.owner == self.bag and self.seal == "\255\0"
  self:emit("report", { whole, self.hp, self.bag.coins, shared.born, self:previous("legs"), math.random(1000) })
end

function M.post(self) self:send_to(1, "letter", { from = self:id() }) end

function M.roll(self) self:emit("roll", self:random(1000)) end

function M.set_out(self)
  self:mem().steps = 4
  self:add_tag("walking")
  self:after(0.5, "alarm", "ring")
end

function M.go_on(self) self:emit("go_on", { self:mem().steps, self:args(), self:has_tag("walking"), self:time() }) end

function M.ponder(self)
  self:wait_for("done")
  self:emit("pondered")
end

return M
