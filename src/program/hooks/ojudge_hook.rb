# Reports an uncaught exception to the judge.
report_file = File.join(ENV["HOME"], ".ojudge-crash")
bugs = [NameError, TypeError, ScriptError, NoMemoryError, SystemStackError]

# An exception in another thread then ends the main thread too.
Thread.abort_on_exception = true

at_exit do
  error = $!
  unless error.nil? || error.is_a?(SystemExit)
    File.write(report_file, bugs.any? { |bug| error.is_a?(bug) } ? "bug\n" : "exception\n", mode: "a")
  end
rescue StandardError
  Process.kill("KILL", Process.pid)
end
