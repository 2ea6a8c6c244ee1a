//! Fault injection: the cache is damaged, each resource limit is tightened, and the disk is filled.
//! Every result must be right or `JE`, and the next ordinary run must be right.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::Value;
use walkdir::WalkDir;

use crate::support::*;

/// Returns the files of the cache's entries, without their manifests.
fn cached_files(dir: &TestDir) -> Vec<PathBuf> {
    let entries = WalkDir::new(dir.sibling_path("cache")).into_iter().flatten();
    let files =
        entries.filter(|entry| entry.file_type().is_file() && entry.file_name() != ".manifest");
    files.map(|entry| entry.into_path()).collect()
}

/// Replaces the content of a file, and leaves its mode and its time of modification as they were.
fn overwrite(path: &Path, change: fn(&mut Vec<u8>)) {
    let before = path.metadata().unwrap();
    let mut content = fs::read(path).unwrap();
    change(&mut content);
    fs::set_permissions(path, Permissions::from_mode(0o600)).unwrap();
    fs::write(path, content).unwrap();
    File::open(path).unwrap().set_modified(before.modified().unwrap()).unwrap();
    fs::set_permissions(path, before.permissions()).unwrap();
}

const DAMAGES: [fn(&Path); 4] = [
    |path| overwrite(path, |content| content.truncate(content.len() / 2)),
    |path| overwrite(path, |content| content.iter_mut().for_each(|byte| *byte ^= 1)),
    |path| fs::remove_file(path).unwrap(),
    |path| fs::set_permissions(path, Permissions::from_mode(0o000)).unwrap(),
];

#[test]
fn every_kind_of_cache_entry_is_made_again_after_any_damage() {
    needs!("gcc", "python3");
    let dir = TestDir::new();
    // The zip is unpacked, and its time limit is derived from the accepted solution.
    dir.write_zip(
        "package.zip",
        &[
            "problem.yaml: name: Sum".to_owned(),
            "data/secret/1.ans: 3\n".to_owned(),
            "data/secret/1.in: 1 2\n".to_owned(),
            format!("submissions/accepted/a.sh: {SUM_SH}"),
        ],
    );
    dir.write("p/problem.yaml", "tests: [{generate: g.sh, output: 3}]");
    dir.write("p/g.sh", "#!/bin/sh\necho 1 2");
    dir.write("a.c", c_program("", "int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", a + b);"));
    dir.write("b.py", "print(sum(map(int, input().split())))");
    dir.write("scripts/c.sh", SUM_SH);
    dir.write("unanswered/problem.yaml", "tests: [{input: 1 2}]\nreference: r.sh");
    dir.write("unanswered/r.sh", SUM_SH);
    let judge_all = || {
        dir.ojudge("grade unanswered --submissions scripts --out out").assert_exit(0);
        assert_eq!(dir.gradebook()[1], "c,100,AC,100");
        fs::remove_dir_all(dir.path("out")).unwrap();
        for arguments in
            ["package.zip a.c", "p b.py", "p scripts", "all-queens --test n2 -- echo none"]
        {
            dir.ojudge(&format!("run {arguments}")).assert_exit(0);
        }
        let printed = dir.ojudge("run p -- seq 1000").assert_exit(1).stdout;
        let (_, saved) = printed.split_once("output is saved in ").unwrap();
        assert!(fs::read_to_string(saved.lines().next().unwrap()).unwrap().ends_with("\n1000\n"));
    };
    judge_all();

    // Each kind of entry is known by a file that only it has.
    let names: BTreeSet<_> =
        cached_files(&dir).iter().map(|path| path.file_name().unwrap().to_owned()).collect();
    let kinds =
        "program solution.py c.sh hook.cjs printed 1.in answer input expected.yaml output.txt";
    for name in kinds.split(' ') {
        assert!(names.contains(std::ffi::OsStr::new(name)), "no {name} in {names:?}");
    }
    assert!(cached_files(&dir).iter().any(|path| path.to_string_lossy().contains("/time-")));
    for damage in DAMAGES {
        cached_files(&dir).iter().for_each(|path| damage(path));
        judge_all();
    }
}

#[test]
fn damaged_precompiled_files_are_made_again() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write_languages_yaml(
        "languages:
  prepared:
    extensions: [prepared]
    tools: [sh]
    prepare: {files: {}, command: ['{tool}', -c, 'echo echo 3 >header']}
    compile: [/bin/cp, '{prepared}/header', program]
    run: ['{tool}', '{build}/program']",
    );
    assert_verdict(&dir.judge("a.prepared", ""), "AC");
    for (number, damage) in DAMAGES.iter().enumerate() {
        let prepared = cached_files(&dir)
            .into_iter()
            .find(|path| path.to_string_lossy().contains("/prepared-") && path.ends_with("header"));
        damage(&prepared.unwrap());
        assert_verdict(&dir.judge("a.prepared", &number.to_string()), "AC");
    }
}

