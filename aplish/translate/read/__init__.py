"""Text to lines of tokens. Nothing here depends on the dialect.

source     `Line` and `Span`: places in the text, and the errors that point at them
tokens     one line as tokens
headers    the header of a ∇ function
listing    a whole text as its `Part`s: ∇ definitions, and the lines between them
files      a file, or a folder of them, as one text
execute    replaces `⍎` of a string with the string's own tokens
refusals   the error for each glyph and system name that is left out on purpose
"""
