"""The core, L1 and the TLBs. A value's readiness is (time, miss, ticks since that miss)."""

from collections import namedtuple

from reference.hierarchy import MISSES, TICK, Hierarchy
from reference.parts import Cache, Predictor

Miss = namedtuple("Miss", "done cause")
Pending = namedtuple("Pending", "limit done cause")
AT_ONCE = (0, 0, 0)


def later(*values):
    return max(value[0] for value in values), *max(value[1:] for value in values)


def after(value, ticks):
    return value[0] + ticks * TICK, value[1], value[2] + ticks


class Core:
    def __init__(self, machine):
        self.machine, self.core, self.model = machine, machine.core, machine.L1
        self.outer = Hierarchy(machine)
        self.l1, self.counts, self.times = self.outer.caches[0], self.outer.counts, self.outer.times
        self.combining = Cache(1, self.model.combining_buffers, self.model.line, "fifo")
        self.tlbs = [Cache(tlb.sets, tlb.ways, machine.tlb.page) for tlb in (machine.tlb, machine.tlb2) if tlb]
        self.predictor = Predictor(machine.predictor)
        self.slot = TICK // self.core.width
        self.now = self.uops = self.stores = self.stall = self.settled = 0
        self.finished = self.window_end = self.checkpoint = self.misses_done = 0
        self.misses = [Miss(0, "")]
        self.forwards = {}
        self.waiting = {"uops": [], "stores": []}
        self.latest = {"uops": 0, "stores": 0}  # when the last of each is done
        self.seen = {"now": 0, "uops": 0, "stores": 0}

    def advance(self, uops, loads, stores):
        core = self.core
        cost = max(uops * self.slot, loads * TICK // core.load_ports, stores * TICK // core.store_ports, TICK)
        self.now += cost
        self.uops += uops
        self.times["ticks.work"] += cost

    def window(self, carried):
        if self.uops >= self.checkpoint:
            self.times["ticks.work"] += max(self.window_end - self.now, 0)
            self.now = max(self.now, self.window_end)
            self.window_end = max(self.finished, carried[0])
            self.checkpoint = self.uops + max(self.core.window * 2 // 3, 1)

    def wait(self, done, now, cause):
        self.times[cause] += max(done - now - self.stall, 0)
        self.stall = max(self.stall, done - now)

    def catch_up(self, uop, operands):
        """Retire what the core has run past. Returns when the operands are ready on each timeline, and their miss."""
        now = self.now + uop * self.slot
        here = {"now": now, "uops": self.uops + uop, "stores": self.stores}
        for name, queue in self.waiting.items():
            while queue and queue[0].limit <= here[name]:
                limit, done, cause = queue.pop(0)
                pace = (now - self.seen["now"]) // (here[name] - self.seen[name])
                self.wait(done, self.seen["now"] + pace * (limit - self.seen[name]), cause)
        self.seen = here
        ready = max(operands[0], now)
        source = self.misses[operands[1] if operands[1] > len(self.misses) - 1 - 1024 else 0]
        depth = min(operands[2], 1023) * TICK
        return ready, max(ready + self.stall, source.done + depth), source

    def drain(self, name, until, now):
        while self.waiting[name] and self.waiting[name][0].done <= until:
            _, done, cause = self.waiting[name].pop(0)
            self.wait(done, now, cause)

    def translate(self, address):
        delay = 0
        for number, tlb in enumerate(self.tlbs):
            if tlb.hits(address):
                break
            self.counts[("TLB.misses", "TLB2.misses")[number]] += 1
            last = number == len(self.tlbs) - 1
            delay = max(delay, self.machine.tlb.miss_latency if last else self.machine.tlb2.latency)
        return delay * TICK

    def bring_in(self, kind, address, prefetched=False):
        line, old = self.l1.insert(address)
        line.prefetched = prefetched
        if old:
            self.outer.count(0, "writebacks", self.outer.drop(0, old))
        line.arrival, line.source, owed = self.outer.fetch(1, kind, address)
        if old:
            self.outer.evicted(1, old.number * self.model.line, old.dirty or old.owed)
        line.owed = owed
        return line

    def demand(self, kind, address, uop, operands, line=None):
        outer, core = self.outer, self.core
        _, time, _ = self.catch_up(uop, operands)
        now = outer.now = self.now + uop * self.slot + self.stall
        time = outer.time = time + (0 if kind == "first use" else self.translate(address))
        if kind == "first use":
            done, level = max(line.arrival, time + outer.latencies[0]), line.source
            outer.count(0, "prefetches_late" if done > time + outer.latencies[0] else "prefetches_timely")
        else:
            if kind == "write":
                done, level = outer.write(1, address)
                if done <= now + core.store_buffer * TICK // core.store_ports:
                    return None
            else:
                line = self.bring_in(kind, address)
                done, level = line.arrival, line.source
            held = min(done - time, outer.latencies[level])
            self.misses_done = max(self.misses_done, now) + held * (65536 // core.outstanding_misses) // 65536
            done = max(done, self.misses_done)
        cause = "ticks.memory" if level == outer.memory else f"ticks.L{level + 1}"
        if line:
            self.misses.append(Miss(done, cause))
            line.miss = len(self.misses) - 1
        name, size, rate = ("uops", core.window, core.width)
        if kind in ("store", "write"):
            name, size, rate, cause = "stores", core.store_buffer, core.store_ports, "ticks.store_buffer"
        if done > max(self.latest[name], now + size * TICK // rate):
            self.waiting[name].append(Pending(self.seen[name] + size, done, cause))
            self.latest[name] = done
        return line

    def access(self, kind, address, site, uop, operands):
        """Returns the miss that brought the line in."""
        model, outer = self.model, self.outer
        outer.site = site
        if kind == "store" and model.combining_buffers and self.combining.hits(address):
            return 0
        line = self.l1.find(address, touch=True)
        trains = False
        if not line:
            outer.count(0, MISSES[kind])
            if trains := kind == "load" or model.write_allocate:
                line = self.demand(kind, address, uop, operands)
        elif line.prefetched:
            line.prefetched, trains = False, True
            self.demand("first use", address, uop, operands, line)
        if kind == "store":
            if model.write == "back" and self.l1.find(address):
                line.dirty = True
            else:
                self.demand("write", address, uop, operands)
        for _, target in outer.prefetchers[0].targets(address, site) if trains else []:
            if not self.l1.find(target):
                outer.time = self.catch_up(uop, operands)[1]
                outer.now = self.now + uop * self.slot + self.stall
                outer.count(0, "prefetches")
                self.bring_in("prefetch", target, prefetched=True)
        return line.miss if line else 0

    def load(self, address, site, uop, operands):
        miss = self.access("load", address, site, uop, operands)
        ready = later(after(later(operands, (self.now + uop * self.slot, 0, 0)), self.model.latency), (0, miss, 0))
        return later(ready, self.forwards.get(address % 4096 // 4, AT_ONCE))

    def store(self, address, site, uop, operands, data):
        self.stores += 1
        self.access("store", address, site, uop, operands)
        ready = later(operands, data, (self.now + uop * self.slot, 0, 0))
        self.finished = max(self.finished, ready[0])
        self.forwards[address % 4096 // 4] = after(ready, self.core.forward_latency)

    def branch(self, address, outcome, uop, condition):
        if not self.predictor.mispredicts(address, outcome):
            return
        core = self.core
        self.counts["mispredicts"] += 1
        wait = wrong = max(condition[0] - self.now - uop * self.slot, 0)
        if condition[1] > self.settled:
            self.settled = condition[1]
            ready, time, source = self.catch_up(uop, condition)
            wrong += time - ready - self.stall
            self.drain("uops", time, ready)
            self.wait(time, ready, source.cause)
        self.times["bogus"] += min(wrong + (core.mispredict_penalty - core.refill) * TICK, core.window * self.slot)
        self.times["ticks.branch"] += wait + core.mispredict_penalty * TICK
        self.now += wait + core.mispredict_penalty * TICK

    def finish(self, result):
        end = self.catch_up(0, (max(result[0], self.finished, self.window_end), 0, 0))[0]
        self.times["ticks.work"] += end - self.now
        for name in self.waiting:
            self.drain(name, float("inf"), end)
        last = max(self.misses, key=lambda miss: miss.done)
        self.wait(last.done, end, last.cause)
        for level, cache in enumerate(self.outer.caches):
            self.outer.count(level, "prefetches_resident", cache.unused_prefetches())
