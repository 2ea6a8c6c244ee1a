// Shows the tests of a submission as they are judged, and then puts the server's own result in their
// place. It works on the result page, and on a problem's page once submit.js has put a result there.
{
  const RETRY_MILLISECONDS = 3000;
  /** The element that is shown, and its stream while that is open. */
  let followed = null;
  let stream = null;
  /** The finished result for which `ojudge:judged` has been sent. */
  let announced = null;

  const showTest = (test) => {
    const mark = document.createElement("li");
    mark.dataset.verdict = test.verdict;
    mark.textContent = test.verdict;
    mark.title = test.name;
    followed.querySelector(".test-marks").append(mark);
    followed.querySelector(".verdict-words").textContent = "Being judged";
  };

  /** Replaces `result` by what the server now shows. If it is still pending, that one is followed in turn. */
  const fetchAgain = async (result) => {
    if (!result.isConnected) return;
    try {
      const reply = await fetch(result.dataset.url);
      // The session has expired, and the page leads through signing in. If that would lose the text in
      // the editor, this waits for a sign-in in another tab.
      if (reply.redirected && !document.querySelector("#unsaved:not([hidden])")) return location.reload();
      const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("#result");
      if (!fresh) throw new Error("the reply has no result");
      result.replaceWith(fresh);
      document.dispatchEvent(new Event("ojudge:updated"));
      document.dispatchEvent(new Event("ojudge:refresh"));
    } catch {
      setTimeout(fetchAgain, RETRY_MILLISECONDS, result);
    }
  };

  const openStream = (result) => {
    const events = new EventSource(`${result.dataset.url}/events`);
    const clearTests = () => result.querySelector(".test-marks").replaceChildren();
    clearTests();
    events.addEventListener("test", (event) => showTest(JSON.parse(event.data)));
    events.addEventListener("restart", clearTests);
    events.addEventListener("done", () => {
      events.close();
      fetchAgain(result);
    });
    // A browser connects again by itself after a lost connection, but not after an error status.
    events.addEventListener("error", () => {
      if (events.readyState === EventSource.CLOSED) setTimeout(fetchAgain, RETRY_MILLISECONDS, result);
    });
    return events;
  };

  const follow = () => {
    // A browser has only six connections to a server, so a hidden tab gives its own up.
    const result = document.hidden ? null : document.querySelector("#result");
    if (result === followed) return;
    stream?.close();
    followed = result;
    stream = result?.hasAttribute("data-pending") ? openStream(result) : null;
    if (result && !stream && result !== announced) {
      announced = result;
      document.dispatchEvent(new Event("ojudge:judged"));
    }
  };

  document.addEventListener("ojudge:updated", follow);
  document.addEventListener("visibilitychange", follow);
  follow();
}
