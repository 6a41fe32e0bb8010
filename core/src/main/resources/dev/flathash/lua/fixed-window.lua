-- Takes permits. The key's lifetime is the window: it is set once, and again only if it was lost or is longer
-- than a window, so traffic never moves it. A refused call is not counted.
--
-- KEYS     the subject's hash
-- ARGV     1 the field limit; 2 the action; 3 the highest count that leaves the cost; 4 the window in milliseconds;
--          5 the cost
-- Reply    the state, {'BOUNDS', the state} or another refusal. The state is the count before this call, a space, and
--          the milliseconds left or -2. It is text, because Redis is slow to send a list

-- include: integer

local key, action, window = KEYS[1], ARGV[2], ARGV[4] + 0
local stored = redis.call('HGET', key, action)
local refusal, count, add = check_add(action, stored, '', ARGV[3])
if not refusal and not stored then
  -- include: room
  refusal = check_room(key, ARGV[1])
end
if not refusal then redis.call(add, key, action, ARGV[5]) end

local left = redis.call('PTTL', key)
if left == -1 or left > window then
  redis.call('PEXPIRE', key, ARGV[4])
  left = window
end
if not refusal then return count .. ' ' .. left end
if refusal[1] == 'BOUNDS' then refusal[2] = count .. ' ' .. left end
return refusal
