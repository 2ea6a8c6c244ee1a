//! When a build or a precompiled header is reused, and when it is made again.

use crate::support::*;

#[test]
fn a_changed_header_or_compiler_flag_causes_a_new_build() {
    needs!("gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let source = "#include <stdio.h>\n#include \"lib/value.h\"\n#ifndef MORE\n#define MORE 0\n#endif\nint main() { printf(\"%d\", VALUE + MORE); }";
    dir.write("lib/value.h", "#include \"../deeper.h\"");
    dir.write("deeper.h", "#define VALUE 3");
    assert_verdict(&dir.judge("a.c", source), "AC");

    dir.write("deeper.h", "#define VALUE 2");
    assert_verdict(&dir.judge("a.c", source), "WA");

    dir.write_languages_yaml(
        "languages:\n  c:\n    compile: ['{tool}', -DMORE=1, -o, program, '{sources}']",
    );
    assert_verdict(&dir.judge("a.c", source), "AC");
}

#[test]
fn an_unchanged_source_is_built_once() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    // This compiler prints the time, so each build has a different log.
    dir.write_languages_yaml("languages:\n  stamp: {extensions: [stamp], tools: [sh], compile: ['{tool}', -c, 'date +%N'], run: [/bin/echo, '3']}");
    let compile_log = |source: &str| text(&dir.judge("a.stamp", source)["compile_log"]).to_owned();
    let first = compile_log("one");
    assert_eq!(compile_log("one"), first);
    assert_ne!(compile_log("two"), first);
}

#[test]
fn the_cpp_header_is_precompiled_at_its_fourth_use_and_changes_no_result() {
    needs!("g++");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    for use_number in 1..=5 {
        let source =
            format!("#include <bits/stdc++.h>\nint main() {{ std::cout << 3; }} // {use_number}");
        assert_verdict(&dir.judge("a.cpp", &source), "AC");
        assert_eq!(dir.count_precompiled_headers(), if use_number >= 4 { 1 } else { 0 });
    }
    let includes_it_twice =
        "#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nint main() { std::cout << 3; }";
    assert_verdict(&dir.judge("a.cpp", includes_it_twice), "AC");
    let turns_on_assertions = "#define _GLIBCXX_ASSERTIONS\n#include <bits/stdc++.h>\nint main() { std::cout << 3 + 0 * std::vector<int>(1)[1]; }";
    assert_verdict(&dir.judge("a.cpp", turns_on_assertions), "RTE");
}

#[test]
fn a_precompiled_iostream_declares_no_more_than_the_header_does() {
    needs!("g++");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let program = "#include <iostream>\n#include <iostream>\nint main() { std::cout << 3; }";
    for use_number in 1..=4 {
        assert_verdict(&dir.judge("a.cpp", &format!("{program} // {use_number}")), "AC");
    }
    assert_eq!(dir.count_cached_files("iostream.gch"), 1);
    assert_verdict(&dir.judge("a.cpp", &format!("{program} std::map<int, int> map;")), "CE");
    // This compiles only if the template has not been instantiated yet.
    let special = "template <> std::string &std::string::append(size_t, char) { return *this; }";
    assert_verdict(&dir.judge("a.cpp", &format!("{program} {special}")), "AC");
}

#[test]
fn java_programs_start_from_an_archive_after_the_third_build() {
    needs!("javac");
    let dir = TestDir::with_problem("tests: [{input: '', output: true}]");
    let source = r#"public class Main { public static void main(String[] arguments) {
        String flags = java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments().toString();
        System.out.println(flags.contains("run.jsa") && System.getProperty("java.vm.info").contains("sharing"));
    } }"#;
    for (use_number, verdict) in ["WA", "WA", "AC"].into_iter().enumerate() {
        assert_verdict(&dir.judge("a.java", &format!("{source} // {use_number}")), verdict);
    }
}

#[test]
fn several_judges_can_fill_one_cache_at_once() {
    needs!("gcc");
    let dir = TestDir::new();
    let mut problem =
        String::from("tests: [{input: a, output: 3}, {input: b, output: 3}]\nsolutions:\n");
    for number in 0..20 {
        problem += &format!("  - {{file: {number}.c}}\n");
        dir.write(
            &format!("p/{number}.c"),
            format!("int puts(const char *); int main() {{ puts(\"3\"); }} // {number}"),
        );
    }
    dir.write("p/problem.yaml", problem);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| dir.ojudge("verify p -j2").assert_exit(0));
        }
    });
}
