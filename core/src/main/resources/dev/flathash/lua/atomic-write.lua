-- Applies several steps, all or none. Each runs the code of a single write, against a buffer that is flushed last.
--
-- KEYS     for each step its hash, then its overflow keys; then any that a change names; last those of the receipt
-- ARGV     1 the number of the receipt's keys; 2 its first line; 3 its retention, or empty to store none; then for each
--          step the caller's bounds, its kind, and
--            change     the arguments of entity-write.lua
--            increment  those of entity-increment.lua
--            counter    those of counter-increment.lua
--          The bounds are empty unless the size limit has narrowed the step's range. Then they are the lowest and the
--          highest old value that the caller allows, with a space between them
-- Reply    {'OK', the reply of each step}, {'REFUSED', the step from 0, its refusal} or
--          {'REPLAYED', the receipt's lines}
--
-- After its first line a receipt holds OK and what each step reported, or a refusal's tag, its step and what it found.
-- A first line that ends with a colon gets the receipt's deadline appended, and the key then has no lifetime.

local first_receipt, first_line, set_receipts = #KEYS - ARGV[1] + 1, ARGV[2], nil
if first_receipt <= #KEYS then
  local clock = redis.pcall('TIME')
  if clock.err then return {err = 'NOPERM once needs the permission +time'} end
  local time = clock[1] * 1000 + math.floor(clock[2] / 1000)
  for i = first_receipt, #KEYS do
    local earlier = redis.call('GET', KEYS[i])
    if earlier then
      -- include: receipt
      local lines = {'REPLAYED'}
      for line in string.gmatch(earlier .. '\n', '([^\n]*)\n') do lines[#lines + 1] = line end
      if (deadline_of(earlier) or time) >= time then return lines end
    end
  end

  if ARGV[3] ~= '' then
    if string.sub(first_line, -1) == ':' then first_line = first_line .. string.format('%d', time + ARGV[3]) end
    set_receipts = function(target, record)
      for i = first_receipt, #KEYS do
        if first_line == ARGV[2] then
          target.call('SET', KEYS[i], record, 'PX', ARGV[3])
        else
          target.call('SET', KEYS[i], record)
        end
      end
    end
  end
end

-- include: write-buffer
-- include: addition

local replies, hash, at, record = {'OK'}, 1, 4, set_receipts and first_line .. '\nOK'
while ARGV[at] do
  local key, bounds, kind, first = KEYS[hash], ARGV[at], ARGV[at + 1], at + 2
  local found, reply
  if kind == 'change' then found = redis.pcall('HLEN', key) else found = redis.pcall('HGET', key, ARGV[first + 3]) end
  if type(found) == 'table' then
    reply = {'ERROR', found.err}
  elseif kind == 'change' then
    -- include: change
    local last_overflow = hash + ARGV[first] - 1
    reply, at = change(hash, last_overflow, found, first + 1, first + 5)
    hash = last_overflow
  elseif kind == 'counter' then
    reply, at = add(key, found, first, ARGV[first + 7]), first + 8
  else
    reply, at = add(key, found, first), first + 7
  end

  local tag, reported = 'OK', reply
  if type(reply) == 'table' then tag, reported = reply[1], reply[2] end
  if tag ~= 'OK' then
    -- A receipt records only the refusals that the caller gets as a result. Java retries the others, or throws.
    local out_of_bounds = tag == 'BOUNDS'
      and (bounds == '' or check_add('', reported, string.match(bounds, '(.*) (.*)')))
    if record and (out_of_bounds or tag == 'ABSENT' or tag == 'EXISTS' or tag == 'CONFLICT') then
      set_receipts(store, table.concat({first_line, tag, #replies - 1, out_of_bounds and reported or ''}, '\n'))
    end
    return {'REFUSED', #replies - 1, reply}
  end
  record = record and record .. '\n' .. (type(reported) == 'string' and reported or '')
  replies[#replies + 1], hash = reply, hash + 1
end

-- A server that is out of memory refuses only a script's first write, so only an ACL could stop the flush halfway.
-- From Redis 7 on, the ACL is asked about the writes after the first. The receipt is written last, so it exists only
-- if every write was made.
if record then set_receipts(redis, record) end
for i = 2, store.acl_check_cmd and #buffered or 0 do
  if not store.acl_check_cmd(unpack(buffered[i])) then return {err = 'NOPERM cannot run ' .. buffered[i][1]} end
end
for i = 1, #buffered do store.call(unpack(buffered[i])) end
return replies
