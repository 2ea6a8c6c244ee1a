"""Loads a submission for its definitions, and then runs one of the problem's calls.

The submission's top-level statements run one by one, because they may set up what its functions
need. What they print is dropped. One that reads input, exits or fails is abandoned, and the next
one runs.
"""

import ast
import builtins
import io
import os
import sys
import time
from importlib.machinery import PathFinder, SourceFileLoader

CALL_FILE = ".ojudge-call"
CALL_NAME = "<call>"
BUILD = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
BUILTINS = dict(vars(builtins))
show_exception = sys.excepthook
end_process = os._exit
real_sleep = time.sleep
# The test's files are kept in memory, and so only up to this size in all.
MAX_SAVED_BYTES = 16 << 20
CHANGING_METHODS = {"add", "append", "appendleft", "extend", "insert", "setdefault", "update"}

is_loading = True
# The top-level statements that were abandoned, each as its file, its syntax tree and the exception.
abandoned = []
own_modules = []
# The syntax trees of the submission's functions and methods, in a list for each name.
own_functions = {}
# The names that the call uses, and those of them that it calls.
used_by_call = set()
called_by_call = set()
# Those names, and the attributes that it uses.
mentioned_by_call = set()
# By the path of each file of the test, its content and the stamp that shows whether it has changed.
saved_files = {}


class WantsInput(BaseException):
    """Abandons a top-level statement that reads the input, which belongs to the call."""


class Input(io.RawIOBase):
    """The standard input. The submission may keep a reference to it while it is loaded."""

    def readable(self):
        return True

    def fileno(self):
        return 0

    def readinto(self, buffer):
        if is_loading:
            raise WantsInput
        data = os.read(0, len(buffer))
        buffer[: len(data)] = data
        return len(data)


class UnclosableText(io.TextIOWrapper):
    def close(self):
        """Does nothing, because `exit()` closes the standard input."""


def sleep_unless_loading(seconds):
    if not is_loading:
        real_sleep(seconds)


def stamp(path):
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def save_files():
    walk = os.walk(os.getcwd())
    paths = [os.path.join(folder, name) for folder, _, names in walk for name in names if name != CALL_FILE]
    room = MAX_SAVED_BYTES
    for path in sorted(paths, key=os.path.getsize):
        room -= os.path.getsize(path)
        if room >= 0:
            with open(path, "rb") as file:
                saved_files[path] = file.read(), stamp(path)


def restore_files():
    """Undoes what a leftover has done to the test's files."""
    for path, (content, saved_stamp) in saved_files.items():
        if stamp(path) == saved_stamp:
            continue
        # The leftover may still have the file open, so a new one takes its place.
        if os.path.lexists(path):
            os.remove(path)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(content)
        saved_files[path] = content, stamp(path)


def called_names(nodes):
    """Returns the names that are called, or passed on as a function or a type, as in `map(str, x)`."""
    functions = []
    for call in nodes:
        if not isinstance(call, ast.Call):
            continue
        functions.append(call.func)
        functions += [keyword.value for keyword in call.keywords if keyword.arg == "key"]
        name = getattr(call.func, "id", None)
        if name in ("map", "filter", "defaultdict"):
            functions += call.args[:1]
        elif name == "isinstance":
            functions += [node for types in call.args[1:] for node in ast.walk(types)]
    return {function.id for function in functions if isinstance(function, ast.Name)}


def names_in(tree):
    return {getattr(node, "id", None) or getattr(node, "attr", None) for node in ast.walk(tree)}


def functions_reached(names):
    """Returns the submission's functions that have one of `names`, and all that they may call."""
    reached = set()
    pending = list(names)
    while pending:
        for function in own_functions.get(pending.pop(), []):
            if function not in reached and function.name != "main":
                reached.add(function)
                pending += names_in(function)
    return reached


def changes_outer_variable(function):
    nodes = list(ast.walk(function))
    stored = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
    local_names = {node.id for node in stored if isinstance(node, ast.Name)}
    changed = [node for node in stored if isinstance(node, (ast.Subscript, ast.Attribute))]
    changed += [node for node in nodes if getattr(node, "attr", None) in CHANGING_METHODS]
    for node in changed:
        while isinstance(node, (ast.Subscript, ast.Attribute)):
            node = node.value
        if isinstance(node, ast.Name) and node.id not in local_names:
            return True
    return any(isinstance(node, ast.Global) for node in nodes)


def may_fill_a_table(statement):
    """Returns whether a statement such as `print("made", fill())` may set up what the call needs.
    One that only uses the same functions as the call is the author's own test of them."""
    others = functions_reached(names_in(statement)) - functions_reached(mentioned_by_call)
    return any(map(changes_outer_variable, others))