/// For each option of `ulimit`, a value that is below what the problem grants, and the body of a C
/// program that needs more than that to print the right answer.
const LIMITS: [(&str, u32, &str); 8] = [
    ("-v", 600_000, "volatile char *p = malloc(700 << 20); p[0] = 1;"),
    ("-v", 600_000, "char *volatile p = malloc(700 << 20); if (!p) puts(\"no memory\");"),
    ("-d", 600_000, "static volatile char big[700 << 20]; big[argc] = 1;"),
    (
        "-s",
        8192,
        "volatile char frame[30 << 20]; for (int i = 0; i < 30 << 20; i += 4096) frame[i] = 1;",
    ),
    ("-t", 1, "while (clock() < 1300000) for (volatile int i = 0; i < 100000; i++);"),
    (
        "-f",
        1000,
        "static char block[2 << 20]; FILE *f = fopen(\"f\", \"w\"); if (!fwrite(block, sizeof block, 1, f)) return 1;",
    ),
    ("-n", 64, "for (int i = 0; i < 100; i++) if (dup(0) < 0) return 1;"),
    (
        "-u",
        100,
        "pthread_t t; for (int i = 0; i < 150; i++) if (pthread_create(&t, 0, (void *)pause, 0)) return 1;",
    ),
];

const ROOMY_PROBLEM: &str = "limits: {time: 5s, memory: 1024}\ntests: [{input: 1 2, output: 3}]";

/// Returns a user to whom `ulimit -u` applies, which it does not to root. The limit counts all of a
/// user's threads, so each test gets an id of its own if that is possible.
fn ordinary_user() -> TestUser {
    static NEXT_ID: AtomicU32 = AtomicU32::new(65_000);
    if !rustix::process::geteuid().is_root() {
        return TestUser::current(ROOMY_PROBLEM);
    }
    TestUser::ordinary(ROOMY_PROBLEM, NEXT_ID.fetch_add(1, Ordering::Relaxed))
}

/// Runs ojudge from a shell that has first called `ulimit` with `limit`.
fn under_ulimit(user: &TestUser, host: Host, limit: &str, arguments: &str) -> UncheckedOutput {
    let ojudge = user.ojudge_command(host, arguments);
    let mut shell = user.command("bash");
    shell.args(["-c", &format!("ulimit {limit} && exec \"$@\""), "bash"]);
    capture(
        shell.arg(ojudge.get_program()).args(ojudge.get_args()).env("OJUDGE_SANDBOX", host.level),
    )
}

/// Returns how many threads the user has, as those count against `ulimit -u` too.
fn count_threads(user: &TestUser) -> u32 {
    let uid: u32 = user.shell("id -u").assert_exit(0).stdout.trim().parse().unwrap();
    let processes = fs::read_dir("/proc").unwrap().flatten();
    let thread_folders = processes.filter_map(|entry| entry.path().join("task").metadata().ok());
    // A folder has two links, and one more for each folder in it.
    let own = thread_folders.filter(|folder| folder.uid() == uid);
    own.map(|folder| folder.nlink().saturating_sub(2) as u32).sum()
}

#[test]
fn a_failure_from_a_hard_limit_is_a_judge_error_and_a_soft_limit_has_no_effect() {
    needs_both_levels!();
    let user = ordinary_user();
    for (option, value, body) in LIMITS {
        let value = value + if option == "-u" { count_threads(&user) } else { 0 };
        user.dir.write("a.c", c_program("", &format!("{body} puts(\"3\");")));
        under_ulimit(&user, NAMESPACES, &format!("-S {option} {value}"), "run p a.c")
            .assert_exit(0);
        for host in BOTH_LEVELS {
            let report =
                under_ulimit(&user, host, &format!("{option} {value}"), "run p a.c --json");
            let report = report.run_report();
            assert_eq!(report["verdict"], "JE", "{body}: {report:#}");
            assert_verdict_and_message(&report, "JE", &format!("`ulimit {option}`"));
        }
    }
}

