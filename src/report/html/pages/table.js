// Sorts and filters the table of grades. The choices are kept in the query of the URL, so they survive
// going back and reloading, and each link passes them on to the student's page.
{
  const table = document.getElementById("grades");
  const nameFilter = document.getElementById("name");
  const verdictFilter = document.getElementById("verdict");
  const count = document.getElementById("count");
  const headings = [...table.tHead.rows[0].cells];

  // Unicode does not split these letters into a plain letter and an accent.
  const PLAIN_LETTERS = {
    ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ŧ: "t", ı: "i", ŋ: "n", ə: "e", ς: "σ",
    ß: "ss", æ: "ae", œ: "oe", þ: "th",
  };
  const APOSTROPHES = /['‘’‛`´′ʹʻʼʽʾʿ＇]/g;

  /** Returns the words of a name, without case, accents and apostrophes. */
  const wordsOf = (text) =>
    text
      .replace(APOSTROPHES, "")
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[\p{M}\p{Cf}]/gu, "")
      .replace(/\p{L}/gu, (letter) => PLAIN_LETTERS[letter] ?? letter)
      .split(/[\s,._\p{Pd}]+/u);

  // An empty score is a judge error. It sorts above every number, away from the weakest results.
  const scoreOf = (cell) => Number(cell.querySelector("b").textContent || Infinity);

  const rows = [...table.tBodies[0].rows].map((element, position) => ({
    element,
    links: [...element.querySelectorAll("a")].map((link) => [link, link.getAttribute("href")]),
    text: wordsOf(`${element.cells[0].textContent} ${element.dataset.id}`).join(" "),
    verdicts: [...element.querySelectorAll(".badge")].map((badge) => badge.textContent),
    keys: [position, ...[...element.cells].slice(1).map(scoreOf)],
  }));

  const given = new URLSearchParams(location.search);
  let sortColumn = headings[Number(given.get("sort"))] ? Number(given.get("sort")) : 0;
  let isDescending = given.get("order") === "descending";
  nameFilter.value = given.get("name") ?? "";
  verdictFilter.value = given.get("verdict") ?? "";
  // The verdict in an old link may no longer occur.
  verdictFilter.selectedIndex = Math.max(verdictFilter.selectedIndex, 0);

  const sort = () => {
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[sortColumn].setAttribute("aria-sort", isDescending ? "descending" : "ascending");
    const sign = isDescending ? -1 : 1;
    rows.sort((a, b) => sign * (a.keys[sortColumn] - b.keys[sortColumn]) || a.keys[0] - b.keys[0]);
    table.tBodies[0].replaceChildren(...rows.map((row) => row.element));
  };

  const filter = () => {
    const words = wordsOf(nameFilter.value);
    for (const row of rows) {
      const hasVerdict = verdictFilter.value === "" || row.verdicts.includes(verdictFilter.value);
      row.element.hidden = !hasVerdict || !words.every((word) => row.text.includes(word));
    }
    count.value = `${rows.filter((row) => !row.element.hidden).length} of ${rows.length} shown`;
  };

  /** Returns the choices that differ from the defaults, as the query of a URL. */
  const currentQuery = () => {
    const query = new URLSearchParams();
    if (sortColumn !== 0) query.set("sort", sortColumn);
    if (isDescending) query.set("order", "descending");
    if (nameFilter.value) query.set("name", nameFilter.value);
    if (verdictFilter.value) query.set("verdict", verdictFilter.value);
    return String(query) && `?${query}`;
  };

  const remember = (fragment = location.hash) => {
    const query = currentQuery();
    for (const row of rows.filter((row) => !row.element.hidden)) {
      for (const [link, url] of row.links) link.setAttribute("href", url.replace(/#|$/, `${query}$&`));
    }
    history.replaceState(null, "", location.pathname + query + fragment);
  };

  /** Opens the page of the student who is shown after the one whose page is at `url`. */
  const openNextAfter = (url) => {
    const urlOf = (row) => row.links[0][1];
    const later = rows.slice(rows.findIndex((row) => urlOf(row) === url) + 1);
    const next = later.find((row) => !row.element.hidden);
    if (next) {
      location.replace(urlOf(next) + currentQuery() + location.hash);
    } else {
      remember("#class");
      count.value += ". That was the last of them.";
      document.getElementById("class").scrollIntoView();
    }
  };

  headings.forEach((heading, column) => {
    heading.querySelector("button").addEventListener("click", () => {
      isDescending = column === sortColumn ? !isDescending : column !== 0;
      sortColumn = column;
      sort();
      remember();
    });
  });
  for (const control of [nameFilter, verdictFilter]) {
    control.addEventListener("input", () => {
      filter();
      remember();
    });
  }

  // The names and the totals stay in place over the other columns, which the browser does not allow
  // for when it scrolls to the focus.
  table.addEventListener("focusin", ({ target }) => {
    if (!target.matches(":focus-visible")) return;
    const scroller = table.parentElement;
    scroller.style.scrollPaddingLeft = `${headings[0].offsetWidth}px`;
    scroller.style.scrollPaddingRight = `${headings.at(-1).offsetWidth}px`;
    const cell = target.closest("th, td");
    if (cell.previousElementSibling && cell.nextElementSibling) {
      cell.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  });

  sort();
  filter();
  if (given.has("after")) openNextAfter(given.get("after"));
  else if (location.search) remember();
}
