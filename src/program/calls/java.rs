//! Adds calls to a Java program.
//!
//! Each call becomes a class in the submission's package. Its names are rewritten to fit the
//! submission: `isPrime(7)` and `Primes.isPrime(7)` both become `Homework.isPrime(7)` if that is where
//! the method is, or a call on an instance if the method is not static.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::harness::{Harness, NumberedCall};
use super::java_types::{JavaType, declared_types};
use super::messages::unknown_java_name;
use super::tokens::{Tokens, blank_out, missing_semicolon};
use crate::language::Language;
use crate::submission::SourceTree;

pub const LAUNCHER: &str = include_str!("launchers/ojudge_launcher.java");
const LAUNCHER_CLASS: &str = "ojudge_launcher";
const IMPORTS: &str = "import java.io.*; import java.math.*; import java.util.*; \
    import java.util.function.*; import java.util.stream.*;";
/// After any other word, a name and a parenthesis declare a method or make an object.
const WORDS_BEFORE_AN_EXPRESSION: [&str; 6] = ["assert", "do", "else", "return", "throw", "yield"];

pub struct JavaHarness {
    language: Language,
    tree: SourceTree,
    /// The submission's classes. Those of the main file come first.
    types: Vec<JavaType>,
    /// Every word of every call of the problem.
    words_of_calls: BTreeSet<String>,
    /// For each class that the calls name and the submission lacks, the index of the class that
    /// stands for it.
    stand_ins: BTreeMap<String, usize>,
    /// For each variable that the calls name and do not declare, the index of the class that has it.
    field_owners: BTreeMap<String, usize>,
    /// Several classes may have a method of one name. By the number of a call, this says which
    /// combination of those classes is being tried, counting from 0.
    combinations: BTreeMap<usize, usize>,
}

/// How one name in a call is to be rewritten. Each variant has the index of a class.
#[derive(Clone, Copy)]
enum Rewrite {
    /// It is replaced by the name of the class.
    Class(usize),
    /// It is replaced by an instance of the class.
    Instance(usize),
    MemberOfClass(usize),
    MemberOfInstance(usize),
}

impl Rewrite {
    fn class(self) -> usize {
        match self {
            Self::Class(class)
            | Self::Instance(class)
            | Self::MemberOfClass(class)
            | Self::MemberOfInstance(class) => class,
        }
    }
}

impl JavaHarness {
    /// `all_calls` are all of the problem's calls, whichever of them are going to be compiled.
    pub fn new(language: Language, tree: SourceTree, all_calls: &[&str]) -> Self {
        let mut sources: Vec<&PathBuf> = tree.compiled.iter().collect();
        sources.sort_by_key(|name| **name != tree.main);
        let types =
            sources.iter().flat_map(|name| declared_types(name, &tree.files[*name])).collect();
        let tokens = all_calls.iter().flat_map(|call| Tokens::of(call.as_bytes()).0);
        Self {
            words_of_calls: tokens.map(|token| token.text.into()).collect(),
            language,
            tree,
            types,
            stand_ins: BTreeMap::new(),
            field_owners: BTreeMap::new(),
            combinations: BTreeMap::new(),
        }
    }

    fn class_named(&self, name: &str) -> Option<usize> {
        let own = self.types.iter().position(|class| class.name == name);
        own.or(self.stand_ins.get(name).copied())
    }

