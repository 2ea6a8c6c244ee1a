//! How drawing and validating a graph grow with its size.

use std::fs;

use crate::bench_dir::BenchDir;
use crate::timing::compare;

/// Each kind of graph has a name, its words, and its vertices for 20,000 and for 200,000 edges.
const KINDS: [(&str, &str, [usize; 2]); 3] = [
    ("sparse", "simple connected", [10_000, 100_000]),
    ("dense", "simple connected", [201, 633]),
    ("acyclic", "simple directed acyclic", [10_000, 100_000]),
];
const EDGE_COUNTS: [usize; 2] = [20_000, 200_000];

/// Measures `generate`, which draws eight graphs of one size and validates each.
pub fn drawing_and_validating(dir: &BenchDir) {
    for (kind, words, vertex_counts) in KINDS {
        for (vertices, edges) in vertex_counts.into_iter().zip(EDGE_COUNTS) {
            let format =
                format!("n:{vertices}..{vertices} m:{edges}..{edges}; graph n m {words} w:1..1e9");
            let problem =
                format!("input_format: '{format}'\nreference: r.sh\ntests: [{{random: 8}}]");
            dir.write(&format!("{kind}{edges}/problem.yaml"), problem);
            dir.write(&format!("{kind}{edges}/r.sh"), "echo 1");
        }
        let generate = |edges: usize| {
            _ = fs::remove_dir_all(dir.path("cache"));
            _ = fs::remove_dir_all(dir.path(&format!("{kind}{edges}/generated")));
            _ = fs::remove_file(dir.path(&format!("{kind}{edges}/expected.yaml")));
            dir.ojudge(&format!("generate {kind}{edges} -j1"));
        };
        compare(
            &format!("Graphs of 200,000 edges against 20,000, {kind}"),
            "at most 11x",
            7,
            || generate(EDGE_COUNTS[1]),
            || generate(EDGE_COUNTS[0]),
        );
    }
}
