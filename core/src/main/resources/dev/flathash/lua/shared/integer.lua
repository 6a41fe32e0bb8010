-- Integers, kept as text. Lua's own numbers are doubles, which lose digits past 2^53.

-- Whether a < b, for integers without leading zeros. Rounding keeps their order, but may make large ones equal.
local function less(a, b)
  local x, y = a + 0, b + 0
  if x ~= y then return x < y end
  if x < 0 then a, b = b, a end
  return #a < #b or #a == #b and a < b
end

-- Checks that a field's stored value is an integer from `lowest` to `highest`. A missing or empty value is zero, and
-- an empty bound is none. Returns the refusal or nil, then the value, then the command that adds to it.
local function check_add(field, stored, lowest, highest)
  local value = stored
  if not stored or stored == '' or stored == '0' then
    value = '0'
  elseif not string.find(stored, '^%-?[1-9]%d*$')
    or #stored > 18 and (less(stored, '-9223372036854775808') or less('9223372036854775807', stored)) then
    return {'NOT_A_NUMBER', field}
  end
  if lowest ~= '' and less(value, lowest) or highest ~= '' and less(highest, value) then
    return {'BOUNDS', value}, value
  end
  return nil, value, stored == '' and 'HSET' or 'HINCRBY'
end