    /// Returns the ways to reach each method that a call uses without a class. Static ones come first.
    fn ways_to_methods<'a>(&self, tokens: &'a Tokens) -> BTreeMap<&'a str, Vec<Rewrite>> {
        let mut ways = BTreeMap::new();
        for index in tokens.unqualified_words().filter(|&index| is_called(tokens, index)) {
            let name = tokens.text(index);
            let mut found = Vec::new();
            for (owner, class) in self.types.iter().enumerate() {
                found.extend(class.method(name).map(|method| match method.is_static {
                    true => Rewrite::MemberOfClass(owner),
                    false => Rewrite::MemberOfInstance(owner),
                }));
            }
            found.sort_by_key(|way| matches!(way, Rewrite::MemberOfInstance(_)));
            if !found.is_empty() {
                ways.insert(name, found);
            }
        }
        ways
    }

    /// Returns the way to each method in one combination, or `None` if there are not that many.
    fn chosen_ways<'a>(
        &self,
        tokens: &'a Tokens,
        mut combination: usize,
    ) -> Option<BTreeMap<&'a str, Rewrite>> {
        let mut chosen = BTreeMap::new();
        for (name, ways) in self.ways_to_methods(tokens) {
            chosen.insert(name, ways[combination % ways.len()]);
            combination /= ways.len();
        }
        (combination == 0).then_some(chosen)
    }

    /// Returns how to rewrite the word at `index`, which does not follow a dot.
    fn rewrite_of(
        &self,
        tokens: &Tokens,
        index: usize,
        methods: &BTreeMap<&str, Rewrite>,
    ) -> Option<Rewrite> {
        let name = tokens.text(index);
        if is_called(tokens, index) {
            let is_expression = !tokens.follows_a_word(index)
                || WORDS_BEFORE_AN_EXPRESSION.contains(&tokens.text_before(index));
            return methods.get(name).copied().filter(|_| is_expression);
        }
        // A variable of the call may have the name of a class, such as `primes`.
        if declares_variable(tokens, name) {
            return None;
        }
        let Some(class) = self.class_named(name) else {
            return self.field_owners.get(name).map(|&owner| Rewrite::MemberOfClass(owner));
        };
        let is_before_method = tokens.text(index + 1) == "." && tokens.text(index + 3) == "(";
        let method = self.types[class].method(tokens.text(index + 2)).filter(|_| is_before_method);
        Some(match method {
            Some(method) if !method.is_static => Rewrite::Instance(class),
            _ => Rewrite::Class(class),
        })
    }

    /// Returns the package and the source of the class for a call. The statements keep their line
    /// numbers.
    fn class_for(&self, call: NumberedCall) -> (&str, String) {
        let mut imports = String::from(IMPORTS);
        let mut body = String::new();
        for line in call.statements.lines() {
            let mut rest = line;
            while rest.trim_start().starts_with("import ")
                && let Some((import, after)) = rest.split_once(';')
            {
                imports += &format!(" {import};");
                rest = after;
            }
            body += &format!("{rest}\n");
        }
        let tokens = Tokens::of(body.as_bytes());
        let combination = self.combinations.get(&call.number).copied().unwrap_or(0);
        let methods = self.chosen_ways(&tokens, combination).unwrap_or_default();
        let rewrites: Vec<(usize, Rewrite)> = tokens
            .unqualified_words()
            .filter_map(|index| Some((index, self.rewrite_of(&tokens, index, &methods)?)))
            .collect();
        let first_class = rewrites.first().map_or(0, |(_, rewrite)| rewrite.class());
        let package = self.types.get(first_class).map_or("", |class| &class.package);

        let mut statements = String::new();
        let mut copied = 0;
        let mut fields = BTreeSet::new();
        let mut preparations = BTreeSet::new();
        for (index, rewrite) in rewrites {
            let token = tokens.0[index];
            let class = self.types[rewrite.class()].name_from(package);
            let instance = format!("ojudge_instance_{}", rewrite.class());
            statements += &body[copied..token.start];
            statements += &match rewrite {
                Rewrite::Class(_) => class.clone(),
                Rewrite::Instance(_) => instance.clone(),
                Rewrite::MemberOfClass(_) => format!("{class}.{}", token.text),
                Rewrite::MemberOfInstance(_) => format!("{instance}.{}", token.text),
            };
            copied = token.end;
            preparations.insert(format!("java.lang.Class.forName({class}.class.getName()); "));
            if matches!(rewrite, Rewrite::Instance(_) | Rewrite::MemberOfInstance(_)) {
                fields.insert(format!("static {class} {instance}; "));
                preparations.insert(format!("{instance} = new {class}(); "));
            }
        }
        statements += &body[copied..];

        let package_line =
            if package.is_empty() { "".into() } else { format!("package {package};") };
        let fields = String::from_iter(fields);
        let preparations = String::from_iter(preparations);
        let semicolon = missing_semicolon(&body);
        let source = format!(
            "{package_line} {imports} public class {call} {{ {fields}\
             public static void prepare() throws java.lang.Throwable {{ {preparations}}} \
             public static void call() throws java.lang.Throwable {{ {statements}{semicolon} }} }}\n"
        );
        (package, source)
    }

    /// Returns the class that the author must have meant by `missing`: one whose name differs only
    /// in its case, or else the one that has the most of the methods that the call uses. A class that
    /// the calls know by its own name cannot stand for another.
    fn stand_in_for(&self, missing: &str, call: NumberedCall) -> Option<usize> {
        let tokens = Tokens::of(call.statements.as_bytes());
        let called = (0..tokens.0.len()).filter(|&index| tokens.text(index + 1) == "(");
        let called: BTreeSet<&str> = called.map(|index| tokens.text(index)).collect();
        let mut best = None;
        let mut best_score = 0;
        for (index, class) in self.types.iter().enumerate() {
            if class.name.eq_ignore_ascii_case(missing) {
                return Some(index);
            }
            let is_taken = self.words_of_calls.contains(&class.name)
                || self.stand_ins.values().any(|&taken| taken == index);
            let method_count = called.iter().filter(|name| class.method(name).is_some()).count();
            let score = method_count + usize::from(self.types.len() == 1);
            if !is_taken && score > best_score {
                (best, best_score) = (Some(index), score);
            }
        }
        best
    }

    /// Beginners are taught to make a method `private` if only their own `main` calls it.
    fn open_up_private_members(&self, calls: &[NumberedCall], tree: &mut SourceTree) {
        let tokens = calls.iter().flat_map(|call| Tokens::of(call.statements.as_bytes()).0);
        let words: BTreeSet<&str> = tokens.map(|token| token.text).collect();
        for class in &self.types {
            let members =
                class.members.iter().filter(|member| member.is_method || member.is_static);
            // A constructor may be needed even if no call names its class.
            let used = members
                .filter(|member| member.name == class.name || words.contains(member.name.as_str()));
            let modifiers = used.flat_map(|member| &member.private).chain(&class.private);
            for modifier in modifiers {
                if let Some(source) = tree.files.get_mut(&class.file) {
                    blank_out(&mut source[modifier.clone()]);
                }
            }
        }
    }
}

