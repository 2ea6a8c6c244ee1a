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
      # A second include of the header looks for it beside the precompiled one.
      files: {.all.h: "#include <{header}>\n", "{header}": "#include_next <{header}>\n"}
      command: ["{tool}", -O2, -std=gnu++20, -DONLINE_JUDGE, -pthread, "{flags}", -c, -x, c++-header, .all.h, -o, "{header}.gch"]
    keep: [program]
    run: ["{build}/program"]
    out_of_memory:
      - terminate called after throwing an instance of 'std::bad_alloc'
      - "libc++abi: terminating due to uncaught exception of type std::bad_alloc"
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
      .startup.cjs: "for (const stream of [process.stdout, process.stderr]) stream._handle?.setBlocking?.(true);\n"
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
