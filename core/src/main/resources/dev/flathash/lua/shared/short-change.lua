-- Makes the usual change of change.lua at less cost: it only sets fields, few enough for one unpack, in a hash that has
-- room even if all are new. Returns where the next change starts. Any other change it leaves alone, and returns nil.
--
-- It keeps no overflow key in step, so it is only for an entity that has none.
local function short_change(key, size, options, at)
  if ARGV[at + 1] ~= '0' or ARGV[at + 2] ~= '0' or size == 0 and ARGV[options + 3] == '1' then return nil end
  local sets = ARGV[at] + 0
  if sets == 0 or sets > 1000 or size + sets / 2 > ARGV[options] + 0 then return nil end
  redis.call('HSET', key, unpack(ARGV, at + 3, at + 2 + sets))
  if ARGV[options + 1] ~= '' then
    -- include: lifetime
    expire(key, ARGV[options + 1], ARGV[options + 2])
  end
  return at + 3 + sets
end
