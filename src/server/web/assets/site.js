// Shows times in the reader's zone, runs the clocks, asks before a form does something drastic, and
// keeps a double click from sending a form with `data-send-once` twice.
// Other scripts send `ojudge:updated` when they have put new content into the page.
{
  // A reader's own clock may be wrong, so the countdowns go by the server's.
  const clockOffset = Number(document.body.dataset.now) - Date.now();
  const day = { month: "short", day: "numeric" };
  const hour = { hour: "2-digit", minute: "2-digit" };
  const inThisYear = new Intl.DateTimeFormat(undefined, { ...day, ...hour });
  const inOtherYear = new Intl.DateTimeFormat(undefined, { year: "numeric", ...day, ...hour });
  const inFull = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeStyle: "long" });

  const showTimes = () => {
    for (const element of document.querySelectorAll("time[datetime]")) {
      const time = new Date(element.dateTime);
      const isThisYear = time.getFullYear() === new Date().getFullYear();
      element.textContent = (isThisYear ? inThisYear : inOtherYear).format(time);
      element.title = inFull.format(time);
    }
  };

  const showDuration = (seconds) => {
    const twoDigits = (number) => String(Math.floor(number) % 60).padStart(2, "0");
    const hours = Math.floor(seconds / 3600);
    if (hours >= 48) return `${Math.floor(hours / 24)} days`;
    return `${hours}:${twoDigits(seconds / 60)}:${twoDigits(seconds)}`;
  };

  const runClocks = () => {
    for (const element of document.querySelectorAll("[data-countdown]")) {
      const left = Number(element.dataset.countdown) - (Date.now() + clockOffset);
      element.textContent = showDuration(Math.max(0, Math.ceil(left / 1000)));
      if (left <= 0) {
        delete element.dataset.countdown;
        document.dispatchEvent(new Event("ojudge:countdown-ended"));
      }
    }
  };

  const showAll = () => {
    showTimes();
    runClocks();
  };
  showAll();
  // On a phone, the last tabs are beyond the edge.
  const tab = document.querySelector(".tabs [aria-current]");
  if (tab) tab.parentElement.scrollLeft = tab.offsetLeft - innerWidth / 2;
  setInterval(runClocks, 250);
  document.addEventListener("ojudge:updated", showAll);

  const DOUBLE_CLICK_MILLISECONDS = 3000;
  const sentAt = new WeakMap();
  document.addEventListener("submit", (event) => {
    const form = event.target;
    const question = event.submitter?.dataset.confirm;
    const isRepeated = sentAt.has(form) && performance.now() - sentAt.get(form) < DOUBLE_CLICK_MILLISECONDS;
    if (isRepeated || (question && !confirm(question))) event.preventDefault();
    else if ("sendOnce" in form.dataset) sentAt.set(form, performance.now());
  });
}
