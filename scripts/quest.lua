local world = require("lib.world")

---@class Quest: stategraph.Instance
---@field caption string
---@field gold integer

local DENS = { { x = -14, y = -4 }, { x = -4, y = -10 }, { x = -10, y = 11 } }

local M = {}

---@param self Quest
---@param line string
local function show(self, line)
  self.caption = line
  self:emit("caption", line)
end

---@param self Quest
---@param line string
local function say(self, line)
  show(self, line)
  self:wait(2)
end

---@param self Quest
function M.introduce(self)
  say(self, "Stranger! Slimes have fouled our wells.")
  for place, den in ipairs(DENS) do
    world.tell_camera(self, "showcase", { x = den.x, y = den.y, fov = 35, seconds = 2 })
    self:spawn_child("slime", den)
    say(self, place == 1 and "One lives here..." or "...and one here.")
  end
  self.gold = self.gold + 10
  say(self, "Take 10 gold now, and more for each.")
  self:go("hunt")
end

---@param self Quest
function M.hunt(self)
  for left = #DENS, 1, -1 do
    show(self, ("Slimes left: %d. Gold: %d."):format(left, self.gold))
    self:wait_for("child.done")
    self.gold = self.gold + self:data().bounty
  end
  say(self, ("The water runs clear. You have %d gold."):format(self.gold))
  self:go("over")
end

return M
