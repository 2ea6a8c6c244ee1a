"use strict";
(() => {
  const table = document.getElementById("grades");
  const [name, verdict, count] = ["name", "verdict", "count"].map((id) => document.getElementById(id));
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  // An empty score is a judge error, and sorts below every number.
  const points = (cell) => parseFloat((cell.querySelector("b") ?? cell).textContent || "-1e300");
  const rows = [...table.tBodies[0].rows].map((element, position) => ({
    element,
    name: plain(element.cells[0].textContent),
    verdicts: [...element.querySelectorAll(".badge")].map((badge) => badge.textContent),
    keys: [position, ...[...element.cells].slice(1).map(points)],
  }));

  function filter() {
    const wanted = plain(name.value.trim());
    for (const row of rows) {
      row.element.hidden = !row.name.includes(wanted) || (verdict.value !== "" && !row.verdicts.includes(verdict.value));
    }
    count.value = `${rows.filter((row) => !row.element.hidden).length} of ${rows.length} shown`;
  }

  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    heading.querySelector("button").addEventListener("click", () => {
      const current = heading.getAttribute("aria-sort");
      const rises = current ? current === "descending" : column === 0;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", rises ? "ascending" : "descending");
      rows.sort((a, b) => (a.keys[column] - b.keys[column]) * (rises ? 1 : -1) || a.keys[0] - b.keys[0]);
      table.tBodies[0].replaceChildren(...rows.map((row) => row.element));
    });
  });
  name.addEventListener("input", filter);
  verdict.addEventListener("change", filter);
  filter();
})();
