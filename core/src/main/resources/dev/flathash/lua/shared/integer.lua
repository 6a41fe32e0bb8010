-- Checks that a field's stored value is a 64-bit integer from `lowest` to `highest`. A missing or empty value is zero,
-- and an empty bound is none. Returns the refusal or nil, then the value, then the command that adds to it.
local function check_add(field, stored, lowest, highest)
  local value = stored
  if not stored or stored == '' or stored == '0' then
    value = '0'
  elseif not string.find(stored, '^%-?[1-9]%d*$') then
    return {'NOT_A_NUMBER', field}
  end

  -- Lua's numbers are doubles, which lose digits past 2^53 but keep their order. So only the digits can tell whether a
  -- value that seems to have reached a bound has passed it.
  local number = value + 0
  if number <= (lowest == '' and -2 ^ 63 or lowest + 0) or number >= (highest == '' and 2 ^ 63 or highest + 0) then
    -- include: less
    if less(value, '-9223372036854775808') or less('9223372036854775807', value) then return {'NOT_A_NUMBER', field} end
    if less(value, lowest) or less(highest, value) then return {'BOUNDS', value}, value end
  end
  return nil, value, stored == '' and 'HSET' or 'HINCRBY'
end
