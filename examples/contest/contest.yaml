format: 1
title: Example contest

# With no start, the contest is always open. To give it times, remove the # from these lines.
# start: 2030-03-01 10:00
# duration: 2h
# freeze: 30min

scoring: icpc         # with ioi, each group of tests in Hike scores its own points
registration: open    # anyone may sign up and join
problems: [oranges, fence, hike]
