-- Moving and turning on the ground.

---@class Point
---@field x number
---@field y number

---@class Body: Point
---@field face_x number With `face_y`, a vector of length 1.
---@field face_y number

local M = {}

---@param a Point
---@param b Point
---@return number
function M.distance(a, b)
  local dx, dy = b.x - a.x, b.y - a.y
  return math.sqrt(dx * dx + dy * dy)
end

---Adds a multiple of a vector to a point.
---@param point Point
---@param dx number
---@param dy number
---@param times number
function M.shift(point, dx, dy, times) point.x, point.y = point.x + dx * times, point.y + dy * times end

---Turns along a vector, unless it is zero.
---@param body Body
---@param dx number
---@param dy number
function M.turn(body, dx, dy)
  local length = math.sqrt(dx * dx + dy * dy)
  if length > 0 then body.face_x, body.face_y = dx / length, dy / length end
end

---@param body Body
---@param point Point
function M.face(body, point) M.turn(body, point.x - body.x, point.y - body.y) end

---@param body Body
---@param distance number
function M.advance(body, distance) M.shift(body, body.face_x, body.face_y, distance) end

---A new body at a distance from this one and facing away from it, some radians off straight ahead.
---@param body Body
---@param distance number
---@param angle number
---@return Body
function M.ahead(body, distance, angle)
  local cos, sin = math.cos(angle), math.sin(angle)
  local dx, dy = body.face_x * cos - body.face_y * sin, body.face_x * sin + body.face_y * cos
  return { x = body.x + dx * distance, y = body.y + dy * distance, face_x = dx, face_y = dy }
end

---A random point in a circle, from the instance's own stream, so that runs repeat.
---@param self stategraph.Instance
---@param centre Point
---@param radius number
---@return Point
function M.random_point(self, centre, radius)
  local angle = 2 * math.pi * self:random()
  local distance = radius * math.sqrt(self:random()) -- the root spreads points evenly
  return { x = centre.x + distance * math.cos(angle), y = centre.y + distance * math.sin(angle) }
end

return M
