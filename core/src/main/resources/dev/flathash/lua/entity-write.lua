-- Changes one entity.
--
-- KEYS     the hash, then its overflow keys, then any that a step names
-- ARGV     1 the number of the entity's keys; the options and the change of shared/change.lua
-- Reply    {'OK', what the change reports}, a number if it reports nothing, or a refusal

-- include: change

return (change(1, ARGV[1] + 0, redis.call('HLEN', KEYS[1]), 2, 6))
