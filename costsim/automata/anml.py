"""A network in the Automata Network Markup Language."""

from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from costsim.automata.network import Network, Ste


def to_anml(network: Network, name: str = "itemsets") -> bytes:
    """Reporting STEs get the codes 0, 1, 2 ... in order."""
    root = Element("anml", version="1.0")
    parent = SubElement(root, "automata-network", id=name)
    reporters = 0
    for key, element in network.elements.items():
        if isinstance(element, Ste):
            attributes = {"id": key, "symbol-set": _symbol_set(element.symbols)}
            if element.start != "none":
                attributes["start"] = element.start
            node, event = SubElement(parent, "state-transition-element", attributes), "match"
        else:
            attributes = {"id": key, "target": str(element.target), "at-target": element.mode}
            node, event = SubElement(parent, "counter", attributes), "target"
        for target, port in network.wires[key]:
            SubElement(node, f"activate-on-{event}", element=f"{target}:{port}" if port else target)
        if element.reports:
            SubElement(node, f"report-on-{event}", {"reportcode": str(reporters)} if event == "match" else {})
            reporters += event == "match"
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True) + b"\n"


def _symbol_set(symbols: frozenset[int]) -> str:
    if len(symbols) == 256:
        return "*"
    spans = []
    for _, run in groupby(enumerate(sorted(symbols)), lambda pair: pair[1] - pair[0]):
        low, *rest = (f"\\x{symbol:02x}" for _, symbol in run)
        spans.append(f"{low}-{rest[-1]}" if rest else low)
    return f"[{''.join(spans)}]"