def is_leftover(statement):
    """Returns whether a top-level statement only prints, waits or starts the program."""
    if isinstance(statement, (ast.For, ast.While, ast.If)):
        return all(map(is_leftover, statement.body + statement.orelse))
    if not isinstance(statement, ast.Expr) or not isinstance(statement.value, ast.Call):
        return False
    function = statement.value.func
    name = getattr(function, "id", None)
    if name == "print":
        return not may_fill_a_table(statement)
    return name in ("main", "sleep") or getattr(function, "attr", None) == "sleep"


def let_wants_input_pass(nodes):
    """Keeps a loop that asks for input until it gets some from catching `WantsInput` for ever."""
    for node in nodes:
        if isinstance(node, ast.Try) and node.handlers:
            name = ast.Name(id="__wants_input__", ctx=ast.Load())
            handler = ast.ExceptHandler(type=name, name=None, body=[ast.Raise(exc=None, cause=None)])
            node.handlers.insert(0, ast.fix_missing_locations(ast.copy_location(handler, node)))


def load(module, path):
    with open(path, "rb") as file:
        tree = ast.parse(file.read(), path)
    nodes = list(ast.walk(tree))
    let_wants_input_pass(nodes)
    namespace = vars(module)
    namespace["__wants_input__"] = WantsInput
    own_modules.append(module)
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            own_functions.setdefault(node.name, []).append(node)

    futures = [node for node in tree.body if getattr(node, "module", None) == "__future__"]
    definitions = {}
    for statement in tree.body:
        if is_leftover(statement):
            continue
        try:
            piece = ast.Module(body=futures + [statement], type_ignores=[])
            exec(compile(piece, path, "exec"), namespace)
        except MemoryError:
            raise
        except BaseException as error:
            abandoned.append((path, statement, error))
        restore_files()
        if isinstance(statement, (ast.FunctionDef, ast.ClassDef)) and statement.name in namespace:
            definitions[statement.name] = namespace[statement.name]
        elif isinstance(statement, ast.ImportFrom):
            imported = [name for name in bound_names(statement) if callable(namespace.get(name))]
            definitions.update((name, namespace[name]) for name in imported)

    # A leftover such as `area = area(3)` or `sum = total(numbers)` has replaced a function.
    for name in called_names(nodes) | used_by_call:
        if name in namespace and not callable(namespace[name]):
            if name in definitions:
                namespace[name] = definitions[name]
            elif name in BUILTINS and not is_read_by_a_function(name, nodes):
                del namespace[name]


def is_read_by_a_function(name, nodes):
    """Returns whether a function uses a global variable of this name, other than by calling it."""
    for function in nodes:
        if isinstance(function, ast.FunctionDef):
            inner = list(ast.walk(function))
            names = [node for node in inner if isinstance(node, ast.Name) and node.id == name]
            is_local = any(isinstance(node.ctx, ast.Store) for node in names)
            is_local = is_local or any(getattr(node, "arg", None) == name for node in inner)
            is_global = any(isinstance(node, ast.Global) and name in node.names for node in inner)
            if is_global or (names and not is_local and name not in called_names(inner)):
                return True
    return False


class OwnLoader(SourceFileLoader):
    def exec_module(self, module):
        load(module, self.path)


class OwnFinder:
    """Has the submission's other modules loaded in the same way as its main file."""

    @staticmethod
    def find_spec(name, path=None, target=None):
        if not is_loading or name in sys.builtin_module_names:
            return None
        spec = PathFinder.find_spec(name, path)
        if not spec or not str(spec.origin).startswith(BUILD + os.sep):
            return None
        spec.loader = OwnLoader(name, spec.origin)
        return spec


def load_file(path):
    module = type(sys)(os.path.splitext(os.path.basename(path))[0])
    module.__file__ = path
    sys.modules.setdefault(module.__name__, module)
    load(module, path)
    return module


def defines(path, name):
    try:
        with open(path, "rb") as file:
            tree = ast.parse(file.read())
    except (SyntaxError, ValueError):
        return False
    return any(getattr(statement, "name", None) == name for statement in tree.body)


def find_in_other_files(name):
    """Returns what another file of the submission defines under `name`, as a list of one or none."""
    for module in own_modules:
        if name in vars(module):
            return [vars(module)[name]]
    loaded = [module.__file__ for module in own_modules]
    for folder, subfolders, files in os.walk(BUILD):
        subfolders[:] = sorted(subfolder for subfolder in subfolders if not subfolder.startswith("."))
        for path in sorted(os.path.join(folder, file) for file in files if file.endswith(".py")):
            if path not in loaded and defines(path, name):
                sys.path.append(folder)
                namespace = vars(load_file(path))
                return [namespace[name]] if name in namespace else []
    return []


