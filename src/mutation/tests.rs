use super::edit::MutationKind::{self, *};
use super::*;

const SYNTAXES: [Syntax; 5] = [Syntax::C, Syntax::Cpp, Syntax::Java, Syntax::Python, Syntax::Rust];

/// Returns the mutants of one kind, sorted.
fn mutants(source: &str, syntax: Syntax, kind: MutationKind) -> Vec<String> {
    let all = mutations(source.as_bytes(), syntax, &mut Random::new(1, 0));
    let of_kind = all.iter().filter(|mutation| mutation.kind == kind);
    let mut texts: Vec<String> = of_kind
        .map(|mutation| String::from_utf8(mutation.apply(source.as_bytes())).unwrap())
        .collect();
    texts.sort();
    texts
}

#[test]
fn comments_strings_and_directives_are_never_changed() {
    for (syntax, source) in [
        (
            Syntax::C,
            "#include <a1.h>\n#if A < 2\n#endif\n// a < 1 \\\n b < 2\n/* long c > 3 */ \"\\\" < 4\" '<'",
        ),
        (Syntax::Cpp, "#define unused(i) i < 1\nR\"x(a < 1 )\" b < 2)x\""),
        (Syntax::Java, "\"\"\"\n a < 1 \" b < 2\n\"\"\" // long"),
        (Syntax::Python, "# a < 1\n'''b < 2\n' c < 3''' + f\"{d} < 4\""),
        (Syntax::Rust, "/* /* a */ b < 1 */ r#\"\" c < 2\"# \"d\n < 3\" '<' &'a str"),
    ] {
        let found = mutations(source.as_bytes(), syntax, &mut Random::new(1, 0));
        assert!(found.is_empty(), "{source}: {found:?}");
    }
}

#[test]
fn only_comparisons_change_their_strictness() {
    for (syntax, unchanged) in [
        (
            Syntax::Cpp,
            "template <class T> map<int, vector<pair<T, T>>> m; bool operator<(A a); cin >> p->x; bitset<N + K> b;",
        ),
        (Syntax::Java, "Map<String, List<? extends int[]>> m = new HashMap<>(); f(x -> x >>> k);"),
        (Syntax::Rust, "fn f<'a, T: Ord>(v: &'a Vec<Vec<T>>) -> T { s.parse::<T>(); &v[a..]; }"),
    ] {
        let source = format!("{unchanged} g(i < n && j > k);");
        let expected =
            ["g(i < n && j >= k);", "g(i <= n && j > k);"].map(|end| format!("{unchanged} {end}"));
        assert_eq!(mutants(&source, syntax, Strictness), expected);
    }
}

