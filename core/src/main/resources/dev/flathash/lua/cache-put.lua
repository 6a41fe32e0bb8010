-- Writes an entry of Spring's cache. It starts with its kind, L for a load or else V or N, and a token of 8 bytes.
--
-- KEYS     the entry
-- ARGV     1 the new entry; 2 its lifetime in milliseconds; 3 the condition:
--          always
--          empty    there is no entry
--          absent   there is no value, though there may be a load
--          loaded   the entry has the same token. If not, its value is removed, as the new one may be the later
-- Reply    {'OK', the entry that has prevented an 'empty' or 'absent' write}, {'OK', nil} or {'CONFLICT'}

local key, condition = KEYS[1], ARGV[3]
local stored = condition ~= 'always' and redis.call('GET', key)
local kind = stored and #stored >= 9 and string.match(stored, '^[LVN]')
local is_value = kind and kind ~= 'L'
if (condition == 'empty' and kind) or (condition == 'absent' and is_value) then return {'OK', stored} end
if condition == 'loaded' and not (kind and string.sub(stored, 2, 9) == string.sub(ARGV[1], 2, 9)) then
  if is_value then redis.call('UNLINK', key) end
  return {'CONFLICT'}
end
redis.call('SET', key, ARGV[1], 'PX', ARGV[2])
return {'OK', false}
