"""The tokens of one statement to a tree.

APL cannot be parsed until it is known which names are functions: `f x` is a call if `f` is one, and
a vector of two items if it is not. So the parser has a `Scope`, which knows each name's role.

names         the role of each name, and the `Scope` that keeps them
tree          the classes of the tree
brackets      matches the brackets in a statement
fields        finds the fields of records, such as `model.weights`
binding       binds operators to their operands, and functions to their arguments
parser        `Parser`, which uses all of those
tacit_names   finds the names of tacit functions, such as `mean←+/÷≢`, before the real parse
keywords      picks out a statement that starts with a keyword, such as `:If`

Before any parse, namespaces are taken out of the text:

spaces           the table of a program's namespaces
prefixes         gives each name the prefix of its namespace
namespaces       finds the namespace that each line is in, and uses those two
load_order       the order in which the lines of namespaces run
setting_values   reads the ⎕IO and the like that the text gives each namespace
setting_changes  finds the functions that may run under other values than those
own_settings     rewrites functions so that each runs under the settings of its namespace
"""
