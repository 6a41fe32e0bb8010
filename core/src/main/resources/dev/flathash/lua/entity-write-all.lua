-- Changes several entities of one type. A refusal of one does not stop the others.
--
-- KEYS     for each entity its hash, then its overflow keys
-- ARGV     1 the keys of one entity; the options of shared/change.lua; then a change for each entity
-- Reply    {'OK', for each entity the reply of entity-write.lua}

-- include: short-change
-- include: change

local width, at, replies = tonumber(ARGV[1]), 6, {'OK'}
for hash = 1, #KEYS, width do
  local last_overflow, size = hash + width - 1, redis.pcall('HLEN', KEYS[hash])
  local reply, next_change = 1, nil
  if type(size) == 'table' then
    reply, next_change = {'ERROR', size.err}, select(4, parse_change(at))
  elseif width == 1 then
    next_change = short_change(KEYS[hash], size, 2, at)
  end
  if not next_change then
    local sets, removals, steps, finish = parse_change(at)
    local refusal, plan = check_change(hash, last_overflow, size, 2, sets, removals, steps, finish)
    reply, next_change = refusal or apply_change(hash, last_overflow, size, 2, sets, removals, steps, plan), finish
  end
  replies[#replies + 1], at = reply, next_change
end
return replies
