"""The tiny layer: APL's array, and every primitive that the handout's six functions use.

These four files say what APL means. Read them in order.

    arrays      the nested array
    scalars     `+ - × ÷ * ⌊ = < ~` and their kin, which reach down to every number
    functions   `⍴ ⍳ ↑ ↓ / , ⊂ ⊃ ∊ ≡ ⍋ ?` and brackets
    operators   `f¨`, `∘.f`, `f/` and `f.g`

`a + b` and `a[i]` call primitives, and primitives make Arrays, so these files import each other.

The rest stand around the definitions, and can wait.

    declare     `@primitive` and `@operator`, and what happens at each call
    errors      APL's errors, and the limits on size
    settings    ⎕IO, ⎕CT and ⎕RL; the depth of calls; and `plain`, which turns accelerators off
    dyalog      the few corners where Dyalog has another rule
"""
