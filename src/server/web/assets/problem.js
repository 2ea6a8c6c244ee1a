// Says so when a refresh shows that the problem has changed. The statement is not replaced in silence,
// since someone who has read it already would not notice.
{
  const revision = document.querySelector("#revision");
  if (revision) {
    const shown = revision.dataset.digest;
    document.addEventListener("ojudge:updated", () => {
      document.querySelector("#changed").hidden = revision.dataset.digest === shown;
    });
  }
}
