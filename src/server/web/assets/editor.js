// Gives the text area on a problem's page line numbers, indenting and shortcuts.
{
  const INDENT = "    ";

  /** Replaces a part of the text. Unlike setting `value`, this keeps the browser's undo working. */
  const replaceText = (area, start, end, text) => {
    area.focus();
    area.setSelectionRange(start, end);
    if (start === end && text === "") return;
    if (!document.execCommand(text === "" ? "delete" : "insertText", false, text)) {
      area.setRangeText(text, start, end, "end");
      area.dispatchEvent(new Event("input", { bubbles: true }));
    }
  };

  const startOfLine = (text, position) => text.slice(0, position).lastIndexOf("\n") + 1;

  /** Code that is indented with tabs goes on that way, since Python refuses a mix. */
  const indentOf = (text) => (/^\t/m.test(text) ? "\t" : INDENT);

  const withoutIndent = (lines) => lines.replace(/^(\t| {1,4})/gm, "");

  const indentSelection = (area, isOutward) => {
    const { value, selectionStart: start, selectionEnd: end } = area;
    if (!isOutward && !value.slice(start, end).includes("\n")) {
      replaceText(area, start, end, indentOf(value));
      return;
    }
    const first = startOfLine(value, start);
    // A selection that ends at the start of a line leaves that line out.
    const last = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
    const lines = value.slice(first, last);
    const changed = isOutward ? withoutIndent(lines) : lines.replace(/^(?=.)/gm, indentOf(value));
    if (changed === lines) return;
    replaceText(area, first, last, changed);
    const caret = Math.max(first, start + changed.length - lines.length);
    if (start === end) area.setSelectionRange(caret, caret);
    else area.setSelectionRange(first, first + changed.length);
  };

  /** Indents the line that has just been started like the one above, or deeper if that opens a block. */
  const indentNewLine = (area) => {
    const { value, selectionStart: caret } = area;
    const above = value.slice(startOfLine(value, caret - 1), caret - 1);
    const deeper = /[{([:]\s*$/.test(above) ? indentOf(value) : "";
    replaceText(area, caret, caret, above.match(/^[ \t]*/)[0] + deeper);
  };

  /** Takes one level off a line that has only its indent so far. It returns whether it did. */
  const unindentBlankLine = (area) => {
    const { value, selectionStart: caret } = area;
    const before = value.slice(startOfLine(value, caret), caret);
    if (caret !== area.selectionEnd || !/^[ \t]+$/.test(before)) return false;
    replaceText(area, caret - before.match(/(\t| {1,4})$/)[0].length, caret, "");
    return true;
  };

  const handleKeys = (form, area) => {
    let wasEscape = false;
    area.addEventListener("keydown", (event) => {
      if (event.key === "Shift" || event.isComposing) return;
      const mayLeave = wasEscape;
      wasEscape = event.key === "Escape";
      const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        if (!event.repeat) form.querySelector(event.shiftKey ? "#try-samples" : "#send")?.click();
      } else if (event.key === "Tab" && isPlain && !mayLeave) {
        event.preventDefault();
        indentSelection(area, event.shiftKey);
      } else if (event.key === "Backspace" && isPlain) {
        if (unindentBlankLine(area)) event.preventDefault();
      } else if (event.key === "}") {
        unindentBlankLine(area);
      }
    });
    // A phone's keyboard sends no usable key events, but it does send this one.
    area.addEventListener("input", (event) => {
      if (event.inputType === "insertLineBreak") indentNewLine(area);
    });
    form.querySelector(".keys").hidden = false;
  };

  const numberLines = (form, area) => {
    const numbers = form.querySelector(".line-numbers");
    let shownCount = 0;
    const update = () => {
      const count = area.value.split("\n").length;
      if (count !== shownCount) numbers.textContent = Array.from({ length: count }, (_, index) => index + 1).join("\n");
      shownCount = count;
      numbers.scrollTop = area.scrollTop;
    };
    numbers.hidden = false;
    area.addEventListener("input", update);
    area.addEventListener("scroll", () => {
      numbers.scrollTop = area.scrollTop;
    });
    update();
  };

  const form = document.querySelector("form#submit");
  if (form) {
    const area = form.elements.source;
    numberLines(form, area);
    handleKeys(form, area);
  }
}
