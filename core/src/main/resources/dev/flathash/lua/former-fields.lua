-- Goes before another script, and looks for the fields in which other versions of a class have kept a property: its
-- aliases, and the markers of long values. If it finds any, that script runs against shared/former-view.lua. The keys
-- and arguments below follow the script's own, which never sees them.
--
-- KEYS     overflow keys
-- ARGV     groups of hashes; the number of those keys; the number of the script's own arguments. A group is:
--            the number of its hashes; the number of its former fields; the position of each hash in KEYS;
--            the former fields, in the order in which they count;
--            and for each of them: the property's field; for a marker the number of its string's key; and for a marker
--            of an @Overflow property, the number of the key to move the string to
-- Reply    that of the script

local redis = redis
do
  local last = #ARGV
  local own_keys, own_arguments, found = #KEYS - ARGV[last - 1], tonumber(ARGV[last]), nil
  local at = own_arguments + 1
  while at < last - 1 do
    local fields = at + 2 + ARGV[at]
    local rows = fields + ARGV[at + 1]
    for position = at + 2, fields - 1 do
      local key = KEYS[tonumber(ARGV[position])]
      for from = fields, rows - 1, 1000 do
        -- An error, as for a key that is no hash, has no items. The script meets it again, and reports it.
        local values = redis.pcall('HMGET', key, unpack(ARGV, from, math.min(from + 999, rows - 1)))
        for i = 1, #values do
          local row = rows + 3 * (from - fields + i - 1)
          if values[i] == '1' or values[i] and ARGV[row + 1] == '' then
            local name, source, target = unpack(ARGV, row, row + 2)
            found = found or {}
            found[key] = found[key] or {}
            table.insert(found[key], {field = ARGV[from + i - 1], name = name,
              source = source ~= '' and KEYS[own_keys + source], target = target ~= '' and KEYS[own_keys + target]})
          end
        end
      end
    end
    at = rows + 3 * (rows - fields)
  end
  for i = last, own_arguments + 1, -1 do ARGV[i] = nil end
  for i = #KEYS, own_keys + 1, -1 do KEYS[i] = nil end
  if found then
    -- include: former-view
    redis = former_view(found)
  end
end
