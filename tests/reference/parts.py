"""Caches, prefetchers and predictors."""

from collections import defaultdict
from dataclasses import dataclass


@dataclass
class Line:
    number: int
    dirty: bool = False
    prefetched: bool = False
    arrival: int = 0
    source: int = 0
    miss: int = 0


class Set:
    def __init__(self, ways):
        self.ways = [None] * ways
        self.used = []  # ways, least recently used first
        self.filled = []
        self.bits = {}  # for each node of the PLRU tree, whether the victim is in its upper half

    def touch(self, way):
        self.used = [other for other in self.used if other != way] + [way]
        low, high = 0, len(self.ways)
        while high - low > 1:
            middle = low + (high - low) // 2
            self.bits[low, high] = way < middle
            low, high = (low, middle) if way < middle else (middle, high)

    def plru(self):
        low, high = 0, len(self.ways)
        while high - low > 1:
            middle = low + (high - low) // 2
            low, high = (middle, high) if self.bits[low, high] else (low, middle)
        return low


class Cache:
    def __init__(self, sets, ways, line, policy="lru", seed=0):
        self.sets = [Set(ways) for _ in range(sets)]
        self.size, self.policy, self.random = line, policy, seed

    def _where(self, address):
        group = self.sets[address // self.size % len(self.sets)]
        ways = [way for way, line in enumerate(group.ways) if line and line.number == address // self.size]
        return group, ways[0] if ways else None

    def find(self, address, touch=False):
        group, way = self._where(address)
        if way is not None and touch:
            group.touch(way)
        return None if way is None else group.ways[way]

    def remove(self, address):
        group, way = self._where(address)
        if way is None:
            return None
        line, group.ways[way] = group.ways[way], None
        return line

    def insert(self, address):
        """Returns the new line and the one that it replaced."""
        group, _ = self._where(address)
        if None in group.ways:
            way = group.ways.index(None)
        elif self.policy == "random":
            self.random = (self.random * 1664525 + 1013904223) % 2**32
            way = self.random * len(group.ways) // 2**32
        else:
            way = group.plru() if self.policy == "plru" else (group.used if self.policy == "lru" else group.filled)[0]
        old, group.ways[way] = group.ways[way], Line(address // self.size)
        group.touch(way)
        group.filled = [other for other in group.filled if other != way] + [way]
        return group.ways[way], old

    def hits(self, address):
        if self.find(address, touch=True):
            return True
        self.insert(address)
        return False

    def unused_prefetches(self):
        return sum(line.prefetched for group in self.sets for line in group.ways if line)


class Prefetcher:
    def __init__(self, model, line):
        self.model, self.line = model, line
        self.streams = []  # [last line, head, when it was last used]
        self.rows = {}
        self.clock = 0

    def same_page(self, a, b):
        return not self.model.page_limit or a // self.model.page_limit == b // self.model.page_limit

    def targets(self, address, site):
        wanted = getattr(self, self.model.kind.replace("-", "_"))(address, site)
        return [(rank, target) for rank, target in enumerate(wanted) if target >= 0 and self.same_page(target, address)]

    def none(self, address, site):
        return []

    def next_line(self, address, site):
        return [address + self.line * (1 + i) for i in range(self.model.degree)]

    def stream(self, address, site):
        line, reach = address // self.line, max(self.model.threshold // self.line, 1)
        self.clock += 1
        for stream in self.streams:
            last, head, _ = stream
            if abs(last - line) <= reach and self.same_page(last * self.line, address):
                lines = []
                if line != last:
                    direction = 1 if line > last else -1
                    head = max(head, line) if direction > 0 else min(head, line)
                    while len(lines) < self.model.degree and abs(head - line) < self.model.distance:
                        head += direction
                        lines.append(head)
                stream[:] = line, head, self.clock
                return [number * self.line for number in lines]
        if len(self.streams) < self.model.entries:
            self.streams.append([line, line, self.clock])
        else:
            min(self.streams, key=lambda stream: stream[2])[:] = line, line, self.clock
        return []

    def stride(self, address, site):
        owner, last, old_step, old_lines = self.rows.get(site % self.model.entries, (None, 0, 0, 0))
        step, lines = (address - last, address // self.line - last // self.line) if owner == site else (0, 0)
        self.rows[site % self.model.entries] = site, address, step, lines
        if not lines or abs(step) > self.model.threshold or (step != old_step and lines != old_lines):
            return []
        step = step if step == old_step else lines * self.line
        return [address + step * (self.model.distance + i) for i in range(self.model.degree)]


class Predictor:
    def __init__(self, model):
        self.model = model
        self.counters = defaultdict(lambda: 2)
        self.history = []  # (address, outcome), latest last
        self.outcomes = defaultdict(list)
        self.chance = 0
        self.tagged = defaultdict(lambda: [0, 4, False])  # (table, index) -> [tag, counter, useful]

    def mispredicts(self, address, outcome):
        model = self.model
        recent = sum(taken << age for age, (_, taken) in enumerate(self.history[::-1][: model.history]))
        spread = address * 0x9E3779B1 % 2**32
        if model.kind == "static":
            wrong = not outcome
        elif model.kind == "tage":
            latest = self.outcomes[spread % 4096]
            steady = len(latest) >= model.history + 4 and len(set(latest[-model.history - 4 :])) == 1
            latest.append(outcome)
            if steady and outcome == latest[-2]:
                return False
            wrong = self.tage(spread % 2**31, outcome) or steady
        elif model.kind == "gshare":
            wrong = self.two_bit((spread * model.entries // 2**32) ^ recent, outcome)
        else:
            wrong = self.two_bit((address * 2**model.history + recent) % model.entries, outcome)
        self.history.append((spread % 2**31, outcome))
        return wrong

    def two_bit(self, index, outcome):
        counter = self.counters[index]
        self.counters[index] = min(counter + 1, 3) if outcome else max(counter - 1, 0)
        return (counter >= 2) != outcome

    def tage(self, key, outcome):
        entries = self.model.entries
        places = [((0, key % entries), None)]
        for table in range(4):
            length = 1
            while length**3 < 4 ** (3 - table) * self.model.history**table:
                length += 1
            path = 0
            for other, taken in self.history[-length:]:
                if table < 3:
                    path = (path * 2 ^ other % 256 // 2 * 2 + taken) % 2 ** min(length, 62)
                else:
                    path = (path * 0x2545F491 + 2 * other + taken) % 2**31
            mixed = (path ^ key * 2**31) * 0x5851F42D4C957F2D % 2**64
            places.append(((table + 1, mixed // 2**50 % entries), mixed // 2**36 % 4096))
        provider = max(table for table, (place, tag) in enumerate(places) if tag in (None, self.tagged[place][0]))
        entry = self.tagged[places[provider][0]]
        wrong = (entry[1] >= 4) != outcome
        entry[1] = min(entry[1] + 1, 7) if outcome else max(entry[1] - 1, 0)
        entry[2] = not wrong
        if wrong:
            self.chance = (self.chance * 0x2545F491 + 1) % 2**31
        if wrong and provider < 4:
            place, tag = places[min(provider + 1 + self.chance // 2**30, 4)]
            if self.tagged[place][2]:
                self.tagged[place][2] = False
            else:
                self.tagged[place] = [tag, 4 if outcome else 3, False]
        return wrong
