// Keeps the drafts of questions and answers until the server has taken them, and tells the reader of
// news on any page of a contest. live.js sends the news as `ojudge:news`.
{
  const { contest, user } = document.body.dataset;
  const storageKey = (name) => `ojudge:${user}:${contest}:questions:${name}`;
  // A browser may refuse storage. What was stored then lasts only as long as the page.
  const fallback = new Map();
  const load = (storage, name) => {
    try {
      return fallback.get(name) ?? JSON.parse(window[storage].getItem(storageKey(name)));
    } catch {
      return null;
    }
  };
  const store = (storage, name, value) => {
    try {
      window[storage].setItem(storageKey(name), JSON.stringify(value));
    } catch {
      fallback.set(name, value);
    }
  };

  // A draft includes the revision that it was written for, so a later answer is still noticed.
  const fieldsOf = (form) => form.querySelectorAll("[name]:not(button, [name=form_token])");
  const propertyOf = (field) => (field.type === "checkbox" ? "checked" : "value");
  const saveDraft = (form) => {
    const values = [...fieldsOf(form)].map((field) => field[propertyOf(field)]);
    store("sessionStorage", form.dataset.draft, form.elements.text.value ? values : null);
  };
  const restoreDraft = (form) => {
    const values = load("sessionStorage", form.dataset.draft);
    if (!values) return;
    fieldsOf(form).forEach((field, index) => {
      field[propertyOf(field)] = values[index];
    });
    // The chosen problem may no longer be in the list.
    if (form.elements.problem?.selectedIndex < 0) form.elements.problem.selectedIndex = 0;
    form.closest("details")?.toggleAttribute("open", true);
  };

  if (document.querySelector("#questions, #one-question")) {
    const sent = new URLSearchParams(location.search).get("sent");
    if (sent) {
      store("sessionStorage", sent, null);
      history.replaceState(null, "", location.pathname);
    }
    for (const form of document.querySelectorAll("form[data-draft]")) {
      if ("unsent" in form.dataset) saveDraft(form);
      else restoreDraft(form);
    }
    document.addEventListener("input", ({ target }) => {
      if (target.form?.dataset.draft) saveDraft(target.form);
    });
  }

  const MAX_REMEMBERED = 300;
  const plainTitle = document.title;
  const banner = document.getElementById("news");
  let news = { items: [], waiting: null };
  let shownKeys = "";
  const highlighted = new Set();

  // `name` is "read" or "dismissed".
  const recall = (name) => load("localStorage", name) ?? [];
  const remember = (name, keys) => {
    const known = recall(name);
    const added = keys.filter((key) => !known.includes(key));
    if (added.length > 0) store("localStorage", name, [...added, ...known].slice(0, MAX_REMEMBERED));
  };
  const without = (name, items) => {
    const keys = recall(name);
    return items.filter((item) => !keys.includes(item.key));
  };

  const readCards = () => {
    const cards = [...document.querySelectorAll("[data-news-key]")];
    if (document.hidden || cards.length === 0) return;
    for (const item of without("read", news.items)) highlighted.add(item.key);
    for (const card of cards) card.classList.toggle("unread", highlighted.has(card.dataset.newsKey));
    const onPage = cards.map((card) => card.dataset.newsKey);
    remember("read", onPage.filter((key) => highlighted.has(key)));
  };

  const showBanner = (items) => {
    const keys = items.map((item) => item.key);
    // A screen reader would read the same banner out again.
    if (keys.join() === shownKeys) return;
    shownKeys = keys.join();
    if (items.length === 0) return banner.replaceChildren();
    if (!banner.firstChild) banner.append(document.getElementById("news-card").content.cloneNode(true));
    banner.querySelector("b").textContent = items[0].heading;
    banner.querySelector("p").textContent = items[0].text;
    banner.querySelector("a").textContent = items.length > 1 ? `Read (${items.length} new)` : "Read";
    banner.querySelector("button").onclick = () => {
      remember("dismissed", keys);
      showBanner([]);
    };
  };

  const showNews = () => {
    readCards();
    const unread = without("read", news.items);
    const count = news.waiting ?? unread.length;
    document.title = count > 0 ? `(${count}) ${plainTitle}` : plainTitle;
    const tab = document.querySelector(".tabs a[href$='/questions']");
    if (count > 0) tab?.setAttribute("data-count", count);
    else tab?.removeAttribute("data-count");
    // The list of questions shows the news itself, so there the banner is only for screen readers.
    const isOnList = Boolean(document.getElementById("questions")) && !location.search.includes("page=");
    banner.classList.toggle("unseen", isOnList);
    showBanner(without("dismissed", unread));
  };

  if (banner) {
    document.addEventListener("ojudge:news", (event) => {
      news = event.detail;
      showNews();
    });
    document.addEventListener("ojudge:updated", showNews);
    document.addEventListener("visibilitychange", showNews);
    // Another tab may have read or dismissed something.
    addEventListener("storage", showNews);
  }
}
