// Makes the buttons of a statement's samples copy their text.
{
  const copy = async (sample) => {
    try {
      await navigator.clipboard.writeText(sample.textContent);
      return true;
    } catch {
      // A page that came over plain http has no `navigator.clipboard`.
      const setText = (event) => {
        event.clipboardData.setData("text/plain", sample.textContent);
        event.preventDefault();
      };
      getSelection().selectAllChildren(sample);
      document.addEventListener("copy", setText);
      const isCopied = document.execCommand("copy");
      document.removeEventListener("copy", setText);
      if (isCopied) getSelection().removeAllRanges();
      return isCopied;
    }
  };

  for (const button of document.querySelectorAll("[data-copy-sample]")) {
    let timer;
    button.hidden = false;
    button.addEventListener("click", async () => {
      const isCopied = await copy(button.closest(".sample-panel").querySelector("samp"));
      button.textContent = isCopied ? "Copied" : "Press Ctrl+C";
      clearTimeout(timer);
      timer = setTimeout(() => {
        button.textContent = "Copy";
      }, 2000);
    });
  }

  // A browser does not open a link to an inlined file, but it does save that file.
  for (const link of document.querySelectorAll('.statement a[href^="data:"]:not([download])')) {
    link.download = "";
  }
}
