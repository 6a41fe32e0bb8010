-- Changes several entities of one type. A refusal of one does not stop the others.
--
-- KEYS     for each entity its hash, then its overflow keys; then any that a step names
-- ARGV     1 the keys of one entity; the options of shared/change.lua; then a change for each entity
-- Reply    {'OK', for each entity the reply of entity-write.lua}

-- include: change

local width, hash, at, replies = ARGV[1] + 0, 1, 6, {'OK'}
while ARGV[at] do
  local size, reply = redis.pcall('HLEN', KEYS[hash]), nil
  if type(size) == 'table' then
    reply, at = {'ERROR', size.err}, at + 3 + ARGV[at] + ARGV[at + 1] + ARGV[at + 2]
  else
    reply, at = change(hash, hash + width - 1, size, 2, at)
  end
  replies[#replies + 1], hash = reply, hash + width
end
return replies
