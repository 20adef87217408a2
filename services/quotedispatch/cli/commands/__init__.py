"""One module for each group of subcommands, with an `add_commands` function.

Each imports what its commands need only when they act.
"""

# In the order of the help. A call loads them until it finds its command, so the daily ones come first.
GROUPS = ("runs", "prices", "bills", "accounts", "timelines", "settings", "console", "models", "serving")
