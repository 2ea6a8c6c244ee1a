// Shows a password while it is typed, and prints the sheet of passwords.
{
  const setUpBox = (box) => {
    const fields = box.form.querySelectorAll("[type=password]");
    const showPasswords = (isShown) => {
      box.checked = isShown;
      for (const field of fields) field.type = isShown ? "text" : "password";
    };
    box.closest("label").hidden = false;
    box.addEventListener("change", () => showPasswords(box.checked));
    // A browser would otherwise offer the password among its suggestions for text fields.
    box.form.addEventListener("submit", () => showPasswords(false));
  };
  for (const box of document.querySelectorAll("[data-show-passwords]")) setUpBox(box);

  for (const button of document.querySelectorAll("[data-print]")) {
    button.hidden = false;
    button.addEventListener("click", () => print());
  }
}
