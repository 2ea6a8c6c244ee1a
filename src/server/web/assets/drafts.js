// Keeps the text of a problem's form in the browser's storage. All tabs share the draft, so a stored
// text that this page has not shown is never overwritten: it becomes one of the other drafts, which
// the form offers. The attribute `data-language` of the text area has the language of the text, which
// differs from the chosen language while files are to be sent in its place.
{
  const MAX_OTHER_DRAFTS = 5;

  const read = (key) => {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  };

  const keepDrafts = (form) => {
    const { source: area, language, files } = form.elements;
    const draftKey = `ojudge draft ${form.dataset.draft}`;
    const othersKey = `ojudge other drafts ${form.dataset.draft}`;
    /** The text that this page started with, or last stored. */
    let known;
    /** The text that this page started with, or last submitted. Leaving the page does not lose it. */
    let recoverable;
    /** The other drafts while the last save has failed, and otherwise null. */
    let unsavedOthers = null;

    const current = () => ({ source: area.value, language: area.dataset.language });

    const show = (draft) => {
      area.value = draft.source;
      if (!draft.language || ![...language.options].some((option) => option.value === draft.language)) return;
      area.dataset.language = draft.language;
      if (files.files.length === 0) language.value = draft.language;
    };

    const otherDrafts = () => {
      const stored = read(draftKey);
      const drafts = [...(stored && stored.source !== known ? [stored] : []), ...(unsavedOthers ?? read(othersKey) ?? [])];
      const isFirstOfItsText = (draft, index) => drafts.findIndex(({ source }) => source === draft.source) === index;
      const differs = ({ source }) => source.trim() !== "" && source !== area.value;
      return drafts.filter(isFirstOfItsText).filter(differs).slice(0, MAX_OTHER_DRAFTS);
    };

    const showState = () => {
      form.querySelector("#other-draft").hidden = otherDrafts().length === 0;
      form.querySelector("#unsaved").hidden = unsavedOthers === null;
    };

    const save = (others) => {
      try {
        if (others.length > 0) localStorage.setItem(othersKey, JSON.stringify(others));
        else localStorage.removeItem(othersKey);
        localStorage.setItem(draftKey, JSON.stringify(current()));
        known = area.value;
        unsavedOthers = null;
        // A reload must now show the draft, and not the submission that it started from.
        if (location.search) history.replaceState(null, "", location.pathname);
      } catch {
        unsavedOthers = others;
      }
      showState();
    };

    // Otherwise the browser's history would show the text to whoever signs in next.
    area.autocomplete = "off";
    area.dataset.language = language.value;
    const draft = read(draftKey);
    if (draft && area.defaultValue === "") show(draft);
    known = area.value;
    recoverable = area.value;
    showState();

    language.addEventListener("input", () => {
      if (files.files.length === 0) area.dataset.language = language.value;
    });
    form.addEventListener("input", () => save(otherDrafts()));
    form.addEventListener("submit", () => save(otherDrafts()));
    addEventListener("storage", showState);

    form.querySelector("#swap-draft").addEventListener("click", () => {
      const [wanted, ...rest] = otherDrafts();
      if (!wanted) return showState();
      const replaced = current();
      show(wanted);
      save([...rest, replaced]);
      area.dispatchEvent(new Event("input", { bubbles: true }));
    });
    form.querySelector("#discard-draft").addEventListener("click", () => {
      if (confirm("Discard the other draft for good?")) save(otherDrafts().slice(1));
    });

    document.addEventListener("ojudge:submitted", (event) => {
      recoverable = event.detail.source;
    });
    addEventListener("beforeunload", (event) => {
      const wouldLoseText = area.value.trim() !== "" && area.value !== recoverable;
      if (unsavedOthers && (wouldLoseText || unsavedOthers.length > 0)) event.preventDefault();
    });
  };

  const form = document.querySelector("form#submit");
  if (form) keepDrafts(form);
}
