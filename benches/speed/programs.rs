//! The problems and programs that several benchmarks use. All of them add two numbers.

use crate::bench_dir::BenchDir;

const SUM_C: &str = "#include <stdio.h>\nint main() { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }\n";
const SUM_CPP: &str = "#include <iostream>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n";

/// A solution in the usual style of contests, with `<bits/stdc++.h>` and a few containers.
pub const TYPICAL_CPP: &str = r#"#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<long> values;
    for (long value; cin >> value;) values.push_back(value);
    sort(values.begin(), values.end());
    map<long, int> counts;
    for (long value : values) counts[value]++;
    long sum = 0;
    for (auto [value, count] : counts) sum += value * count;
    cout << sum << endl;
}
"#;

/// Writes a problem with `test_count` tests into the folder `name`.
pub fn write_sum_problem(dir: &BenchDir, name: &str, test_count: usize) {
    let tests: String =
        (0..test_count).map(|a| format!("  - {{input: {a} 2, output: {}}}\n", a + 2)).collect();
    dir.write(&format!("{name}/problem.yaml"), format!("tests:\n{tests}"));
}

/// Writes the sources `sum.c` and `sum.cpp`, and builds them into `static-c` and `dynamic-c++`. It
/// also writes one test for the baselines, in the files `in` and `answer`.
pub fn build_sum_programs(dir: &BenchDir) {
    dir.write("sum.c", SUM_C);
    dir.write("sum.cpp", SUM_CPP);
    dir.write("in", "0 2\n");
    dir.write("answer", "2\n");
    dir.shell("gcc -O2 -w -static sum.c -o static-c && g++ -O2 sum.cpp -o dynamic-c++");
}
