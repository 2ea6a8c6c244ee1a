//! Small problems and programs that many tests use.

/// A `problem.yaml` with one test, which asks for the sum of 1 and 2.
pub const SUM_PROBLEM: &str = "tests: [{input: 1 2, output: 3}]";

/// A shell script that adds two numbers.
pub const SUM_SH: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";

/// Returns a shell script that adds two numbers, but misbehaves on some tests. `faults` holds the
/// arms of a `case` on the first number: `2) exit 1;;` crashes when that number is 2.
pub fn faulty_sum(faults: &str) -> String {
    format!("#!/bin/sh\nread a b\ncase $a in {faults} esac\necho $((a + b))\n")
}

/// Returns a C program with the usual headers, then `globals`, then a `main` that runs `body`.
pub fn c_program(globals: &str, body: &str) -> String {
    let headers = "errno fcntl pthread sched signal stdio stdlib string time unistd \
        sys/mman sys/prctl sys/resource sys/stat sys/syscall sys/wait";
    let includes: String =
        headers.split(' ').map(|header| format!("#include <{header}.h>\n")).collect();
    format!(
        "#define _GNU_SOURCE\n{includes}{globals}\nint main(int argc, char **argv) {{\n{body}\n}}\n"
    )
}

/// Returns a C statement that allocates `mib` MiB and writes to every page, which makes the memory
/// resident.
pub fn use_memory(mib: usize) -> String {
    format!(
        "{{ volatile char *p = malloc({mib}L << 20); for (long i = 0; i < {mib}L << 20; i += 4096) p[i] = 1; }}"
    )
}
