# The built-in languages. docs/languages.md explains the keys.
format: 1
languages:
  c:
    name: C
    extensions: [c]
    headers: [h, inc]
    tools: [gcc, cc, clang]
    compile: ["{tool}", -O2, -std=gnu17, -pipe, -pthread, -idirafter, "{folder}", -o, program, "{sources}", -lm]
    keep: [program]
    run: ["{build}/program"]
    hello: |
      #include <stdio.h>
      int main(void) { puts("hello"); }

  cpp:
    name: C++
    extensions: [cpp, cc, cxx, c++, C]
    headers: [h, hpp, hh, hxx, inc, tcc]
    tools: [g++, c++, clang++]
    compile: ["{tool}", -O2, -std=gnu++20, -pipe, -pthread, -idirafter, "{folder}", -o, program, "{sources}"]
    keep: [program]
    run: ["{build}/program"]
    out_of_memory: ["std::bad_alloc"]
    hello: |
      #include <iostream>
      int main() { std::cout << "hello\n"; }

  rust:
    name: Rust
    extensions: [rs]
    tools: [rustc]
    probe: [--print, sysroot]
    needs: [c]
    compile: ["{tool}", -O, --edition=2021, --crate-name=program, "-Clinker={c.tool}", -Cstrip=debuginfo, -o, program, "{main}"]
    keep: [program]
    run: ["{build}/program"]
    environment: {RUST_MIN_STACK: "{memory_bytes}"}
    out_of_memory: ["memory allocation of"]
    hello: |
      fn main() { println!("hello"); }

  python: &python
    name: Python
    extensions: [py, py3]
    tools: [python3, python]
    probe: [-c, "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')"]
    # A file named like a standard module would hide that module from itself.
    single_file: solution.py
    compile: ["{tool}", -I, -m, py_compile, "{sources}"]
    keep: ["**"]
    run: ["{tool}", -B, "{build}/{main}"]
    environment: {PYTHONPATH: "{build}/.startup", PYTHONUTF8: "1", PYTHONHASHSEED: "0", OPENBLAS_NUM_THREADS: "1"}
    files:
      .startup/sitecustomize.py: |
        import sys
        sys.setrecursionlimit(2**31 - 1)
    out_of_memory: [MemoryError]
    hello: |
      print("hello")
