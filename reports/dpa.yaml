# The settings of dpa.py, after section 6 of Robertson, Geva and Kelly.
presets: [DS1, DS2, DS3, DS4]
customers: 100000
support: 1%
vote: {partitions: 100, betas: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0]}
candidates: {partitions: [1, 10, 100]}
speed: {preset: DS1, machine: pentium4, beta: 0.6, workers: [1, 2, 10, 25, 50, 100]}
