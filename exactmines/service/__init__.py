"""The HTTP service. It adds no solving logic.

A request passes `guard` (token and size) and `app` (routes), and waits in `pool` for a worker process. There `worker`
hands its bytes to `handlers`, which reads it with `requests` and asks the question. The routes, their `schemas` and
the OpenAPI `description` all come from the table in `exactmines/questions/`.

Nothing is imported here, so that a worker does not load the web framework.
"""
