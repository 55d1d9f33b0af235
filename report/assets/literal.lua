-- Pandoc leaves some of Typst's markup unescaped: shorthands such as "--" and "-?", and the marks that open
-- a list or a heading at the start of a cell. In a string they stay as typed.
local MARKUP = { "%-[-?]", "%.%.%.", "^%p?%-%d", "^[-+/]$", "^=+$", "^%d+%.$" }

function Str(word)
  for _, pattern in ipairs(MARKUP) do
    if word.text:find(pattern) then
      return pandoc.RawInline("typst", '#"' .. word.text:gsub('["\\]', "\\%0") .. '";')
    end
  end
end
