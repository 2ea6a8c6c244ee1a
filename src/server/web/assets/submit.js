// Handles the files of the form on a problem's page, and sends the form. It works without this too.
{
  const handleFiles = (form) => {
    const { files, language, source } = form.elements;
    const chosen = form.querySelector(".chosen-files");
    const update = () => {
      const names = [...files.files].map((file) => file.name);
      chosen.hidden = names.length === 0;
      chosen.querySelector("b").textContent = names.join(", ");
      form.querySelector(".editor").hidden = names.length > 0;
      const fits = (option) =>
        option.dataset.extensions?.split(" ").some((extension) => names.some((name) => name.endsWith(`.${extension}`)));
      const option = [...language.selectedOptions, ...language.options].find(fits);
      if (option) option.selected = true;
      // drafts.js keeps the language of the text there.
      if (names.length === 0) language.value = source.dataset.language;
    };
    files.addEventListener("change", update);
    chosen.querySelector("button").addEventListener("click", () => {
      files.value = "";
      update();
      source.focus();
    });
    form.addEventListener("dragover", (event) => {
      if (event.dataTransfer.types.includes("Files")) event.preventDefault();
    });
    form.addEventListener("drop", (event) => {
      if (event.dataTransfer.files.length === 0) return;
      event.preventDefault();
      files.files = event.dataTransfer.files;
      update();
    });
    addEventListener("pageshow", update);
  };

  /** Returns what the form sends. It throws an error with a message for the user if that cannot be sent. */
  const readForm = async (form) => {
    const data = new FormData(form);
    const files = [...form.elements.files.files];
    const size = new Blob(files.length > 0 ? files : [form.elements.source.value]).size;
    if (size > Number(form.dataset.maxBytes)) {
      throw new Error(`Your solution has ${size} bytes, and the limit is ${form.dataset.maxSize}.`);
    }
    if (files.length > 0) data.delete("source");
    for (const file of files) {
      // A browser refuses to read a file that was saved again after it was chosen.
      await file.arrayBuffer().catch(() => {
        throw new Error(`${file.name} has changed since you chose it. Choose it again.`);
      });
    }
    return data;
  };

  /**
   * Returns the key for a submission. It is stored until a submission is known to have arrived, so that
   * sending again after a lost reply and a reload does not count twice. A refusal leaves it stored, as
   * that says nothing about an earlier attempt.
   */
  const holdKey = (name, keyOfPage) => {
    try {
      const key = localStorage.getItem(name) ?? keyOfPage;
      localStorage.setItem(name, key);
      return key;
    } catch {
      return keyOfPage;
    }
  };

  const releaseKey = (name) => {
    try {
      localStorage.removeItem(name);
    } catch {
      // A browser that refuses storage holds no key.
    }
  };

  /** Sends the form without leaving the page, so that a refusal loses neither the text nor the chosen files. */
  const handleSending = (form) => {
    const { key, form_token: token } = form.elements;
    const refusal = form.querySelector("#refusal");
    const signedOut = form.querySelector("#signed-out");
    const keyName = `ojudge key ${form.dataset.draft}`;
    const trial = document.querySelector("#trial");
    let finishedTrials = 0;
    let hasTyped = false;
    let isBusy = false;
    const setBusy = (busy) => {
      isBusy = busy;
      form.ariaBusy = String(busy);
    };

    const showTrial = (result) => {
      trial.replaceChildren(result);
      trial.scrollIntoView({ block: "nearest" });
      document.dispatchEvent(new Event("ojudge:updated"));
      document.dispatchEvent(new Event("ojudge:refresh"));
    };

    /** Returns whether the browser is now leaving the page. */
    const send = async (isTrial) => {
      const source = form.elements.source.value;
      const body = await readForm(form);
      if (isTrial) {
        body.set("samples_only", "true");
        body.set("key", `${key.value} ${finishedTrials}`);
      } else {
        body.set("key", holdKey(keyName, key.value));
      }
      const noAnswer = "The server did not answer. It may be restarting. Try again: the same code will not count twice.";
      const fail = () => {
        throw new Error(noAnswer);
      };
      const reply = await fetch(form.action, { method: "POST", body }).catch(fail);
      const page = new DOMParser().parseFromString(await reply.text().catch(fail), "text/html");
      if (!reply.redirected) {
        token.value = page.querySelector("[name=form_token]")?.value ?? token.value;
        throw new Error(page.querySelector("#refusal, #error")?.textContent || noAnswer);
      }
      const isSaved = form.querySelector("#unsaved").hidden;
      if (new URL(reply.url).pathname === "/sign-in") {
        // Leaving this page would lose chosen files, or a text that could not be saved.
        signedOut.querySelector("a").target = isSaved && body.has("source") ? "" : "_blank";
        signedOut.hidden = false;
        signedOut.scrollIntoView({ block: "nearest" });
        return false;
      }
      const result = page.querySelector("#result");
      if (isTrial && result) {
        showTrial(result);
        return false;
      }
      if (!isTrial) {
        key.value = body.get("key");
        releaseKey(keyName);
      }
      if (body.has("source")) document.dispatchEvent(new CustomEvent("ojudge:submitted", { detail: { source } }));
      location.assign(reply.url);
      // With an unsaved text, the browser may ask first, and the user may stay.
      return isSaved;
    };

    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (isBusy) return;
      setBusy(true);
      hasTyped = false;
      refusal.hidden = true;
      signedOut.hidden = true;
      try {
        setBusy(await send(event.submitter?.id === "try-samples"));
      } catch (error) {
        refusal.textContent = error.message;
        refusal.hidden = false;
        refusal.scrollIntoView({ block: "nearest" });
        setBusy(false);
      }
    });
    form.addEventListener("input", () => {
      hasTyped = true;
    });
    document.addEventListener("ojudge:judged", () => {
      finishedTrials += 1;
      // Someone who has gone on typing must not lose sight of their text.
      if (!hasTyped) (trial.querySelector("details[open]:not(:has(.source))") ?? trial).scrollIntoView({ block: "nearest" });
    });
    // After Back, the browser may show the page as it was left. What is sent then is a new submission.
    addEventListener("pageshow", (event) => {
      if (event.persisted) key.value += "+";
      setBusy(false);
    });
  };

  const form = document.querySelector("form#submit");
  if (form) {
    handleFiles(form);
    handleSending(form);
  }
}
