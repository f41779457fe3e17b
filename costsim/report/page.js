const collator = new Intl.Collator(undefined, { numeric: true });

function compare(a, b) {
  const numbers = "value" in a.dataset && "value" in b.dataset;
  return numbers ? a.dataset.value - b.dataset.value : collator.compare(a.textContent, b.textContent);
}

for (const header of document.querySelectorAll(".sortable th")) {
  header.addEventListener("click", () => {
    const body = header.closest("table").tBodies[0];
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const column = header.cellIndex;
    body.append(...[...body.rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
  });
}
