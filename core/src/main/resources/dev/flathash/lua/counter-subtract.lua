-- Subtracts from several counters at once. One that would pass its bound stops there. A missing one stays missing.
--
-- KEYS     the hash
-- ARGV     1 and 2 the lifetime; 3 is 1 to remove a field at zero; then for each counter its field, the delta, the
--          range of old values that take the whole delta, and the bound at which it stops, or empty to refuse instead
-- Reply    1 or a refusal

-- include: integer
-- include: less
-- include: lifetime

local key, writes, zeros = KEYS[1], {}, {}
for i = 4, #ARGV, 5 do
  local field, delta, lowest, highest, bound = unpack(ARGV, i, i + 4)
  local stored = redis.call('HGET', key, field)
  local refusal, value, add = check_add(field, stored, lowest, highest)
  if not value then return refusal end
  if stored and not refusal then
    writes[#writes + 1] = {add, key, field, delta}
  elseif stored and bound == '' then
    return {'RANGE', field}
  elseif stored and less(bound, value) == less(delta, '0') then
    writes[#writes + 1] = {'HSET', key, field, bound}
  end
end

for _, write in ipairs(writes) do redis.call(unpack(write)) end
for i = 4, ARGV[3] == '1' and #ARGV or 0, 5 do
  if redis.call('HGET', key, ARGV[i]) == '0' then zeros[#zeros + 1] = ARGV[i] end
end
expire(key, ARGV[1], ARGV[2])
for _, field in ipairs(zeros) do redis.call('HDEL', key, field) end
return 1