def compile_call(tree, parameters=()):
    """Returns the code of a function that makes the call. In a function, the call's variables cannot
    replace the submission's own."""
    function = ast.parse("def call(%s): pass" % ", ".join(parameters))
    function.body[0].body[:0] = tree.body
    return compile(function, CALL_NAME, "exec")


def note_names_of_call(tree):
    code = compile_call(tree)
    local_names = next(inner for inner in code.co_consts if isinstance(inner, type(code))).co_varnames
    nodes = list(ast.walk(tree))
    used_by_call.update(node.id for node in nodes if isinstance(node, ast.Name) and node.id not in local_names)
    mentioned_by_call.update(names_in(tree))
    called_by_call.update(called_names(nodes) & used_by_call)


def hidden_builtins(namespace):
    """Returns the built-ins that the call needs, and whose names the submission's functions use for
    their own variables."""
    names = called_by_call & BUILTINS.keys() & namespace.keys()
    return {name: BUILTINS[name] for name in names if not callable(namespace[name])}


def load_submission():
    """Returns the namespace in which the call is to run."""
    global is_loading
    with open(os.path.join(BUILD, ".calls", "main"), "rb") as file:
        path = os.path.join(BUILD, os.fsdecode(file.read()))
    sys.argv[0] = path
    sys.path[0] = os.path.dirname(path)
    sys.meta_path.insert(0, OwnFinder)
    time.sleep = sleep_unless_loading
    save_files()

    stdin = sys.stdin = UnclosableText(io.BufferedReader(Input()), encoding="utf-8")
    real_streams = [os.dup(0), os.dup(1)]
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    stdout = sys.stdout

    namespace = vars(load_file(path))
    for name in sorted(used_by_call):
        if name not in namespace and name not in BUILTINS:
            for value in find_in_other_files(name):
                namespace[name] = value

    flush([sys.stdout, stdout])
    os.dup2(real_streams[0], 0)
    os.dup2(real_streams[1], 1)
    sys.stdin = stdin
    if not writes_to_stdout(sys.stdout):
        sys.stdout = stdout if writes_to_stdout(stdout) else open(1, "w", encoding="utf-8")
    builtins.print = BUILTINS["print"]
    is_loading = False
    return namespace


def writes_to_stdout(stream):
    try:
        return stream.fileno() == 1
    except (AttributeError, OSError, ValueError):
        return False


def flush(streams):
    for stream in streams:
        try:
            stream.flush()
        except (AttributeError, ValueError):
            pass


def explain(error):
    """Returns one line on why the call failed, if the cause is that it does not fit the program."""
    trace = error.__traceback__
    while trace.tb_next:
        trace = trace.tb_next
    is_in_call = trace.tb_frame.f_code.co_filename == CALL_NAME
    if isinstance(error, NameError) and str(error).count("'") >= 2:
        name = str(error).split("'")[1]
        for path, statement, cause in abandoned:
            if name in bound_names(statement):
                why = "reads input" if isinstance(cause, WantsInput) else "ends with " + type(cause).__name__
                return "`%s` is not defined, because line %d of the program %s" % (name, statement.lineno, why)
        if is_in_call:
            return "the program does not define `%s`" % name
    if is_in_call and isinstance(error, (TypeError, AttributeError)):
        return "the call does not fit the program: %s" % error
    if isinstance(error, SystemExit):
        return "the program exited before the call had finished"
    return ""


def bound_names(statement):
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.alias):
            yield node.asname or node.name
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            yield node.name


def main():
    with open(CALL_FILE, encoding="utf-8") as file:
        token, statements = file.read().split("\n", 1)
    report = os.open(CALL_FILE, os.O_WRONLY | os.O_TRUNC)

    def finish(text, exit_code):
        flush([sys.stderr])
        os.write(report, text.encode("utf-8", "replace"))
        # Other threads and `atexit` functions are not part of the call.
        end_process(exit_code)

    try:
        tree = ast.parse(statements, CALL_NAME)
        note_names_of_call(tree)
    except SyntaxError as error:
        finish("%s %s in line %s" % (token, error.msg, error.lineno), 1)
    namespace = load_submission()
    arguments = hidden_builtins(namespace)
    functions = {}
    exec(compile_call(tree, arguments), namespace, functions)
    try:
        functions["call"](**arguments)
    except BaseException as error:
        flush([sys.stdout, sys.__stdout__])
        explanation = explain(error)
        error.__traceback__ = error.__traceback__.tb_next
        show_exception(type(error), error, error.__traceback__)
        finish(explanation, 1)
    flush([sys.stdout, sys.__stdout__])
    finish(token, 0)


main()