#[test]
fn each_kind_of_mistake_is_made() {
    use Syntax::*;
    for (syntax, kind, source, mutant) in [
        (C, OffByOne, "for (; i < 1 << n;)", "for (; i < (1 << n) - 1;)"),
        (C, OffByOne, "#define N 26\nint a[N];", "#define N 25\nint a[N];"),
        (C, SmallerConstant, "int a[100005];", "int a[10000];"),
        (C, DroppedCase, "if (n == 1) return 0;", "if (0) return 0;"),
        (C, DroppedCase, "x = n > 2 ? a : b;", "x = 1 ? a : b;"),
        (C, DroppedReset, "void f() { for (;;) seen[i] = 0; }", "void f() { for (;;) ; }"),
        (C, DroppedReset, "void f() { int sum = 0; }", "void f() { static int sum = 0; }"),
        (C, DroppedModulus, "x = (a - b + M) % M;", "x = (a - b) % M;"),
        (C, OtherDimension, "f(i < n, m);", "f(i < m, m);"),
        (C, NarrowerType, "long long a; scanf(\"%lld\", &a);", "int a; scanf(\"%d\", &a);"),
        (C, NarrowerType, "long a = 1LL << 60, b = LLONG_MAX;", "int a = 1 << 30, b = 2147483647;"),
        (Java, NarrowerType, "long a = 4_000_000_000_000L;", "int a = 1000000000;"),
        (
            Java,
            NarrowerType,
            "long nextLong() {} long a = nextLong();",
            "int nextLong() {} int a = nextLong();",
        ),
        (Rust, NarrowerType, "let a: i64 = 1 << 60;", "let a: i32 = 1 << 30;"),
        (C, LateCheck, "if (a) return 0; if (b) f();", "if ((!(b)) && (a)) return 0; if (b) f();"),
        (Rust, LateCheck, "if a { break; } if b {}", "if (!(b)) && (a) { break; } if b {}"),
        (
            Python,
            LateCheck,
            "if a:\r\n\tbreak\r\nif b: f()",
            "if (not (b)) and (a):\r\n\tbreak\r\nif b: f()",
        ),
        (Cpp, NarrowerType, "typedef long long ll; ll a, b;", "typedef int ll; ll a, b;"),
        (
            Cpp,
            NarrowerType,
            "using ll = long long; ll a; ll b;",
            "using ll = long long; ll a; int b;",
        ),
        (Cpp, NarrowerType, "#define int long long\nint a;", "#define int int\nint a;"),
        (Cpp, NarrowerType, "x = 1LL * a * b;", "x = 1 * a * b;"),
        (Cpp, SmallerConstant, "x = 1e18;", "x = 1e9;"),
        (Cpp, DroppedReset, "{ adj[i].clear(); }", "{ ; }"),
        (Cpp, DroppedReset, "while (t--) { set<int> s; }", "set<int> s; while (t--) { ; }"),
        (Cpp, DroppedCondition, "if (a || b && c) f();", "if (a || c) f();"),
        (Cpp, DroppedCase, "x = std::max(a - b, 0);", "x = (a - b);"),
        (Cpp, DroppedStep, "{ std::sort(a, a + n); }", "{ ; }"),
        (Java, NarrowerType, "long a = in.nextLong() + 1L;", "int a = in.nextInt() + 1;"),
        (Java, DroppedReset, "{ Arrays.fill(a, 0); }", "{ ; }"),
        (Java, DroppedModulus, "{ a[i] %= MOD; }", "{ ; }"),
        (Python, OffByOne, "for i in range(n): f()", "for i in range(n - 1): f()"),
        (Python, NarrowerType, "print(total)", "print((total + 2**31) % 2**32 - 2**31)"),
        (Python, DroppedCase, "if(n == 1):\n  f()", "if False:\n  f()"),
        (Python, DroppedCase, "[x for x in a if x]", "[x for x in a if True]"),
        (Python, DroppedCondition, "x = a and not b", "x = not b"),
        (Python, DroppedModulus, "x = a % (10**9 + 7)", "x = a"),
        (
            Python,
            DroppedReset,
            "def f():\n for _ in a:\n  s = []\n",
            "def f():\n s = []\n for _ in a:\n  pass\n",
        ),
        (Rust, Strictness, "for i in 0..n {}", "for i in 0..=n {}"),
        (Rust, NarrowerType, "let a: Vec<i64> = vec![0i64];", "let a: Vec<i32> = vec![0i32];"),
        (Rust, DroppedCase, "if a == b { return; }", "if false { return; }"),
        (Rust, DroppedCondition, "v.all(|x| a && b)", "v.all(|x| b)"),
        (
            Rust,
            DroppedReset,
            "for _ in 0..t { let mut s = 0; }",
            "let mut s = 0; for _ in 0..t { ; }",
        ),
    ] {
        let made = mutants(source, syntax, kind);
        assert!(made.iter().any(|text| text == mutant), "{source}: {made:#?}");
    }
}

#[test]
fn the_kinds_take_turns() {
    let source = b"long f() { g(1, 2, 3, 4, 5, 6); if (a < b) return a % m; }";
    let all = mutations(source, Syntax::C, &mut Random::new(1, 0));
    let first: Vec<MutationKind> = all.iter().take(5).map(|mutation| mutation.kind).collect();
    assert_eq!(first, [NarrowerType, Strictness, DroppedCase, OffByOne, DroppedModulus]);
}

#[test]
fn a_change_is_a_unified_diff() {
    let source = b"for _ in a:\n  f()\n  s = []";
    let all = mutations(source, Syntax::Python, &mut Random::new(1, 0));
    let expected = "--- a.py\n+++ a.py\n\
        @@ -1,1 +1,2 @@ a dropped reset\n-for _ in a:\n+s = []\n+for _ in a:\n\
        @@ -3,1 +4,1 @@ a dropped reset\n-  s = []\n\\ No newline at end of file\n\
        +  pass\n\\ No newline at end of file\n";
    assert_eq!(all[0].change("a.py".into(), source).unified_diff(), expected);
}

#[test]
fn any_sequence_of_tokens_can_be_mutated() {
    let pieces: Vec<&str> =
        "( ) [ ] { } < > >> <= .. ; , : ? = % %= + && || | . :: if else for while do \
        return break print range sorted max abs long int double typedef using #define # a n m 0 1 1e9 1LL i64 \
        clear \" ' R\" r#\" /* */ // \\ \n \n \n \r\n \t \u{feff} é"
            .split(' ')
            .collect();
    let mut count = 0;
    for seed in 0..3000 {
        let random = &mut Random::new(seed, 0);
        let words: Vec<&str> =
            (0..random.below(16)).map(|_| pieces[random.below(pieces.len())]).collect();
        let source = words.join(if random.one_in(4) { "" } else { " " });
        for syntax in SYNTAXES {
            for mutation in mutations(source.as_bytes(), syntax, random) {
                mutation.apply(source.as_bytes());
                assert!(!mutation.change(String::new(), source.as_bytes()).hunks.is_empty());
                count += 1;
            }
        }
    }
    assert!(count > 1000, "{count}");
}
