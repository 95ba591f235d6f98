//! The rules of the source tree that ARCHITECTURE.md states.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{Item, UseTree, Visibility};
use walkdir::WalkDir;

const MOST_FILES: usize = 12;

/// A path from the crate's root, such as `["index", "read", "snapshot"]`.
type ItemPath = Vec<String>;

/// What one file says, apart from its tests.
#[derive(Default)]
struct Module {
    path: ItemPath,
    uses: Vec<ItemPath>,
    exports: BTreeMap<String, ItemPath>,
    types: Vec<String>,
    strings: Vec<String>,
}

impl Module {
    fn absolute(&self, written: &[String]) -> ItemPath {
        written.iter().fold(self.path.clone(), |mut path, name| {
            match name.as_str() {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" => {}
                _ => path.push(name.clone()),
            }
            path
        })
    }

    fn import(&mut self, tree: &UseTree, start: &[String], is_export: bool) {
        let with = |name: &syn::Ident| [start, &[name.to_string()]].concat();
        let (path, name) = match tree {
            UseTree::Path(next) => return self.import(&next.tree, &with(&next.ident), is_export),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(tree, start, is_export));
            }
            UseTree::Glob(_) => return self.uses.push(self.absolute(start)),
            UseTree::Name(last) => (self.absolute(&with(&last.ident)), &last.ident),
            UseTree::Rename(last) => (self.absolute(&with(&last.ident)), &last.rename),
        };
        if !is_export {
            self.uses.push(path.clone());
        }
        self.exports.insert(name.to_string(), path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(_) => return,
            Item::Use(item) => {
                return self.import(&item.tree, &[], !matches!(item.vis, Visibility::Inherited));
            }
            Item::Struct(item) => self.types.push(item.ident.to_string()),
            Item::Enum(item) => self.types.push(item.ident.to_string()),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names: ItemPath = path.segments.iter().map(|part| part.ident.to_string()).collect();
        if names.len() > 1 {
            let imported = self.exports.get(&names[0]).map(|start| [start, &names[1..]].concat());
            self.uses.push(imported.unwrap_or_else(|| self.absolute(&names)));
        }
        visit::visit_path(self, path);
    }

    fn visit_attribute(&mut self, _: &syn::Attribute) {}

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_lit_str(&mut self, literal: &syn::LitStr) {
        self.strings.push(literal.value());
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.strings.extend(call.tokens.to_string().split('"').skip(1).step_by(2).map(Into::into));
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn rust_files(folder: &str) -> impl Iterator<Item = PathBuf> {
    let files = WalkDir::new(root().join(folder)).into_iter().map(|file| file.unwrap().into_path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == "rs"))
}

/// The modules of the crate whose root is in this folder.
fn modules(folder: &str) -> BTreeMap<ItemPath, Module> {
    let read = |file: PathBuf| {
        let inside = file.strip_prefix(root().join(folder)).unwrap().with_extension("");
        let names = inside.iter().map(|name| name.to_str().unwrap().to_owned());
        let path: ItemPath =
            names.filter(|name| !["mod", "lib", "main"].contains(&&**name)).collect();
        let is_apart = path.iter().any(|name| name == "bin" || name.ends_with("tests"));
        let mut module = Module { path: path.clone(), ..Module::default() };
        module.visit_file(&syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap());
        (!is_apart).then_some((path, module))
    };
    rust_files(folder).filter_map(read).collect()
}

/// The module that defines an item, behind any re-exports. Other crates' items have none.
fn definer<'a>(modules: &'a BTreeMap<ItemPath, Module>, item: &[String]) -> Option<&'a Module> {
    let module = (0..=item.len()).rev().find_map(|length| modules.get(&item[..length]))?;
    let (name, rest) = item[module.path.len()..].split_first()?;
    match module.exports.get(name) {
        Some(origin) if origin[..] != item[..=module.path.len()] => {
            definer(modules, &[origin, rest].concat())
        }
        Some(_) => None,
        None => Some(module),
    }
}

