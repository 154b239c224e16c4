"""How many samples does a rejection sampler need? The answer comes from exact counts, and runs only check it.

models.py      on one board, how often a draw is accepted and what the accepted ones show
forecast.py    from that, the chances of error after N draws, and the least N that is enough
advice.py      both of these for the options of `exactmines samples`
report.py      the advice as text and JSON
measuring.py   seeded runs of the real samplers
plot.py        forecasts and measurements in one picture
"""
