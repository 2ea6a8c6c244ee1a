//! Checks the rules that docs/architecture.md states about the code: the order of the modules, the
//! absence of import cycles, and that the page names only files which exist.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;
use syn::visit::{self, Visit};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

/// A path from the root of the crate, such as `["judge", "verdict", "decide"]`.
type ItemPath = Vec<String>;

/// What one source file refers to. Test code is left out.
#[derive(Default)]
struct Module {
    path: ItemPath,
    /// The modules that it declares, in order.
    children: Vec<String>,
    /// The paths in its `use` declarations and in its code.
    references: Vec<ItemPath>,
    /// Where each name in its `use` declarations comes from.
    imports: HashMap<String, ItemPath>,
}

impl Module {
    /// Turns a path as it is written in this module into one from the root. It returns `None` for a
    /// path that leads to another crate or to a local name.
    fn absolute(&self, written: &[String]) -> Option<ItemPath> {
        let mut path = self.path.clone();
        let first = written.first()?.as_str();
        if !matches!(first, "crate" | "super" | "self") && !self.children.contains(&written[0]) {
            return None;
        }
        for segment in written {
            match segment.as_str() {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" => {}
                _ => path.push(segment.clone()),
            }
        }
        Some(path)
    }

    fn add_use(&mut self, mut prefix: Vec<String>, tree: &syn::UseTree, is_reexport: bool) {
        let (name, local_name) = match tree {
            syn::UseTree::Path(path) => {
                prefix.push(path.ident.to_string());
                return self.add_use(prefix, &path.tree, is_reexport);
            }
            syn::UseTree::Group(group) => {
                for item in &group.items {
                    self.add_use(prefix.clone(), item, is_reexport);
                }
                return;
            }
            syn::UseTree::Name(name) => (name.ident.to_string(), name.ident.to_string()),
            syn::UseTree::Rename(rename) => (rename.ident.to_string(), rename.rename.to_string()),
            syn::UseTree::Glob(_) => ("self".into(), "*".into()),
        };
        prefix.push(name);
        let Some(path) = self.absolute(&prefix) else { return };
        self.imports.insert(local_name, path.clone());
        // A re-export only passes a name on, so the dependency belongs to whoever uses that name.
        if !is_reexport {
            self.references.push(path);
        }
    }
}

fn is_test_only(module: &syn::ItemMod) -> bool {
    module.attrs.iter().any(|attribute| {
        attribute.path().is_ident("cfg")
            && attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test")
    })
}

impl Visit<'_> for Module {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if !is_test_only(module) {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(Vec::new(), &item.tree, !matches!(item.vis, syn::Visibility::Inherited));
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let written: Vec<String> =
            path.segments.iter().map(|part| part.ident.to_string()).collect();
        if written.len() > 1 {
            self.references.extend(self.absolute(&written));
        }
        visit::visit_path(self, path);
    }
}

/// Every module of the crate that has a file of its own.
struct Crate(BTreeMap<ItemPath, Module>);

impl Crate {
    fn read() -> Self {
        let mut all = Self(BTreeMap::new());
        all.read_module(Vec::new());
        all
    }

    fn read_module(&mut self, path: ItemPath) {
        let syntax = syn::parse_file(&fs::read_to_string(file_of(&path)).unwrap()).unwrap();
        let mut module = Module { path: path.clone(), ..Module::default() };
        for item in &syntax.items {
            if let syn::Item::Mod(child) = item
                && child.content.is_none()
                && !is_test_only(child)
            {
                module.children.push(child.ident.to_string());
                self.read_module([&path[..], &[child.ident.to_string()]].concat());
            }
        }
        module.visit_file(&syntax);
        self.0.insert(path, module);
    }

    /// Returns the module that defines the item at `path`, following re-exports.
    fn definition_of(&self, path: &[String]) -> ItemPath {
        let depth = (0..=path.len()).rfind(|&depth| self.0.contains_key(&path[..depth])).unwrap();
        let module = &self.0[&path[..depth]];
        match path.get(depth).and_then(|name| module.imports.get(name)) {
            Some(origin) => self.definition_of(origin),
            None => module.path.clone(),
        }
    }

