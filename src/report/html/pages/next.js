// If the teacher came from a sorted or filtered table, the query of this page's URL says how. The
// links then keep it. Only the class page knows who is next in that order, so "Next" goes through it.
if (location.search) {
  const query = new URLSearchParams(location.search);
  document.getElementById("back").search = query;
  query.set("after", document.querySelector("nav").dataset.page);
  for (const link of document.querySelectorAll("[rel=next]")) {
    link.href = `../index.html?${query}${link.hash}`;
    link.textContent = "Next in your list →";
    link.hidden = false;
  }
}
