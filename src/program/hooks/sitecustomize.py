# Reports an uncaught exception to the judge. It has to work in Python 2 as well.
import os
import sys


def install():
    report_file = os.path.join(os.environ["HOME"], ".ojudge-crash")
    bugs = (NameError, TypeError, AttributeError, ImportError, SyntaxError, MemoryError)

    def report(word):
        try:
            with open(report_file, "a") as file:
                file.write(word + "\n")
        except BaseException:
            os.abort()

    print_exception = sys.excepthook

    def in_main_thread(kind, error, traceback):
        print_exception(kind, error, traceback)
        report("bug" if issubclass(kind, bugs) else "exception")

    sys.excepthook = in_main_thread

    def on_audit_event(event, details):
        # This still works if the program has set a hook of its own.
        if event == "sys.excepthook" and details[0] is not in_main_thread:
            report("bug" if issubclass(details[1], bugs) else "exception")

    if hasattr(sys, "addaudithook"):
        sys.addaudithook(on_audit_event)

    def in_other_thread(failure):
        if not issubclass(failure[0], SystemExit):
            report("thread")
            sys.stderr.write("Exception in thread %s:\n" % getattr(failure[3], "name", ""))
            print_exception(*failure[:3])

    if sys.version_info < (3, 8):
        # These versions have no hook for threads, but call this to describe the exception.
        import threading

        describe = threading._format_exc
        threading._format_exc = lambda: report("thread") or describe()
    elif "threading" in sys.modules:
        sys.modules["threading"].excepthook = in_other_thread
    else:
        # Importing `threading` is slow. It takes its hook from here, if the program imports it.
        import _thread

        _thread._excepthook = in_other_thread
        if not hasattr(_thread, "_ExceptHookArgs"):
            _thread._ExceptHookArgs = tuple


def run_the_start_up_file_that_this_one_hides():
    sys.path.remove(os.path.dirname(__file__))
    this_module = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize
    except ImportError:
        pass
    finally:
        sys.modules["_ojudge_hook"] = this_module
        sys.modules.setdefault("sitecustomize", this_module)


run_the_start_up_file_that_this_one_hides()
install()