#[test]
fn a_programs_own_failure_still_counts_under_hard_limits() {
    needs_both_levels!();
    let user = TestUser::current(ROOMY_PROBLEM);
    let limits = "-v 2000000 -d 2000000 -s 8192 -t 4 -f 20000 -n 100";
    let lowers_its_limit = "setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0}); return dup(0) < 0;";
    for (body, verdict) in [
        ("*(volatile int *)0 = 1;", "RTE"),
        ("puts(\"4\");", "WA"),
        ("setrlimit(RLIMIT_STACK, &(struct rlimit){-1, -1}); puts(\"4\");", "WA"),
        ("volatile int a[1], *volatile p = a; for (;;) *p++ = 1;", "RTE"),
        (lowers_its_limit, "RTE"),
        ("puts(\"No space left on device, Cannot allocate memory\")", "CE"),
    ] {
        user.dir.write("a.c", c_program("", body));
        assert_verdict(
            &under_ulimit(&user, NAMESPACES, limits, "run p a.c --json").run_report(),
            verdict,
        );
    }
}

#[test]
fn a_program_cannot_earn_a_judge_error_by_lowering_its_limit_on_processes() {
    needs_both_levels!();
    let user = ordinary_user();
    let body = "setrlimit(RLIMIT_NPROC, &(struct rlimit){0, 0}); pthread_t t; pthread_create(&t, 0, (void *)pause, 0); return 1;";
    user.dir.write("a.c", c_program("", body));
    assert_verdict(&user.ojudge(NAMESPACES, "run p a.c --json").run_report(), "RTE");
}

#[test]
fn a_compiler_that_a_limit_stops_gives_no_compile_error_and_nothing_is_stored() {
    needs_both_levels!();
    let user = ordinary_user();
    // With a hello-world program in the cache, the compiler seems to work.
    user.dir.write("a.c", "oops");
    user.ojudge(LANDLOCK, "run p a.c").assert_exit(1);
    for (number, limit) in ["-v 100000", "-d 40000", "-f 200"].iter().enumerate() {
        // The array makes the compiler need memory, and makes its output large.
        let array = "int data[] = {[0 ... 1000000] = 1};";
        user.dir.write("in/ann.c", c_program(array, &format!("puts(\"3\"); // {number}")));
        let grade = "grade p --submissions in --out out -j1";
        under_ulimit(&user, LANDLOCK, limit, grade)
            .assert_exit(3)
            .assert_prints("the compiler could not work")
            .assert_prints(&format!("`ulimit {}`", &limit[..2]));
        user.ojudge(LANDLOCK, grade).assert_exit(0);
        assert_eq!(user.dir.gradebook()[1], "ann,100,AC,100");
    }
}

#[test]
fn no_limit_on_processes_gives_a_compile_error() {
    needs_both_levels!();
    let user = ordinary_user();
    user.dir.write("a.c", "oops");
    user.ojudge(LANDLOCK, "run p a.c").assert_exit(1);
    // Some of these leave room for the judge, its helper and gcc itself, but not for gcc's children.
    let mut errors = String::new();
    for room in 3..=8 {
        user.dir.write("a.c", c_program("", &format!("puts(\"3\"); // {room}")));
        let limit = format!("-u {}", count_threads(&user) + room);
        let output = under_ulimit(&user, LANDLOCK, &limit, "run p a.c -j1");
        if output.exit_code() != Some(0) {
            errors += &output.assert_exit(3).stderr;
        }
    }
    assert!(
        errors.contains("the compiler could not work") && errors.contains("`ulimit -u`"),
        "{errors}"
    );
}

#[test]
fn a_checker_that_a_limit_stops_does_not_reject_the_submission() {
    needs_both_levels!();
    let user =
        TestUser::current(&format!("{SUM_PROBLEM}\nchecker: {{program: c.c, protocol: testlib}}"));
    user.dir.write("p/c.c", c_program("", "char *volatile p = malloc(700 << 20); return !p;"));
    user.ojudge(NAMESPACES, "run p -- echo 3").assert_exit(0);
    let report =
        under_ulimit(&user, NAMESPACES, "-v 600000", "run p --json -- echo 3").run_report();
    assert_verdict_and_message(&report, "JE", "`ulimit -v`");
}

