"""The levels beyond L1, and memory."""

from collections import Counter

from reference.parts import Cache, Prefetcher

TICK = 5040
ACCESSES = {"load": "reads", "store": "writes", "prefetch": "prefetch_requests"}
MISSES = {"load": "read_misses", "store": "write_misses", "prefetch": "prefetch_misses"}


class Hierarchy:
    """Levels are numbered from 0 for L1, whose own accesses are the core's business. The last is memory."""

    def __init__(self, machine):
        self.machine, self.models = machine, machine.caches
        self.caches = [Cache(c.sets, c.ways, c.line, c.replacement, c.seed) for c in self.models]
        self.prefetchers = [Prefetcher(c.prefetch, c.line) for c in self.models]
        self.memory = len(self.models)
        self.latencies = [c.latency * TICK for c in self.models] + [machine.memory.latency * TICK]
        self.transfers = [c.transfer * TICK for c in self.models]
        self.transfers.append(self.models[-1].line * machine.clock * TICK // machine.memory.bandwidth)
        self.busy = Counter()
        self.burst, self.pending = range(0), 0
        self.counts, self.times = Counter(), Counter()
        self.now = self.time = self.site = 0  # of the present request

    def count(self, level, name, amount=1):
        self.counts[f"L{level + 1}.{name}"] += amount

    def claim(self, level):
        turn = max(self.busy[level], self.now)
        self.busy[level] = turn + self.transfers[level]
        return max(turn, self.time)

    def bus(self, kind, duration):
        start = first = self.claim(self.memory)
        if start in self.burst:
            first, start = self.burst.start, self.burst.stop
        self.burst = range(first, start + self.transfers[-1])
        self.times[f"bus.{kind}_ticks"] += max(start + duration - max(start, self.pending), 0)
        self.pending = max(self.pending, start + duration)
        return start + duration

    def drop(self, level, line):
        self.count(level, "prefetches_unused", line.prefetched)
        return line.dirty

    def install(self, level, address, arrival, source, dirty):
        model = self.models[level]
        line, old = self.caches[level].insert(address)
        if old:
            start, was_dirty = old.number * model.line, self.drop(level, old)
            for inner in range(level if model.inclusion == "inclusive" else 0):
                for part in range(start, start + model.line, self.models[inner].line):
                    if copy := self.caches[inner].remove(part):
                        was_dirty |= self.drop(inner, copy) or getattr(copy, "owed", False)
            self.count(level, "writebacks", was_dirty)
            self.evicted(level + 1, start, was_dirty)
        line.arrival, line.source, line.dirty = arrival, source, dirty
        return line

    def evicted(self, level, address, dirty):
        if level == self.memory:
            if dirty:
                self.write(level, address)
            return
        model, line = self.models[level], self.caches[level].find(address)
        if not line and model.inclusion == "victim":
            line = self.install(level, address, 0, level, False)
        if dirty and line and model.write == "back":
            line.dirty = True
        elif dirty:
            self.evicted(level + 1, address, True)

    def fetch(self, level, kind, address, storing=False, then=None):
        """Returns when the line arrives, from where, and whether it comes dirty."""
        if level == self.memory:
            kind = "prefetch" if kind == "prefetch" else "demand"
            self.counts[f"memory.{kind}_reads"] += 1
            return self.bus(kind, self.latencies[level]), level, False
        model, cache = self.models[level], self.caches[level]
        arrival, source, dirty = self.claim(level) + self.latencies[level], level, False
        self.count(level, ACCESSES[kind])
        line = cache.find(address, touch=True)
        trains = not line or line.prefetched
        if line:
            if line.prefetched:
                self.count(level, "prefetches_late" if line.arrival > arrival else "prefetches_timely")
            if line.arrival > arrival:
                arrival, source = line.arrival, line.source
            line.prefetched = False
            line.dirty |= storing
            if model.inclusion == "victim" and not then:
                dirty = cache.remove(address).dirty
        else:
            self.count(level, MISSES[kind])
            fetched, source, dirty = self.fetch(level + 1, kind, address)
            arrival = max(arrival, fetched)
            if model.inclusion != "victim":
                self.install(level, address, arrival, source, dirty or storing)
                dirty = False
        if then:
            arrival, source = then(arrival, source)
        if model.paired and not line:
            self.prefetch(level, address ^ model.line)
        for _, target in self.prefetchers[level].targets(address, self.site) if trains else []:
            self.prefetch(level, target)
        return arrival, source, dirty

    def prefetch(self, level, address):
        if not self.caches[level].find(address):
            self.install(level, address, *self.fetch(level + 1, "prefetch", address)).prefetched = True
            self.count(level, "prefetches")

    def write(self, level, address):
        if level == self.memory:
            self.counts["memory.writes"] += 1
            return self.bus("demand", self.transfers[level]), level
        model = self.models[level]
        if not self.caches[level].find(address) and (not model.write_allocate or model.inclusion == "victim"):
            self.count(level, "writes")
            self.count(level, "write_misses")
            return self.write(level + 1, address)

        def pass_on(arrival, source):
            further = self.write(level + 1, address) if model.write == "through" else (0, 0)
            return further if further[0] > arrival else (arrival, source)

        return self.fetch(level, "store", address, model.write == "back", pass_on)[:2]