/// For each folder, which of its entries use which. Its own `mod.rs` is the entry `mod`.
fn imports(crate_folder: &str) -> BTreeMap<String, BTreeSet<(String, String)>> {
    let (modules, mut imports) = (modules(crate_folder), BTreeMap::<_, BTreeSet<_>>::new());
    for user in modules.values() {
        for used in user.uses.iter().filter_map(|item| definer(&modules, item)) {
            let shared = user.path.iter().zip(&used.path).take_while(|(a, b)| a == b).count();
            let entry = |module: &Module| module.path.get(shared).cloned().unwrap_or("mod".into());
            if user.path != used.path {
                let folder = imports.entry(user.path[..shared].join("/")).or_default();
                folder.insert((entry(user), entry(used)));
            }
        }
    }
    imports
}

#[test]
fn no_folder_has_a_circle_of_imports() {
    let mut circles = Vec::new();
    for (folder, mut edges) in ["src", "src/bin/termbridge"].into_iter().flat_map(imports) {
        // Only a circle survives taking away every import that nothing leads to or from.
        while let Some(loose) = edges.iter().find(|(user, used)| {
            !edges.iter().any(|edge| edge.0 == *used) || !edges.iter().any(|edge| edge.1 == *user)
        }) {
            edges.remove(&loose.clone());
        }
        circles.extend((!edges.is_empty()).then(|| format!("{folder}: {edges:?}")));
    }
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn the_architecture_lists_every_folder_after_those_that_it_uses() {
    let architecture = fs::read_to_string(root().join("ARCHITECTURE.md")).unwrap();
    let rows = architecture.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let listed: Vec<&str> = rows.collect();
    for entry in WalkDir::new(root().join("src")).min_depth(1).max_depth(2) {
        let path = entry.unwrap().into_path();
        let folder = format!("{}/", path.strip_prefix(root().join("src")).unwrap().display());
        assert!(!path.is_dir() || folder == "bin/" || listed.contains(&&*folder), "{folder}");
    }
    assert!(listed.iter().all(|folder| root().join("src").join(folder).is_dir()));

    let (mut compared, mut upward) = (0, Vec::new());
    for (folder, edges) in imports("src") {
        let row = |entry: &str| {
            let path = format!("{folder}/{entry}/");
            listed.iter().position(|row| *row == path.trim_start_matches('/'))
        };
        for (user, used) in edges.iter().filter_map(|edge| row(&edge.0).zip(row(&edge.1))) {
            compared += 1;
            upward.extend((used > user).then(|| format!("{} uses {}", listed[user], listed[used])));
        }
    }
    assert!(upward.is_empty() && compared > 40, "{compared}: {upward:#?}");
}

#[test]
fn no_folder_is_a_pile() {
    let mut sizes = BTreeMap::<PathBuf, usize>::new();
    for file in rust_files("src").filter(|file| !file.ends_with("mod.rs")) {
        *sizes.entry(file.parent().unwrap().to_owned()).or_default() += 1;
    }
    assert!(sizes.len() > 20);
    sizes.retain(|_, files| *files > MOST_FILES);
    assert!(sizes.is_empty(), "{sizes:#?}");
}

#[test]
fn no_two_types_of_the_library_share_a_name() {
    let mut homes = BTreeMap::<String, Vec<String>>::new();
    for module in modules("src").into_values() {
        for name in module.types {
            homes.entry(name).or_default().push(module.path.join("/"));
        }
    }
    assert!(homes.contains_key("Snapshot"));
    homes.retain(|_, homes| homes.len() > 1);
    assert!(homes.is_empty(), "{homes:#?}");
}

#[test]
fn the_library_names_no_flag_and_no_command() {
    let is_flag = |word: &str| {
        word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic))
    };
    let strings: Vec<String> = modules("src").into_values().flat_map(|file| file.strings).collect();
    assert!(strings.iter().any(|text| text.contains("has no terms in")));
    let names_one =
        |text: &&String| text.split([' ', '`']).any(is_flag) || text.contains("`termbridge ");
    assert_eq!(Vec::from_iter(strings.iter().filter(names_one)), [""; 0]);
}
