"""Files that run in the process of a stranger's code, and so use only the standard library.

This folder is on that process's path, so Python runs `sitecustomize.py` as it starts. `remote_calls.py` is the other
end of `process/remote.py`.
"""
