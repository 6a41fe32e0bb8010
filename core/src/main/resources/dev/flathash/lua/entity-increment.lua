-- The short way for a change that only adds to an integer, in an entity that has no overflow keys.
--
-- KEYS     the hash
-- ARGV     the seven inputs of shared/addition.lua
-- Reply    the value before the step, as text; {'ABSENT'}, {'BOUNDS', value} or another refusal

-- include: short-addition
local stored = redis.call('HGET', KEYS[1], ARGV[4])
if short_add(KEYS[1], ARGV[4], stored, ARGV[5], ARGV[6], ARGV[7], ARGV[2], ARGV[3]) then return stored end

-- include: addition
return add(KEYS[1], stored, 1)
