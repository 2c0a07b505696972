local items = require("items")

local M = {}

function M.equip(self)
  local uses = 0
  self.item, self.slots = items[2], { "ring", nil, "cloak" }
  self.use = function()
    uses = uses + 1
    return uses
  end
  self.item.wear = self.use() + items.next_serial()
end

local function travel(self, ...)
  self:wait(0.5)
  return select("#", ...)
end

function M.quest(self)
  self.gold = self.gold + 100
  for place, stop in ipairs(self:data().stops) do
    local _, pay = pcall(function() return self.use() * 10 + travel(self, place, stop) end)
    self:emit("reached", stop .. " " .. pay)
  end
  self:emit("heard", (select(2, self:wait_for("report"))))
end

function M.report(self)
  local item = self.item
  local facts = { self.gold, tostring(item == items[2]), item.wear, self.use(), items.next_serial(), self.slots[3] }
  self:emit("report", table.concat(facts, " "))
end

return M
