"""Micron's Automata Processor: its automata, their simulation, and what a board of them costs."""
