-- Goes before another script, and keeps it from running if a hash has the marker of a former long value. The arguments
-- below follow the script's own, which never sees them.
--
-- ARGV     the markers; the position of each hash in KEYS; the number of markers; that of the script's own arguments
-- Reply    that of the script, or the status DECLINED if a marker is found

do
  local last = #ARGV
  local markers = ARGV[last] + 1
  local hashes = markers + ARGV[last - 1]
  for position = hashes, last - 2 do
    for from = markers, hashes - 1, 1000 do
      -- An error, as for a key that is no hash, has no items. The script meets it again, and reports it.
      local to = hashes - from > 1000 and from + 999 or hashes - 1
      local values = redis.pcall('HMGET', KEYS[ARGV[position] + 0], unpack(ARGV, from, to))
      for i = 1, #values do
        if values[i] == '1' then return {ok = 'DECLINED'} end
      end
    end
  end
  for i = last, markers, -1 do ARGV[i] = nil end
end
