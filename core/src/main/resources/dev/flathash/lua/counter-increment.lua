-- Adds to a counter if its value lies within the given range.
--
-- KEYS     the hash
-- ARGV     the seven inputs of shared/addition.lua; 8 the value from which the step removes the field, or empty
-- Reply    the value before the step, as text; {'BOUNDS', value} or another refusal

-- include: short-addition
local stored = redis.call('HGET', KEYS[1], ARGV[4])
if stored ~= ARGV[8] and short_add(KEYS[1], ARGV[4], stored, ARGV[5], ARGV[6], ARGV[7], ARGV[2], ARGV[3]) then
  return stored
end

-- include: addition
return add(KEYS[1], stored, 1, ARGV[8])
