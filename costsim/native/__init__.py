"""The real machine: timing, hardware counters and calibration."""
