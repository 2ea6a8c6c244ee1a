// Follows a contest's event stream, and asks for a refresh when a topic that the page shows has a new
// stamp. docs/questions.md describes the stream.
{
  const { contest, user = "", stamps: renderedStamps } = document.body.dataset;
  // The server sends something at least every 15 seconds.
  const LONGEST_SILENCE = 40_000;
  const LONGEST_RETRY_DELAY = 16_000;
  const HIDDEN_INTERVAL = 60_000;
  // Another server on the same database may show a scoreboard that is this much older.
  const SCOREBOARD_AGE = 1000;
  // Nobody should get the problems much later than their rivals.
  const LONGEST_CONTEST_SPREAD = 2000;

  const sign = document.getElementById("connection");
  const stamps = JSON.parse(renderedStamps ?? "{}");
  const planned = new Set();
  // The milliseconds over which the viewers spread their refreshes. It grows with their number.
  let spread = 0;
  let stream = null;
  let timer;
  let failures = 0;

  const refresh = () => document.dispatchEvent(new Event("ojudge:refresh"));
  const longestDelay = (topic) => {
    if (topic === "results") return 0;
    return topic === "contest" ? Math.min(spread, LONGEST_CONTEST_SPREAD) : spread;
  };
  const planRefresh = (topic) => {
    if (planned.has(topic)) return;
    planned.add(topic);
    setTimeout(() => {
      planned.delete(topic);
      refresh();
    }, longestDelay(topic) * Math.random());
  };

  const isShown = (topic) => document.querySelector(`[data-live~="${topic}"]`);
  const receiveStamps = (current) => {
    for (const topic of new Set([...Object.keys(stamps), ...Object.keys(current)])) {
      if (stamps[topic] === current[topic]) continue;
      stamps[topic] = current[topic];
      if (isShown(topic)) setTimeout(planRefresh, isShown("scoreboard") ? SCOREBOARD_AGE : 0, topic);
    }
  };

  const disconnect = () => {
    clearTimeout(timer);
    stream?.close();
    stream = null;
  };
  const after = (delay, action) => {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  };
  const connectLater = () => {
    disconnect();
    const delay = Math.min(500 * 2 ** failures++, LONGEST_RETRY_DELAY);
    after(document.hidden ? HIDDEN_INTERVAL : (delay + spread) * (0.5 + Math.random()), connect);
    return delay;
  };

  const showState = (state, ...content) => {
    if (sign.dataset.state === state) return;
    sign.dataset.state = state;
    sign.replaceChildren(...content);
  };

  const fail = () => {
    // Leaving the page also breaks the stream, so a single failure shows nothing.
    if (failures > 0 && sign.dataset.state !== "signed-out") showState("lost", "Reconnecting…");
    // A page that cannot get a stream is still refreshed now and then.
    if (connectLater() === LONGEST_RETRY_DELAY) refresh();
  };

  const showSignedOut = () => {
    const link = document.createElement("a");
    link.href = `/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`;
    link.textContent = user ? "Sign in again" : "Go on";
    showState("signed-out", user ? "You are signed out. " : "You have signed in. ", link);
  };

  const receive = (event) => {
    const message = JSON.parse(event.data);
    if (String(message.user ?? "") !== user) {
      showSignedOut();
      connectLater();
      return;
    }
    // The forms need the token of the new session.
    if (sign.dataset.state === "signed-out") refresh();
    showState("connected");
    failures = 0;
    spread = message.spread_ms;
    receiveStamps(message.stamps);
    if (message.news) document.dispatchEvent(new CustomEvent("ojudge:news", { detail: message.news }));
    // A browser allows six connections to a host, so a hidden tab only looks in now and then.
    if (document.hidden) connectLater();
    else after(LONGEST_SILENCE, fail);
  };

  const connect = () => {
    disconnect();
    stream = new EventSource(`/contests/${encodeURIComponent(contest)}/events`);
    stream.addEventListener("stamps", receive);
    stream.addEventListener("alive", () => after(LONGEST_SILENCE, fail));
    stream.addEventListener("error", fail);
    after(LONGEST_SILENCE, fail);
  };

  if (contest) {
    addEventListener("pageshow", connect);
    addEventListener("pagehide", disconnect);
    addEventListener("online", connect);
    document.addEventListener("visibilitychange", () => (document.hidden ? connectLater() : connect()));
  }
  document.addEventListener("ojudge:countdown-ended", () => {
    // Without a stream, the number of viewers is not known.
    if (!contest) spread = LONGEST_CONTEST_SPREAD;
    planRefresh("contest");
  });
}