#[test]
fn a_full_temporary_folder_is_a_judge_error() {
    needs_both_levels!();
    let dir = TestDir::with_problem(SUM_PROBLEM);
    if dir.shell("unshare -rm mount -t tmpfs tmpfs \"$TMPDIR\"").exit_code() != Some(0) {
        report_skip("a file system cannot be mounted in a namespace here");
        return;
    }
    let on_small_disk = |file: &str| {
        let judge = "mount -t tmpfs -o size=1m tmpfs \"$TMPDIR\" && exec \"$0\" run p $1 --json --sandbox landlock";
        capture(dir.command("unshare").args(["-rm", "sh", "-c", judge, BINARY, file]))
    };
    dir.write(
        "writes.sh",
        "#!/bin/sh\nhead -c 2000000 /dev/zero >file || { rm file; exit 1; }; echo 3",
    );
    assert_verdict_and_message(&on_small_disk("writes.sh").run_report(), "JE", "disk space");
    dir.write("crashes.sh", "#!/bin/sh\necho No space left on device >&2; exit 1");
    assert_verdict(&on_small_disk("crashes.sh").run_report(), "RTE");
    dir.write("large.c", c_program("char data[2 << 20] = {1};", "puts(\"3\");"));
    let error: Value = on_small_disk("large.c").assert_exit(3).json_error();
    assert!(text(&error["error"]).contains("disk space"), "{error}");
    for file in ["writes.sh", "large.c"] {
        dir.ojudge(&format!("run p {file} --sandbox landlock")).assert_exit(0);
    }
}

/// Returns the words that start a command on the first of the cores that the tests may use.
fn on_one_core() -> String {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let (_, cores) = status.split_once("Cpus_allowed_list:\t").unwrap();
    format!("taskset -c {}", cores.split(|c: char| !c.is_ascii_digit()).next().unwrap())
}

#[test]
fn time_that_other_work_takes_from_a_program_does_not_count_against_it() {
    needs!("gcc", "taskset", "timeout");
    let dir = TestDir::with_problem(&format!("limits: {{time: 1s, wall: 600ms}}\n{SUM_PROBLEM}"));
    dir.compile_c(
        "a",
        &c_program(
            "",
            "while (clock() < 300000) for (volatile int i = 0; i < 100000; i++); puts(\"3\");",
        ),
        &[],
    );
    let pinned = on_one_core();
    let script = format!(
        "for i in 1 2 3; do setsid {pinned} timeout 10 sh -c 'while :; do :; done' >/dev/null 2>&1 & loops=\"$loops $!\"; done
         {pinned} '{BINARY}' run p a --json; code=$?; kill $loops; exit $code"
    );
    let report = dir.shell(&script).run_report();
    // Other tests may take so much more of the core that the judge gives up.
    assert!(matches!(text(&report["verdict"]), "AC" | "JE"), "{report:#}");
}

#[test]
fn a_program_that_starves_itself_exceeds_the_time_limit() {
    needs!("gcc", "taskset");
    let dir = TestDir::with_problem(&format!("limits: {{time: 5s, wall: 1s}}\n{SUM_PROBLEM}"));
    let spin = "void *spin(void *_) { while (clock() < 100000); pause(); }";
    let body = "pthread_t t; for (int i = 0; i < 20; i++) pthread_create(&t, 0, spin, 0); pause();";
    dir.compile_c("a", &c_program(spin, body), &[]);
    let report = dir.shell(&format!("{} '{BINARY}' run p a --json", on_one_core())).run_report();
    assert_verdict_and_message(&report, "TLE", "wall limit");
}

#[test]
fn huge_pages_do_not_change_the_memory_figure() {
    needs!("gcc");
    let body = "volatile char *p = mmap(0, 400 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        madvise((void *)p, 400 << 20, MADV_HUGEPAGE);
        for (int i = 0; i < 200; i++) p[i << 21] = 1;
        puts(\"3\");";
    assert_verdict(&TestDir::with_problem(SUM_PROBLEM).judge_c(body), "AC");
}

#[test]
fn memory_is_sampled_for_a_user_who_is_in_many_groups() {
    needs!("gcc", "setpriv");
    if !rustix::process::geteuid().is_root() {
        report_skip("it needs root");
        return;
    }
    let dir = TestDir::with_problem(&format!("limits: {{memory: 16, wall: 20s}}\n{SUM_PROBLEM}"));
    dir.write("a.c", c_program("", &format!("{} pause();", use_memory(32))));
    let script = format!("setpriv --groups $(seq -s, 100000 101000) '{BINARY}' run p a.c --json");
    assert_verdict(&dir.shell(&script).run_report(), "MLE");
}
