-- Whether a < b, for integers as text without leading zeros. False if either is empty, which stands for no bound.
local function less(a, b)
  if a == '' or b == '' then return false end
  local negative = string.byte(a) == 45
  if negative ~= (string.byte(b) == 45) then return negative end
  if negative then a, b = b, a end
  if #a ~= #b then return #a < #b end
  return a < b
end
