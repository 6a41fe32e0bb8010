-- A change to one entity, which is checked and then applied. Checking writes nothing, and applying refuses nothing, as
-- a script is never rolled back.
--
-- options  the field limit; the two inputs of expire() in lifetime.lua; 1 if the hash must exist
-- change   three counts of arguments, and then those: fields with their values, fields to remove, and steps.lua's steps
--
-- Defining a function or making a table costs as much as a small command. So code that few changes need is included
-- where it is used, and a change is passed as positions: those of its hash and its last overflow key in KEYS, and those
-- of its options and itself in ARGV.

-- Changes a hash of `size` fields. Returns the reply, which is 1 if there is nothing to report, and where the next
-- change starts. A fourth detail says that a field was set beside a marker, which may be removed later with its string.
local function change(hash, last_overflow, size, options, at)
  local key, sets, plan = KEYS[hash], at + 3, nil
  local removals = sets + ARGV[at]
  local steps = removals + ARGV[at + 1]
  local finish = steps + ARGV[at + 2]

  if size == 0 and ARGV[options + 3] == '1' then return {'ABSENT'}, finish end
  local added, room = 0, ARGV[options] - size
  if steps < finish then
    -- include: steps
    local refusal
    refusal, plan = plan_steps(hash, last_overflow, size, options, steps, finish)
    if refusal then return refusal, finish end
    added = plan.added
  end
  if removals - sets > 2 * (room - added) then
    for i = sets, removals - 1, 2 do added = added + 1 - redis.call('HEXISTS', key, ARGV[i]) end
    for i = removals, steps - 1 do added = added - redis.call('HEXISTS', key, ARGV[i]) end
    if added > 0 and added > room then return {'FIELDS', size + added}, finish end
  end

  -- Members of indexes come first, so that no error leaves an entity without them. Sets come next: a server that is
  -- out of memory refuses only a script's first write, and only if that one can grow the data. Removals come last, for
  -- the reason in lifetime.lua. A command takes at most 1,000 arguments, because unpack fails on long lists.
  local reply, millis, has_new_field = 1, ARGV[options + 1], false
  if plan then
    for i = 1, #plan.first do redis.call(unpack(plan.first[i])) end
  end
  for i = sets, removals - 1, 1000 do
    local new = redis.call('HSET', key, unpack(ARGV, i, removals - i > 1000 and i + 999 or removals - 1))
    if new and new > 0 then has_new_field = true end
  end
  if plan then
    for i = 1, #plan.writes do
      local answer = redis.call(unpack(plan.writes[i]))
      if i == plan.reported_write then plan.reply[2] = answer end
    end
    reply, millis = plan.reply[2] ~= nil and plan.reply or 1, plan.millis or millis
  end
  if millis ~= '' then
    -- include: lifetime
    expire(key, millis, plan and plan.renewed or ARGV[options + 2])
  end
  if hash < last_overflow and not (plan and plan.deletes) then
    -- include: overflow-lifetime
    copy_lifetime_to_overflow(hash, last_overflow)
  end
  if removals < steps and size > 0 then
    for i = removals, steps - 1, 1000 do redis.call('HDEL', key, unpack(ARGV, i, math.min(i + 999, steps - 1))) end
  end
  if plan then
    for i = 1, #plan.removals do redis.call(unpack(plan.removals[i])) end
  end

  if has_new_field and size > 0 then
    for i = sets, removals - 1, 2 do
      if redis.call('HGET', key, ARGV[i] .. '@') == '1' then
        local details = plan and plan.reply or {}
        return {'OK', details[2] or false, details[3] or false, details[4] or false, 1}, finish
      end
    end
  end
  return reply, finish
end
