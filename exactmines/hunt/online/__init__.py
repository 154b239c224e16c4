"""The hunt in a browser, alone or between two accounts. `routes` is the way in, and needs the `server` extra."""
