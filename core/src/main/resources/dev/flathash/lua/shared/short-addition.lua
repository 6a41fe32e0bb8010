-- Takes the usual step of addition.lua at less cost: from a small integer within the bounds, which are empty for none.
-- Returns that integer. Any other step it leaves alone, and returns nil. The last two inputs are those of lifetime.lua.
--
-- A number of up to 15 digits is exact in Lua, and rounding moves no bound past it. HINCRBY refuses any other spelling
-- of it, and then changes nothing.
local function short_add(key, field, stored, delta, lowest, highest, millis, renewed)
  local start = stored and #stored < 16 and tonumber(stored)
  local within = start and (lowest == '' or start >= lowest + 0) and (highest == '' or start <= highest + 0)
  if not within or type(redis.pcall('HINCRBY', key, field, delta)) ~= 'number' then return nil end
  if millis ~= '' then
    -- include: lifetime
    expire(key, millis, renewed)
  end
  return start
end