impl Harness for JavaHarness {
    fn with_calls(&self, calls: &[NumberedCall]) -> (Language, SourceTree) {
        let mut tree = self.tree.clone();
        self.open_up_private_members(calls, &mut tree);
        let mut cases = String::new();
        for call in calls {
            let (package, source) = self.class_for(*call);
            let class =
                if package.is_empty() { call.to_string() } else { format!("{package}.{call}") };
            cases += &format!(
                "case {}: {class}.prepare(); output.isOn = true; {class}.call(); break; ",
                call.number
            );
            add_class(&mut tree, &call.to_string(), source);
        }
        add_launcher(&mut tree, &cases);
        (self.language.clone(), tree)
    }

    fn group(&self, _call: NumberedCall) -> usize {
        0
    }

    fn try_another_way(&mut self, call: NumberedCall, errors: &[&str]) -> bool {
        let mut has_remedy = false;
        for name in errors.iter().filter_map(|details| unknown_java_name(details)) {
            if let Some(owner) = self.types.iter().position(|class| class.has_static_field(name)) {
                self.field_owners.insert(name.into(), owner);
            } else if !self.stand_ins.contains_key(name) {
                // A constant, such as `MAX_SIZE`, is not a class.
                let is_class = name.starts_with(char::is_uppercase) && name != name.to_uppercase();
                let Some(class) = self.stand_in_for(name, call).filter(|_| is_class) else {
                    continue;
                };
                self.stand_ins.insert(name.into(), class);
            }
            has_remedy = true;
        }
        if has_remedy || errors.is_empty() {
            return has_remedy;
        }
        let next = self.combinations.get(&call.number).map_or(1, |tried| tried + 1);
        self.combinations.insert(call.number, next);
        self.chosen_ways(&Tokens::of(call.statements.as_bytes()), next).is_some()
    }
}

/// Makes the launcher the class that starts the program. `cases` are those of its `switch`.
pub fn add_launcher(tree: &mut SourceTree, cases: &str) {
    add_class(tree, LAUNCHER_CLASS, LAUNCHER.replace("/* CASES */", cases));
    tree.entry_class = Some(LAUNCHER_CLASS.into());
}

fn add_class(tree: &mut SourceTree, class: &str, source: String) {
    let name = PathBuf::from(format!("{class}.java"));
    tree.compiled.retain(|compiled| *compiled != name);
    tree.compiled.push(name.clone());
    tree.files.insert(name, source.into());
}

fn is_called(tokens: &Tokens, index: usize) -> bool {
    tokens.text(index + 1) == "(" && tokens.text_before(index) != "new"
}

fn declares_variable(tokens: &Tokens, name: &str) -> bool {
    (0..tokens.0.len()).any(|index| {
        tokens.text(index) == name
            && (tokens.follows_a_word(index) || matches!(tokens.text_before(index), "]" | ">"))
            && matches!(tokens.text(index + 1), "=" | ":")
            && tokens.text(index + 2) != "="
    })
}
