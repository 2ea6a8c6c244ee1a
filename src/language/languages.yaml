# The built-in languages. docs/languages.md explains the keys.
format: 1
languages:
  c:
    name: C
    extensions: [c]
    headers: [h, inc]
    call_style: c
    tools: [gcc, cc, clang]
    compile: ["{tool}", -O2, -std=gnu17, -DONLINE_JUDGE, -pipe, -pthread, -idirafter, "{folder}", -idirafter, .headers, -o, program, "{sources}", -lm]
    # From gcc 14 on, old C needs `-fpermissive`. Older versions of gcc only warn of that flag.
    versions: [-std=gnu17, -std=gnu2x, -std=gnu17 -fpermissive -fcommon]
    dependencies: ["{tool}", -MM, -MG, -w, -O2, -std=gnu17, -DONLINE_JUDGE, "{flags}", -idirafter, "{folder}", -idirafter, .headers, "{sources}"]
    # This makes gcc list every header that it reads, even under a user's own `compile`.
    compile_environment: &list_headers {SUNPRO_DEPENDENCIES: .dependencies}
    serious_warnings: &undefined_behaviour
      ["[-Wreturn-type]", "[-Wreturn-local-addr]", "[-Wdiv-by-zero]", "[-Waggressive-loop-optimizations]",
       "[-Wstringop-overflow", "[-Woverflow]", "[-Wint-conversion]", "[-Wformat=]"]
    keep: [program]
    run: ["{build}/program"]
    debug:
      # -O0 compiles fastest and removes no faulty code. With -no-pie, AddressSanitizer also starts on
      # kernels that randomise 32 bits of an address. Older versions of addr2line misread DWARF 5.
      flags: [-O0, -gdwarf-4, -g1, -no-pie, "-fsanitize=address,undefined,float-cast-overflow",
              -fno-sanitize-recover=all, -Wreturn-type]
      local_flags: [-DLOCAL]
      without: &hinder_sanitizers [-static, -s]
      environment: &sanitizer_options {ASAN_OPTIONS: "quarantine_size_mb=64:malloc_context_size=20"}
      time_factor: 10
      memory_factor: 4
    hello: |
      #include <stdio.h>
      int main(void) { puts("hello"); }

  cpp:
    name: C++
    extensions: [cpp, cc, cxx, c++, C]
    headers: [h, hpp, hh, hxx, inc, tcc, tpp, ipp]
    call_style: cpp
    tools: [g++, c++, clang++]
    compile: ["{tool}", -O2, -std=gnu++20, -DONLINE_JUDGE, -pipe, -pthread, "{extras}", "-I{prepared}", -idirafter, "{folder}", -idirafter, .headers, -o, program, "{sources}"]
    # Neither changes the code. Each saves about 60 ms: a quicker linker, and fewer collections in gcc.
    extras: {ld.gold: [-fuse-ld=gold], g++: [--param=ggc-min-heapsize=262144]}
    versions: [-std=gnu++20, -std=gnu++17, -std=gnu++23, -std=gnu++11]
    dependencies: ["{tool}", -MM, -MG, -w, -O2, -std=gnu++20, -DONLINE_JUDGE, "{flags}", -idirafter, "{folder}", -idirafter, .headers, "{sources}"]
    compile_environment: *list_headers
    serious_warnings: *undefined_behaviour
    prepare:
      # Precompiling a header takes about as long as five compilations that use it.
      header: [bits/stdc++.h, iostream]
      at_use: 4
      # `.all.h` must hold nothing else. Instantiating templates there is quicker, but changes what a
      # later specialisation or `#pragma GCC` does.
      # A second include of the header looks for it beside the precompiled one.
      files: {.all.h: "#include <{header}>\n", "{header}": "#include_next <{header}>\n"}
      command: ["{tool}", -O2, -std=gnu++20, -DONLINE_JUDGE, -pthread, "{flags}", -c, -x, c++-header, .all.h, -o, "{header}.gch"]
    keep: [program]
    run: ["{build}/program"]
    out_of_memory:
      - terminate called after throwing an instance of 'std::bad_alloc'
      - "libc++abi: terminating due to uncaught exception of type std::bad_alloc"
    debug:
      # The three checks that are left out take an eighth of the compiler's time, and rarely find a bug.
      flags: [-O0, -gdwarf-4, -g1, -no-pie, "-fsanitize=address,undefined,float-cast-overflow",
              "-fno-sanitize=vptr,alignment,pointer-overflow", -fno-sanitize-recover=all, -D_GLIBCXX_DEBUG, -isystem.debug]
      local_flags: [-DLOCAL]
      without: *hinder_sanitizers
      # _GLIBCXX_DEBUG goes through a whole container at each binary search, at each step of a priority
      # queue, and at each use of pb_ds. These headers keep a program's complexity as it is.
      files:
        .debug/debug/debug.h: |
          #include_next <debug/debug.h>
          #if defined _GLIBCXX_DEBUG && !defined OJUDGE_IF_SHORT
          #define OJUDGE_IF_SHORT(check, f, l, ...) \
            if (__gnu_debug::__get_distance(f, l).first <= 32) { check(f, l, __VA_ARGS__); }
          #undef __glibcxx_requires_heap_pred
          #undef __glibcxx_requires_heap
          #undef __glibcxx_requires_partitioned_lower
          #undef __glibcxx_requires_partitioned_upper
          #undef __glibcxx_requires_partitioned_lower_pred
          #undef __glibcxx_requires_partitioned_upper_pred
          #define __glibcxx_requires_heap(...)
          #define __glibcxx_requires_heap_pred(...)
          #define __glibcxx_requires_partitioned_lower(...) OJUDGE_IF_SHORT(__glibcxx_check_partitioned_lower, __VA_ARGS__)
          #define __glibcxx_requires_partitioned_upper(...) OJUDGE_IF_SHORT(__glibcxx_check_partitioned_upper, __VA_ARGS__)
          #define __glibcxx_requires_partitioned_lower_pred(...) OJUDGE_IF_SHORT(__glibcxx_check_partitioned_lower_pred, __VA_ARGS__)
          #define __glibcxx_requires_partitioned_upper_pred(...) OJUDGE_IF_SHORT(__glibcxx_check_partitioned_upper_pred, __VA_ARGS__)
          #endif
        .debug/unchecked_pb_ds.h: |
          // The standard headers that pb_ds uses come first, so that they keep their checks.
          #include <algorithm>
          #include <cmath>
          #include <functional>
          #include <iostream>
          #include <iterator>
          #include <list>
          #include <map>
          #include <memory>
          #include <queue>
          #include <set>
          #include <stdexcept>
          #include <string>
          #include <vector>
          #include <tr1/functional>
          #pragma push_macro("_GLIBCXX_DEBUG")
          #pragma push_macro("_GLIBCXX_DEBUG_ONLY")
          #pragma push_macro("_GLIBCXX_DEBUG_ASSERT")
          #undef _GLIBCXX_DEBUG
          #undef _GLIBCXX_DEBUG_ONLY
          #undef _GLIBCXX_DEBUG_ASSERT
          #define _GLIBCXX_DEBUG_ONLY(...)
          #define _GLIBCXX_DEBUG_ASSERT(...)
          #include_next OJUDGE_NEXT
          #pragma pop_macro("_GLIBCXX_DEBUG")
          #pragma pop_macro("_GLIBCXX_DEBUG_ONLY")
          #pragma pop_macro("_GLIBCXX_DEBUG_ASSERT")
        .debug/ext/pb_ds/assoc_container.hpp: "#undef OJUDGE_NEXT\n#define OJUDGE_NEXT <ext/pb_ds/assoc_container.hpp>\n#include <unchecked_pb_ds.h>\n"
        .debug/ext/pb_ds/hash_policy.hpp: "#undef OJUDGE_NEXT\n#define OJUDGE_NEXT <ext/pb_ds/hash_policy.hpp>\n#include <unchecked_pb_ds.h>\n"
        .debug/ext/pb_ds/list_update_policy.hpp: "#undef OJUDGE_NEXT\n#define OJUDGE_NEXT <ext/pb_ds/list_update_policy.hpp>\n#include <unchecked_pb_ds.h>\n"
        .debug/ext/pb_ds/priority_queue.hpp: "#undef OJUDGE_NEXT\n#define OJUDGE_NEXT <ext/pb_ds/priority_queue.hpp>\n#include <unchecked_pb_ds.h>\n"
        .debug/ext/pb_ds/tree_policy.hpp: "#undef OJUDGE_NEXT\n#define OJUDGE_NEXT <ext/pb_ds/tree_policy.hpp>\n#include <unchecked_pb_ds.h>\n"
        .debug/ext/pb_ds/trie_policy.hpp: "#undef OJUDGE_NEXT\n#define OJUDGE_NEXT <ext/pb_ds/trie_policy.hpp>\n#include <unchecked_pb_ds.h>\n"
      environment: *sanitizer_options
      time_factor: 10
      memory_factor: 4
    hello: |
      #include <iostream>
      int main() { std::cout << "hello\n"; }

  rust:
    name: Rust
    extensions: [rs]
    tools: [rustc]
    probe: [--print, sysroot]
    needs: [c]
    main_marker: fn main
    compile: ["{tool}", -O, --edition=2021, --cfg=ONLINE_JUDGE, --crate-name=program, "-Clinker={c.tool}", -Cstrip=debuginfo, -o, program, "{main}"]
    versions: [--edition=2021, --edition=2024, --edition=2018]
    keep: [program]
    run: ["{build}/program"]
    environment: {RUST_MIN_STACK: "{memory_bytes}"}
    out_of_memory: [memory allocation of]
    debug: {flags: [-Coverflow-checks=on, -Cdebug-assertions=on], local_flags: [--cfg=LOCAL], time_factor: 2}
    hello: |
      fn main() { println!("hello"); }

  python:
    name: Python
    extensions: [py, py3]
    call_style: python
    tools: [python3]
    probe: &python_probe [-c, "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')"]
    # A file named like a standard module would hide that module from itself.
    single_file: solution.py
    main_marker: __main__
    # This does what `-m py_compile` does, in a third of the time. It also compiles the start-up file.
    compile: &python_compile
      - "{tool}"
      - -I
      - -S
      - -c
      - |
        import sys
        from importlib.machinery import SourceFileLoader
        try:
            # Python is stricter about the encoding of a file that it starts than of one that it compiles.
            with open(sys.argv[1], "rb") as main:
                source = main.read()
            if max(source, default=0) > 127:
                from importlib.util import decode_source
                decode_source(source)
            for name in sys.argv[1:]:
                SourceFileLoader("source", name).get_code("source")
        except Exception as error:
            sys.excepthook(type(error), error.with_traceback(None), None)
            sys.exit(1)
        try:
            SourceFileLoader("source", ".startup/sitecustomize.py").get_code("source")
        except FileNotFoundError:
            pass
      - "{sources}"
    run: &python_run ["{tool}", -B, "{build}/{main}"]
    environment: &python_environment
      PYTHONPATH: "{build}/.startup"
      PYTHONUTF8: "1"
      PYTHONHASHSEED: "0"
      # PyPy sizes these from the processor's cache, which can exceed the memory limit by itself.
      PYPY_GC_NURSERY: 4MB
      PYPY_GC_MAX_DELTA: "{memory_mib/8}MB"
    files: &python_files
      .startup/sitecustomize.py: |
        import sys
        sys.setrecursionlimit(2**31 - 1)
        if hasattr(sys, "set_int_max_str_digits"):
            sys.set_int_max_str_digits(0)
    indulgent_files: &python_indulgences [.startup/sitecustomize.py]
    out_of_memory: [MemoryError, numpy.core._exceptions._ArrayMemoryError, numpy._core._exceptions._ArrayMemoryError]
    # The variable does what `-X dev` does.
    debug: &python_debug {environment: {PYTHONDEVMODE: "1", LOCAL: "1"}, time_factor: 2, memory_factor: 2}
    hello: &python_hello |
      print("hello")

  pypy:
    name: PyPy
    dialect_of: python
    call_style: python
    lacks: [numpy, scipy, sympy]
    tools: [pypy3]
    probe: *python_probe
    reads: [lib-python, lib_pypy, site-packages]
    sources: [py, py3]
    single_file: solution.py
    main_marker: __main__
    compile: *python_compile
    run: *python_run
    environment: *python_environment
    files: *python_files
    indulgent_files: *python_indulgences
    debug: *python_debug
    hello: *python_hello

  python2:
    name: Python 2
    extensions: [py2]
    sources: [py, py2]
    shebang: python2
    tools: [pypy2, python2, python2.7]
    probe: [-c, "import sys; print(sys.executable + '\\n' + sys.prefix)"]
    reads: [lib-python, lib_pypy, site-packages]
    single_file: solution.py
    main_marker: __main__
    compile: ["{tool}", -E, -S, -c, "import sys; [compile(open(name).read(), name, 'exec') for name in sys.argv[1:]]", "{sources}"]
    run: *python_run
    environment: *python_environment
    files: *python_files
    indulgent_files: *python_indulgences
    hello: *python_hello

  java:
    name: Java
    extensions: [java]
    call_style: java
    tools: [java]
    probe: [-XshowSettings:properties, -version]
    reads: [conf, release, /etc/java*, /etc/crypto-policies]
    class_files: true
    code_pages: true
    # Without `-XDstringConcat=inline`, the first `+` on strings costs a program about 30 ms.
    compile:
      ["{bin}/javac", -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData, -J-Xss64m, -J-Xmx1g,
       -J-Xms256m, "{prepared_options}", -encoding, UTF-8, -proc:none, -XDstringConcat=inline, -d, classes, "{sources}"]
    prepare:
      # The JVM starts sooner from an archive of the classes that it will need. One archive is made for
      # javac and one for programs, from the classes that they load for this example.
      at_use: 3
      files:
        Warm.java: |
          import java.io.*;
          import java.math.*;
          import java.util.*;
          import java.util.stream.*;

          public class Warm {
              public static void main(String[] arguments) throws IOException {
                  Scanner scanner = new Scanner(new ByteArrayInputStream("1 2 3.5 word\n4 5\n".getBytes()));
                  int a = scanner.nextInt();
                  long b = scanner.nextLong();
                  double c = scanner.nextDouble();
                  String word = scanner.next() + scanner.nextLine();
                  StringTokenizer tokens = new StringTokenizer(new BufferedReader(new StringReader("1 2")).readLine());
                  new StreamTokenizer(new InputStreamReader(System.in)).nextToken();
                  List<Integer> list = Arrays.stream("2 1".split("\\s+")).map(Integer::parseInt).collect(Collectors.toList());
                  list.sort(Comparator.comparingInt(value -> -value));
                  int[] array = list.stream().mapToInt(value -> value).sorted().toArray();
                  new TreeMap<>(Map.of(a, b)).forEach((key, value) -> new PriorityQueue<>(new TreeSet<>(list)).add(key));
                  PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
                  out.printf("%d %s %.3f%n", a, new BigDecimal(BigInteger.valueOf(b).pow(99)), c);
                  out.println(a + " " + b + " " + word + tokens.nextToken() + Arrays.toString(array) + new LinkedList<>(list));
                  out.close();
              }
          }
      command:
        - /bin/sh
        - -ec
        - |
          mkdir archives
          "$0/javac" -J-XX:-UsePerfData -J-XX:DumpLoadedClassList=javac.list -XDstringConcat=inline Warm.java
          "$0/java" -XX:-UsePerfData -XX:DumpLoadedClassList=run.list Warm
          for name in javac run; do
            cat "$0/../lib/classlist" $name.list | sed '/Warm/d; s/ id: [0-9]*$//' >classes.list
            "$0/java" -XX:-UsePerfData -Xshare:dump -XX:SharedClassListFile=classes.list -XX:SharedArchiveFile=archives/$name.jsa
          done
        - "{bin}"
      compile_options: [-J-Xlog:disable, "-J-XX:SharedArchiveFile={prepared}/archives/javac.jsa"]
      run_options: ["-XX:SharedArchiveFile={prepared}/archives/run.jsa"]
    keep: [classes/**]
    run: ["{tool}", "{options}", "{prepared_options}", -cp, "{build}/classes", "{class}"]
    options: &jvm_options
      [-XX:+UseSerialGC, "-Xms{first_heap_mib}m", "-Xmx{heap_mib}m", "-Xmn{heap_mib/8}m", -XX:MinHeapFreeRatio=5,
       "-Xss{stack_kib}k", -XX:ActiveProcessorCount=1, -XX:-UsePerfData, -XX:+ExitOnOutOfMemoryError,
       -XX:+DisplayVMOutputToStderr, -Xlog:disable, -Dfile.encoding=UTF-8, -Dstdout.encoding=UTF-8,
       -Djava.io.tmpdir=., -DONLINE_JUDGE=true]
    out_of_memory:
      - Terminating due to java.lang.OutOfMemoryError
      - Exception in thread "main" java.lang.OutOfMemoryError
    debug: &jvm_debug {options: [-ea, -DLOCAL=true]}
    hello: |
      class Hello { public static void main(String[] arguments) { System.out.println("hello"); } }

  kotlin:
    name: Kotlin
    extensions: [kt]
    tools: [kotlinc]
    needs: [java]
    reads: [build.txt]
    compile: ["{tool}", -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData, -J-Xmx1g, -J-Djava.io.tmpdir=., "{sources}", -include-runtime, -d, program.jar]
    # The launcher that conda installs finds the compiler by this.
    compile_environment: {CONDA_PREFIX: "{bin}/.."}
    compile_time: 90s
    keep: [program.jar]
    run: ["{java.tool}", "{options}", -cp, "{build}/program.jar", "{class}"]
    options: *jvm_options
    debug: *jvm_debug
    hello: |
      fun main() { println("hello") }

  go:
    name: Go
    extensions: [go]
    tools: [go]
    probe: [env, GOROOT]
    reads: [src, pkg, VERSION, go.env]
    # Some names, such as a_test.go, would keep the file out of the build.
    single_file: main.go
    compile:
      - /bin/sh
      - -c
      - |
        tool=$1 folder=$3; cp -rs "$2/cache" .cache 2>/dev/null; shift 3
        mkdir .tmp; export TMPDIR="$PWD/.tmp" GOCACHE="$PWD/.cache"
        if [ -f go.mod ]; then
          set -- "$folder"
          # One that a newer Go wrote is refused, whatever the sources use.
          if ! "$tool" list -m >/dev/null 2>&1; then
            module=$(sed -n 's/^module[[:space:]]*\([^[:space:]]*\).*/\1/p' go.mod)
            rm go.mod; "$tool" mod init "$module" 2>/dev/null
          fi
        fi
        exec "$tool" build -buildmode=exe -o program "$@"
      - sh
      - "{tool}"
      - "{prepared}"
      - "{folder}"
      - "{sources}"
    prepare:
      # Go compiles its standard library on first use, so that is done once, from a program of ours.
      files:
        all.go: |
          package main
          import (_ "bufio"; _ "bytes"; _ "container/heap"; _ "container/list"; _ "fmt"; _ "io/ioutil"
          	_ "log"; _ "math/big"; _ "math/rand"; _ "os"; _ "sort"; _ "strconv"; _ "strings")
          func main() {}
      command: [/bin/sh, -c, 'GOCACHE="$PWD/cache" exec "$0" build -o /dev/null all.go', "{tool}"]
    compile_time: 90s
    compile_environment: {CGO_ENABLED: "0", GOTOOLCHAIN: local, GOPROXY: "off", GOFLAGS: "-p=2 {flags}", GO111MODULE: auto}
    keep: [program]
    run: ["{build}/program"]
    # On a busy machine, a collector that runs beside the program falls behind and passes GOMEMLIMIT.
    environment: {GOMEMLIMIT: "{memory_mib*15/16}MiB", GODEBUG: gcstoptheworld=1}
    out_of_memory: ["fatal error: runtime: out of memory", "fatal error: out of memory", "fatal error: stack overflow"]
    hello: |
      package main
      import "fmt"
      func main() { fmt.Println("hello") }

  javascript:
    name: JavaScript
    extensions: [js, mjs, cjs]
    tools: [node, nodejs]
    probe: [-p, process.execPath]
    reads: [/etc/ssl/openssl.cnf, ssl]
    files:
      # Node would otherwise look for one in every folder above.
      package.json: "{}\n"
      # Node would otherwise hold output in memory whenever the pipe is full, and lose it on exit.
      .startup.cjs: &blocking_output "for (const stream of [process.stdout, process.stderr]) stream._handle?.setBlocking?.(true);\n"
    compile: [/bin/sh, -c, 'for source do "$0" --check "$source" || exit; done', "{tool}", "{sources}"]
    run: ["{tool}", --require, "{build}/.startup.cjs", "--stack-size={stack_kib}", "--max-old-space-size={heap_mib}", "--max-semi-space-size={heap_mib/32}", "{build}/{main}"]
    out_of_memory:
      - "FATAL ERROR: Reached heap limit"
      - "FATAL ERROR: Ineffective mark-compacts"
      - "FATAL ERROR: CALL_AND_RETRY_LAST"
      - "FATAL ERROR: invalid table size"
      - "RangeError: Array buffer allocation failed"
    hello: |
      console.log("hello");

  typescript:
    name: TypeScript
    secondary: true
    extensions: [ts]
    tools: [tsc]
    needs: [javascript]
    # From version 7 on, the compiler is a native program in a package of its own.
    reads: [package.json, node_modules/@typescript, ../@typescript]
    single_file: solution.ts
    main_pattern: '\S'
    files:
      .startup.cjs: *blocking_output
      .compile.cjs: |
        const fs = require("fs");
        const [tsc, main, ...flags] = process.argv.slice(2);
        // These errors may only be due to the gaps in .node.d.ts, or to a program's own such declarations.
        const excused = [
          /^\.node\.d\.ts/,
          /error TS(2688|2694|2709):/,
          /error TS2(305|339|503|551|614|724):.*(NodeJS|'(typeof import\()?"(fs|readline)")/,
          /error TS2(300|403|451):.*'(require|module|exports|process|console|Buffer|performance)'/,
        ];
        function compile(module, type) {
          const compilerOptions = {
            module, target: "es2022", lib: ["esnext"], types: [], strict: false, esModuleInterop: true,
            skipLibCheck: true, inlineSourceMap: true, useDefineForClassFields: false, pretty: false,
          };
          fs.writeFileSync("package.json", JSON.stringify({ type }));
          fs.writeFileSync(".tsconfig.json", JSON.stringify({ compilerOptions, files: [main, ".node.d.ts"] }));
          const log = fs.openSync(".messages", "w");
          const run = require("child_process").spawnSync(tsc, ["-p", ".tsconfig.json", ...flags], { stdio: [0, log, log] });
          const messages = fs.readFileSync(".messages", "utf8").split(/^(?=\S)/m).filter(Boolean);
          const errors = messages.filter((message) => !excused.some((pattern) => pattern.test(message)));
          if (run.status !== 0 && messages.length === 0) errors.push(`tsc failed: ${run.error ?? run.signal ?? run.status}\n`);
          return run.status === 0 ? "" : errors.join("");
        }
        let errors = compile("commonjs", "commonjs");
        // A top-level `await` and `import.meta` are only allowed in an ES module.
        if (/error TS1(343|378|432):/.test(errors)) errors = compile("es2022", "module");
        if (!errors && !fs.existsSync(main.replace(/ts$/, "js"))) errors = "tsc made no program\n";
        fs.writeFileSync(2, errors);
        process.exitCode = errors ? 1 : 0;
      # This takes the place of @types/node. Only the ways to read input have exact types.
      .node.d.ts: |
        interface Buffer extends Uint8Array {
          toString(encoding?: string, start?: number, end?: number): string;
          slice(start?: number, end?: number): any;
          subarray(start?: number, end?: number): any;
          indexOf(value: any, start?: number): number;
          [member: string]: any;
        }
        type BufferEncoding = string;
        declare namespace NodeJS {}
        declare var Buffer: { from(...values: any[]): Buffer; alloc(...values: any[]): Buffer; concat(...values: any[]): Buffer; [member: string]: any };
        interface NodeInput extends AsyncIterable<any> {
          on(event: string, listener: (...values: any[]) => any): this;
          [member: string]: any;
        }
        declare var process: { stdin: NodeInput; argv: string[]; exit(code?: number): never; [member: string]: any };
        declare var require: any, module: any, exports: any, global: any, console: any, performance: any;
        declare var setTimeout: any, setInterval: any, setImmediate: any, queueMicrotask: any;
        declare var clearTimeout: any, clearInterval: any, clearImmediate: any, URL: any;
        declare var __dirname: string, __filename: string;
        declare function structuredClone<T>(value: T): T;
        declare function atob(text: string): string;
        declare function btoa(text: string): string;
        declare class TextDecoder { constructor(...values: any[]); decode(...values: any[]): string }
        declare class TextEncoder { encode(text?: string): Uint8Array; encodeInto(text: string, target: Uint8Array): any }
        interface ImportMeta { [member: string]: any }
        declare module "fs" {
          function readFileSync(file: any, options: string | { encoding: string; flag?: string }): string;
          function readFileSync(file: any, options?: any): Buffer;
        }
        declare module "readline" {
          interface Interface extends AsyncIterable<string> {
            on(event: string, listener: (line: string) => any): this;
            once(event: string, listener: (line: string) => any): this;
            question(prompt: string, listener: (line: string) => any): void;
            [member: string]: any;
          }
          function createInterface(...options: any[]): Interface;
        }
        declare module "node:fs" { export * from "fs" }
        declare module "node:readline" { export * from "readline" }
        declare module "*";
    compile: ["{javascript.tool}", .compile.cjs, "{tool}", "{main}", "{flags}"]
    # In a longer trace, Node's own frames would push the program's line out of the report.
    run: ["{javascript.tool}", --require, "{build}/.startup.cjs", --enable-source-maps, --stack-trace-limit=4, "--stack-size={stack_kib}", "--max-old-space-size={heap_mib}", "--max-semi-space-size={heap_mib/32}", "{build}/{stem}.js"]
    hello: |
      console.log("hello");

  csharp:
    name: C#
    secondary: true
    extensions: [cs]
    tools: [mcs]
    reads: [/etc/mono/config, /etc/mono/4.5, etc/mono]
    main_pattern: '\bMain\s*\('
    code_pages: true
    # With `-pathmap`, a trace does not name the folder of the build.
    compile: [/bin/sh, -c, 'exec "$0" "-pathmap:$PWD=." "$@"', "{tool}", -optimize+, -debug, -unsafe, "-codepage:utf8", "-define:ONLINE_JUDGE", "-r:System.Numerics", "-out:program.exe", "{sources}"]
    # Mono would otherwise try to share its counters through /dev/shm.
    compile_environment: {MONO_DISABLE_SHARED_AREA: "1"}
    hints:
      "error CS1525": "If the program has top-level statements or other syntax of C# 8 or later, rewrite that, as mcs only knows C# 7."
    keep: [program.exe, program.exe.mdb]
    run: ["{bin}/mono", --debug, "{build}/program.exe"]
    environment:
      MONO_DISABLE_SHARED_AREA: "1"
      MONO_GC_PARAMS: "major=marksweep,max-heap-size={heap_mib}m"
      # After a crash of the runtime, Mono would otherwise start a debugger and write a report.
      MONO_DEBUG: no-gdb-backtrace
    out_of_memory:
      - "[ERROR] FATAL UNHANDLED EXCEPTION: System.OutOfMemoryException"
      - "Error: Garbage collector could not allocate"
    debug: {flags: [-checked+], local_flags: ["-define:LOCAL"], time_factor: 2}
    hello: |
      class Hello { static void Main() { System.Console.WriteLine("hello"); } }

  haskell:
    name: Haskell
    secondary: true
    extensions: [hs]
    tools: [ghc]
    needs: [c]
    reads: [/var/lib/ghc/package.conf.d]
    single_file: solution.hs
    main_pattern: '(?m)^main\b'
    # ghc has to be told if the module that has `main` is not called Main.
    compile:
      - /bin/sh
      - -c
      - |
        module=$(sed -n 's/^module[[:space:]][[:space:]]*\([[:alnum:]_.]*\).*/\1/p' "$1" | tail -n 1)
        exec "$0" -main-is "${module:-Main}.main" "$@"
      - "{tool}"
      - "{main}"
      - -O2
      - -v0
      - -DONLINE_JUDGE
      - -rtsopts=ignore
      - "-i{folder}"
      - -outputdir
      - .objects
      - -o
      - program
    compile_time: 60s
    keep: [program]
    run: ["{build}/program"]
    # The runtime reserves half of its maximum for copying, even for arrays, which it never copies.
    # From 15% of that maximum on, it compacts the heap in place.
    environment: {GHCRTS: "-M{heap_mib*2/1}m -c15 -A{heap_mib/32}m"}
    out_of_memory: ["program: Heap exhausted", "program: out of memory", "program: Out of memory"]
    debug: {flags: [-fno-ignore-asserts], local_flags: [-DLOCAL]}
    hello: |
      main = putStrLn "hello"

  pascal:
    name: Pascal
    secondary: true
    extensions: [pas, dpr, lpr, pp]
    tools: [fpc]
    reads: [/etc/fpc*, etc/fpc.cfg]
    # A file named like a standard unit would hide that unit from itself.
    single_file: solution.pas
    # After any comments, a program starts with one of these words, and a unit does not.
    main_pattern: '(?i)\A(\s|\{[^}]*\}|\(\*([^*]|\*+[^*)])*\*+\)|//.*\n)*(program|uses|label|const|type|var|procedure|function|begin)\b'
    compile: ["{tool}", -Mdelphi, -O2, -Sgic, -gl, -Xs-, -l-, -v0ew, -dONLINE_JUDGE, -FE., -oprogram, "{flags}", "{main}"]
    versions: [-Mdelphi, -Mobjfpc -Sh, -Mfpc -Sh, -Mtp]
    keep: [program]
    run: ["{build}/program"]
    hints:
      Runtime error 106 at: that means that it read something that is not a number
      Runtime error 200 at: that is a division by zero
      Runtime error 201 at: that is an index or a value out of range
      Runtime error 207 at: that is an invalid operation on real numbers
      Runtime error 208 at: that is a division by zero
      Runtime error 215 at: that is an integer overflow
      Runtime error 216 at: that is an invalid memory access
    out_of_memory: [Runtime error 203 at, "EOutOfMemory: "]
    debug: {flags: [-O-, -Cr, -Co, -Ci, -Sa], local_flags: [-dLOCAL], time_factor: 4}
    hello: |
      begin writeln('hello') end.

  ruby:
    name: Ruby
    secondary: true
    extensions: [rb]
    tools: [ruby]
    probe: [--disable-gems, -rrbconfig, -e, "puts RbConfig.ruby, RbConfig::CONFIG['prefix']"]
    reads: [/var/lib/gems]
    files:
      # Ruby's own report starts with the name of a file, so `out_of_memory` could not match it.
      .startup.rb: |
        at_exit { STDERR.puts "#{$!.class}: out of memory" if NoMemoryError === $! || SystemStackError === $! }
    compile: [/bin/sh, -c, 'for source do "$0" --disable-gems -c "$source" >/dev/null || exit; done', "{tool}", "{sources}"]
    run: ["{tool}", -r, "{build}/.startup.rb", "{build}/{main}"]
    environment:
      RUBY_THREAD_VM_STACK_SIZE: "{memory_bytes}"
      RUBY_THREAD_MACHINE_STACK_SIZE: "{memory_bytes}"
      # These are how much may be allocated between two collections. Ruby's own go up to 128 MiB.
      RUBY_GC_MALLOC_LIMIT: "{memory_bytes/32}"
      RUBY_GC_MALLOC_LIMIT_MAX: "{memory_bytes/16}"
      RUBY_GC_OLDMALLOC_LIMIT: "{memory_bytes/32}"
      RUBY_GC_OLDMALLOC_LIMIT_MAX: "{memory_bytes/16}"
      # By default, the old objects may double before any of them are collected.
      RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR: "1.3"
      RUBY_GC_HEAP_GROWTH_FACTOR: "1.4"
    out_of_memory: ["NoMemoryError: out of memory", "SystemStackError: out of memory", "[FATAL] failed to allocate memory"]
    hello: |
      puts "hello"

  php:
    name: PHP
    secondary: true
    extensions: [php]
    tools: [php]
    # The files that load the installed extensions are in the folders above the scanned one.
    probe: [-n, -r, 'echo PHP_BINARY, "\n"; for ($folder = PHP_CONFIG_FILE_SCAN_DIR; strpos($folder = dirname($folder), "php");) echo $folder, "\n";']
    reads: [conf.d, mods-available, /etc/php.d]
    files:
      # This takes the place of the machine's php.ini.
      .php.ini: |
        memory_limit = -1
        display_errors = stderr
        display_startup_errors = Off
        log_errors = Off
        error_reporting = E_ALL & ~E_DEPRECATED
        xdebug.mode = off
    compile: [/bin/sh, -c, 'for source do "$0" -n -d display_errors=stderr -l "$source" >/dev/null || exit; done', "{tool}", "{sources}"]
    run: ["{tool}", -c, "{build}/.php.ini", "{build}/{main}"]
    out_of_memory: ["mmap() failed: [12]", "Fatal error: Out of memory", "Fatal error: Allowed memory size of"]
    hello: |
      <?php echo "hello\n";
