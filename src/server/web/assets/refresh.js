// On `ojudge:refresh`, fetches the page again and brings its `[data-live]` elements up to date. They
// are changed in place, so focus, selection and scrolling stay, and a form in use is left alone.
{
  const REQUEST_TIMEOUT = 30_000;
  const LONGEST_RETRY_DELAY = 30_000;
  // The reader has opened or closed these `details`.
  const toggled = new WeakSet();
  document.addEventListener("click", ({ target }) => {
    const details = target.closest("summary")?.parentElement;
    if (details) toggled.add(details);
  });

  const focusedField = () => document.activeElement?.closest("input, textarea, select");
  const isEdited = (field) => {
    if (field.matches("option")) return field.selected !== field.defaultSelected && field.index > 0;
    if (field.matches("[type=checkbox], [type=radio]")) return field.checked !== field.defaultChecked;
    return field.value !== field.defaultValue;
  };
  // The server marks a form as `data-unsent` when it returns it with an error.
  const isInUse = (form) =>
    "unsent" in form.dataset ||
    form.contains(focusedField()) ||
    [...form.querySelectorAll("input, textarea, option")].some(isEdited);
  const holdsFormInUse = (node) =>
    node instanceof Element &&
    (node.matches("form") ? [node] : [...node.querySelectorAll("form")]).some(isInUse);

  const keyOf = (node) => {
    const identity = node.getAttribute?.("id") ?? node.getAttribute?.("action") ?? "";
    return `${node.nodeName} ${identity}`;
  };

  const updateAttributes = (element, fresh) => {
    const staysOpen = element.matches("details") && (toggled.has(element) || holdsFormInUse(element));
    for (const name of new Set([...element.getAttributeNames(), ...fresh.getAttributeNames()])) {
      const value = fresh.getAttribute(name);
      if (value === element.getAttribute(name) || (name === "open" && staysOpen)) continue;
      if (value === null) element.removeAttribute(name);
      else element.setAttribute(name, value);
    }
  };

  const updateChildren = (parent, fresh) => {
    const unmatched = new Map();
    for (const child of parent.childNodes) {
      if (!unmatched.has(keyOf(child))) unmatched.set(keyOf(child), []);
      unmatched.get(keyOf(child)).push(child);
    }
    const children = [...fresh.childNodes].map((wanted) => {
      const match = unmatched.get(keyOf(wanted))?.shift();
      if (match) update(match, wanted);
      return match ?? wanted;
    });
    for (const child of [...unmatched.values()].flat()) {
      if (holdsFormInUse(child)) children.unshift(child);
      else child.remove();
    }
    // An element that is moved loses the focus, so the others are arranged around that one.
    let next = null;
    for (const child of children.reverse()) {
      const isInPlace = child.parentNode === parent && child.nextSibling === next;
      if (!isInPlace && !child.contains(document.activeElement)) parent.insertBefore(child, next);
      next = child;
    }
  };

  const update = (node, fresh) => {
    if (node.isEqualNode(fresh)) return;
    if (!(node instanceof Element)) {
      node.nodeValue = fresh.nodeValue;
    } else if (!(node.matches("form") && isInUse(node))) {
      updateAttributes(node, fresh);
      updateChildren(node, fresh);
    }
  };

  const updatePage = (fresh) => {
    const field = focusedField();
    const top = field?.getBoundingClientRect().top;
    // Signing in again in another tab changes the token.
    const token = fresh.querySelector("[name=form_token]")?.value;
    const outermost = document.querySelectorAll("[data-live]:not([data-live] *)");
    for (const element of outermost) {
      const replacement = fresh.getElementById(element.id);
      if (replacement) update(element, replacement);
    }
    for (const input of token ? document.querySelectorAll("[name=form_token]") : []) input.value = token;
    document.dispatchEvent(new Event("ojudge:updated"));
    if (field && top >= 0 && top < innerHeight) scrollBy(0, field.getBoundingClientRect().top - top);
  };

  // Returns false if it is worth trying again. An error page, or a page for another user or for
  // nobody, is not used.
  const fetchPage = async () => {
    const options = { redirect: "manual", signal: AbortSignal.timeout(REQUEST_TIMEOUT) };
    let html;
    try {
      const reply = await fetch(location.href, { ...options, headers: { "ojudge-refresh": "1" } });
      if (!reply.ok) return reply.status !== 429 && reply.status < 500;
      html = await reply.text();
    } catch {
      return false;
    }
    const fresh = new DOMParser().parseFromString(html, "text/html");
    if (fresh.body.dataset.user === document.body.dataset.user) updatePage(fresh);
    return true;
  };

  let isWanted = false;
  let isBusy = false;
  const refreshIfWanted = async () => {
    if (isBusy) return;
    isBusy = true;
    try {
      for (let delay = 1000; isWanted && !document.hidden; ) {
        isWanted = false;
        if (await fetchPage()) continue;
        isWanted = true;
        await new Promise((resolve) => setTimeout(resolve, delay * (0.5 + Math.random())));
        delay = Math.min(2 * delay, LONGEST_RETRY_DELAY);
      }
    } finally {
      isBusy = false;
      planPoll();
    }
  };
  const refresh = () => {
    isWanted = true;
    refreshIfWanted();
  };
  document.addEventListener("ojudge:refresh", refresh);
  document.addEventListener("visibilitychange", refreshIfWanted);

  let pollTimer;
  const planPoll = () => {
    clearTimeout(pollTimer);
    const seconds = document.querySelector("[data-refresh-every]")?.dataset.refreshEvery;
    if (seconds) pollTimer = setTimeout(refresh, seconds * 1000);
  };
  planPoll();
}
