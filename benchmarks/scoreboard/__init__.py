"""Every data set, on fixed tuning and reporting parts. docs/scoreboard.md gives the method."""
