// Reports an uncaught exception to the judge.
const reportFile = process.env.HOME + "/.ojudge-crash";

process.on("uncaughtExceptionMonitor", (error) => {
  if (process.listenerCount("uncaughtException") > 0) return;
  const isBug = error instanceof ReferenceError || error instanceof TypeError;
  try {
    require("fs").appendFileSync(reportFile, isBug ? "bug\n" : "exception\n");
  } catch {
    process.abort();
  }
});
