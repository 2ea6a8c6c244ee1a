//! Neither a submitted program nor its compiler can read what the server and its workers keep.

use std::os::unix::fs::symlink;
use std::path::PathBuf;

use super::*;

/// Prints those of `PATHS` that it can open, and any password that it finds in an environment.
const READER_PY: &str = r#"
import glob, os
def content(path):
    try:
        return open(path, "rb").read()
    except OSError:
        return None
found = [os.path.basename(path) for path in PATHS if content(path) is not None]
environments = [repr(os.environ).encode()] + [content(f"/proc/{pid}/environ") or b"" for pid in PIDS]
environments += [content(path) or b"" for path in glob.glob("/proc/[0-9]*/environ")]
found += ["url" for text in environments if b"OJUDGE_" in text]
print(*found)
"#;

/// Starts a server whose problems, data and cache are all inside the folder `shown`, which the
/// sandbox shows to every program as it does `/usr/share`. The answer is the one file there that
/// may be read.
fn start_in_shown_folder(level: &str, database: Option<&str>) -> TestServer {
    let mut dir = TestDir::new();
    dir.set_env("OJUDGE_CACHE", dir.path("shown/cache"));
    let reads = json!({"reads": [dir.path("shown")]});
    dir.write_languages_yaml(&json!({"languages": {"c": reads, "python": reads}}).to_string());
    dir.write_files(
        "shown",
        &[
            "public: 1",
            "data/kept: 1",
            "set/p/problem.yaml: tests: [{input: 1, output: public}]",
            "set/q/problem.yaml: tests: [{input: 1, output: 1}]",
            "elsewhere/problem.yaml: tests: [{input: 1, output: 1}]",
        ],
    );
    symlink("../elsewhere", dir.path("shown/set/linked")).unwrap();
    let arguments = format!("shown/set --data shown/data --sandbox {level} --languages c,python");
    TestServer::start_on(dir, database, &arguments)
}

/// Returns every file of the data folder, the problems and the cache, apart from builds.
fn secret_files(server: &TestServer) -> Vec<PathBuf> {
    let folders = ["data", "set", "elsewhere", "cache/problems"];
    let walk = |folder| WalkDir::new(server.dir.path("shown").join(folder)).into_iter().flatten();
    let files = folders.into_iter().flat_map(walk).filter(|file| file.file_type().is_file());
    files.map(|file| file.into_path()).collect()
}

#[test]
fn a_program_can_read_no_data_problem_cache_or_database_url() {
    needs!("python3");
    needs_both_levels!();
    on_sqlite_and_postgres(|database| {
        for host in BOTH_LEVELS {
            let server = start_in_shown_folder(host.level, database);
            // This leaves another problem and another submission in the cache.
            assert_verdict(&judge_python(&server, "q", "print(1)"), "AC");
            let mut paths = secret_files(&server);
            assert!(paths.iter().any(|path| path.to_str().unwrap().contains("/contents/")));
            let builds = WalkDir::new(server.dir.path("shown/cache/builds")).into_iter().flatten();
            paths.extend(builds.map(|file| file.into_path()).filter(|path| path.is_file()));
            paths.push(server.dir.path("shown/public"));
            let pids = json!([server.pid().as_raw_nonzero()]).to_string();
            let source =
                READER_PY.replace("PATHS", &json!(paths).to_string()).replace("PIDS", &pids);
            assert_verdict(&judge_python(&server, "p", &source), "AC");
        }
    });
}

#[test]
fn a_compiler_can_include_no_data_problem_cache_or_environment() {
    needs!("python3");
    needs_both_levels!();
    for host in BOTH_LEVELS {
        let server = start_in_shown_folder(host.level, None);
        assert_verdict(&judge_python(&server, "p", "print('public')"), "AC");
        let embed = |path: &PathBuf| {
            let source = format!(r#"__asm__(".incbin \"{}\""); int main() {{}}"#, path.display());
            result_of(&server, &request("p", "c", &[("a.c", &source)]))["verdict"].take()
        };
        assert_eq!(embed(&server.dir.path("shown/public")), "WA");
        let mut paths = secret_files(&server);
        paths.push(format!("/proc/{}/environ", server.pid().as_raw_nonzero()).into());
        for path in paths {
            assert_eq!(embed(&path), "CE", "{}", path.display());
        }
    }
}
