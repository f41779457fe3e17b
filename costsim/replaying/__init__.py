"""Address traces from other tools, run through the simulator."""
