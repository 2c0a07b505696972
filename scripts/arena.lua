local plane = require("lib.plane")

---@class Arena: stategraph.Instance
---@field radius number
---@field player_at Point
---@field boss_at Point
---@field wave integer
---@field horde integer

local CENTRE = { x = 0, y = 0 }

local M = {}

---Scripts cannot spawn, so this asks the game to.
---@param self Arena
---@param graph string
---@param vars table
---@param clock string?
local function spawn(self, graph, vars, clock) self:emit("spawn", { graph = graph, vars = vars, clock = clock }) end

---@param self Arena
---@param count integer
---@param radius number
local function scatter_slimes(self, count, radius)
  for _ = 1, count do spawn(self, "slime", plane.random_point(self, CENTRE, radius)) end
end

---@param self Arena
function M.set_stage(self)
  spawn(self, "character", self.player_at)
  spawn(self, "boss", { x = self.boss_at.x, y = self.boss_at.y, home = self.boss_at })
  spawn(self, "camera", self.player_at, "camera")
end

---@param self Arena
function M.send_wave(self) scatter_slimes(self, self.wave, self.radius / 2) end

---@param self Arena
function M.send_horde(self) scatter_slimes(self, self.horde, self.radius) end

return M