    fn dependencies_of(&self, module: &ItemPath) -> BTreeSet<ItemPath> {
        let definitions = self.0[module].references.iter().map(|path| self.definition_of(path));
        definitions.filter(|definition| definition != module).collect()
    }

    /// Searches from the last module of `chain` for a way back into `chain`, and panics if there is
    /// one. `finished` holds the modules that are known to lead to no cycle.
    fn assert_no_cycle(&self, chain: &mut Vec<ItemPath>, finished: &mut BTreeSet<ItemPath>) {
        let module = chain.last().unwrap().clone();
        for dependency in self.dependencies_of(&module) {
            if let Some(start) = chain.iter().position(|earlier| *earlier == dependency) {
                let names: Vec<String> =
                    chain[start..].iter().map(|path| path.join("::")).collect();
                panic!("these modules import each other in a cycle: {}", names.join(" -> "));
            }
            if !finished.contains(&dependency) {
                chain.push(dependency);
                self.assert_no_cycle(chain, finished);
                chain.pop();
            }
        }
        finished.insert(module);
    }
}

fn file_of(module: &[String]) -> PathBuf {
    let Some(top) = module.first() else { return Path::new(CHECKOUT).join("src/main.rs") };
    let root = if top == "reference" { "." } else { "src" };
    let path = Path::new(CHECKOUT).join(root).join(module.join("/"));
    if path.join("mod.rs").exists() { path.join("mod.rs") } else { path.with_extension("rs") }
}

fn architecture_page() -> String {
    fs::read_to_string(Path::new(CHECKOUT).join("docs/architecture.md")).unwrap()
}

/// Returns the modules in the order of the table in docs/architecture.md.
fn documented_order() -> Vec<String> {
    let row = Regex::new(r"(?m)^\| `(?:src/)?(\w+)/` \|").unwrap();
    let page = architecture_page();
    let (section, _) = page.split_once("## The main types").unwrap();
    row.captures_iter(section).map(|found| found[1].to_owned()).collect()
}

#[test]
fn each_module_uses_only_those_above_it_in_the_documented_order() {
    let all = Crate::read();
    let order = documented_order();
    assert_eq!(order, all.0[&Vec::new()].children, "the page and main.rs list other modules");
    let position = |path: &ItemPath| order.iter().position(|name| Some(name) == path.first());
    let mut checked = 0;
    for module in all.0.values().filter(|module| !module.path.is_empty()) {
        for reference in module.references.iter().chain(module.imports.values()) {
            assert!(
                position(reference) <= position(&module.path),
                "{} uses {}, which comes later",
                module.path.join("::"),
                reference.join("::")
            );
            checked += 1;
        }
    }
    assert!(checked > 1000, "only {checked} references were found");
}

#[test]
fn no_files_import_each_other() {
    let all = Crate::read();
    let mut finished = BTreeSet::new();
    for module in all.0.keys() {
        all.assert_no_cycle(&mut vec![module.clone()], &mut finished);
    }
}

#[test]
#[should_panic(expected = "in a cycle: a -> b")]
fn a_cycle_through_a_reexport_is_found() {
    let mut all = Crate(BTreeMap::new());
    let files = [("", "pub use a::A;"), ("a", "use super::b::B;"), ("b", "fn f(_: crate::A) {}")];
    for (name, source) in files {
        let path: ItemPath = name.split_terminator("::").map(Into::into).collect();
        let mut module = Module { path: path.clone(), ..Module::default() };
        module.children = if name.is_empty() { vec!["a".into(), "b".into()] } else { Vec::new() };
        module.visit_file(&syn::parse_file(source).unwrap());
        all.0.insert(path, module);
    }
    all.assert_no_cycle(&mut vec![vec!["a".into()]], &mut BTreeSet::new());
}

#[test]
fn the_architecture_page_names_only_files_that_exist() {
    let path = Regex::new(r"`((?:src|tests|reference)/[\w./]*)`").unwrap();
    let page = architecture_page();
    let named: Vec<&str> =
        path.captures_iter(&page).map(|found| found.get(1).unwrap().as_str()).collect();
    assert!(named.len() > 50, "{named:?}");
    for name in named {
        assert!(Path::new(CHECKOUT).join(name).exists(), "{name} does not exist");
    }
}
