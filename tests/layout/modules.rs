//! Reads a crate's modules, and resolves the paths in them to the files that define the items.
//!
//! Macros are not expanded and types are not inferred. A method call is therefore no import, even
//! if its `impl` block is in another file than its type. Scopes are not tracked either, so a local
//! variable that has the name of a glob-imported item counts as a use of that item.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, ItemUse, UseTree, Visibility};

/// The segments of a path. A module's path starts below the crate root.
pub type Path = Vec<String>;

/// The items that each file takes from each other file. A file goes by the path of its module.
pub type Imports = BTreeMap<(Path, Path), BTreeSet<String>>;

#[derive(Default)]
struct Module {
    /// The module that the file as a whole is. It differs from this one for an inline module.
    file: Path,
    items: BTreeSet<String>,
    /// The names that its macros appear to define.
    macro_items: BTreeSet<String>,
    named_uses: Vec<(String, Path)>,
    glob_uses: Vec<Path>,
    /// Every path in its code, and every private `use`.
    mentions: BTreeSet<Path>,
}

#[derive(Clone)]
enum Target {
    Module(Path),
    Item { module: Path, name: String },
}

/// A module and a function may share a name, so a lookup says which it prefers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prefer {
    Module,
    Item,
}

/// The lookups under way, as modules may glob-import each other.
type Pending = BTreeSet<(Path, String, Prefer)>;

#[derive(Default)]
pub struct Crate {
    modules: BTreeMap<Path, Module>,
    pub file_names: BTreeMap<Path, String>,
}

impl Crate {
    /// Follows the `mod` lines from `lib.rs`. `read` gives the text of a file under `src/`.
    pub fn load(read: &dyn Fn(&str) -> Option<String>) -> Self {
        let mut loaded = Self::default();
        loaded.load_file(&Path::new(), read);
        loaded
    }

    pub fn imports(&self) -> Imports {
        let mut imports = Imports::new();
        for (path, importer) in &self.modules {
            for mention in &importer.mentions {
                let target = self.resolve(path, mention, Prefer::Item, &mut Pending::new());
                let Some(Target::Item { module, name }) = target else { continue };
                let files = (importer.file.clone(), self.modules[&module].file.clone());
                if files.0 != files.1 {
                    imports.entry(files).or_default().insert(name);
                }
            }
        }
        imports
    }

    fn load_file(&mut self, path: &Path, read: &dyn Fn(&str) -> Option<String>) {
        let stem = if path.is_empty() { "lib".to_owned() } else { path.join("/") };
        let (name, text) = [format!("{stem}.rs"), format!("{stem}/mod.rs")]
            .into_iter()
            .find_map(|name| read(&name).map(|text| (name, text)))
            .unwrap_or_else(|| panic!("there is neither src/{stem}.rs nor src/{stem}/mod.rs"));
        let file = syn::parse_file(&text).unwrap_or_else(|error| panic!("src/{name}: {error}"));
        self.file_names.insert(path.clone(), name);
        self.load_items(path, path, &file.items, read);
    }

    fn load_items(
        &mut self,
        path: &Path,
        file: &Path,
        items: &[Item],
        read: &dyn Fn(&str) -> Option<String>,
    ) {
        let mut module = Module { file: file.clone(), ..Module::default() };
        for item in items.iter().filter(|item| !is_for_tests(item)) {
            match item {
                Item::Mod(child) => {
                    let child_path = joined(path, &child.ident);
                    match &child.content {
                        Some((_, items)) => self.load_items(&child_path, file, items, read),
                        None => self.load_file(&child_path, read),
                    }
                }
                Item::Use(line) => module.add_use(line),
                _ => {
                    module.items.extend(name_of(item).map(ToString::to_string));
                    if let Item::Macro(call) = item {
                        module.guess_macro_items(call.mac.tokens.clone(), call.ident.is_none());
                    }
                    module.scan(item.to_token_stream());
                }
            }
        }
        self.modules.insert(path.clone(), module);
    }

    /// Returns `None` for what is not an item or a module of this crate.
    fn resolve(
        &self,
        from: &Path,
        path: &[String],
        prefer: Prefer,
        pending: &mut Pending,
    ) -> Option<Target> {
        let mut target = Target::Module(from.clone());
        for (index, segment) in path.iter().enumerate() {
            // What follows an item is one of its variants or associated items.
            let Target::Module(module) = &target else { break };
            let prefer = if index + 1 == path.len() { prefer } else { Prefer::Module };
            target = match segment.as_str() {
                "crate" => Target::Module(Path::new()),
                "self" => continue,
                "super" => Target::Module(module.split_last()?.1.to_vec()),
                name => self.look_up(module, name, prefer, pending).or_else(|| {
                    // A macro made the item in a way that could not be guessed.
                    (index > 0)
                        .then(|| Target::Item { module: module.clone(), name: name.into() })
                        .filter(|_| !self.modules[module].uses_name(name))
                })?,
            };
        }
        Some(target)
    }

    fn look_up(
        &self,
        path: &Path,
        name: &str,
        prefer: Prefer,
        pending: &mut Pending,
    ) -> Option<Target> {
        let key = (path.clone(), name.to_owned(), prefer);
        if !pending.insert(key.clone()) {
            return None;
        }
        let module = &self.modules[path];
        let item = Target::Item { module: path.clone(), name: name.into() };
        let child = joined(path, name);
        let mut found = Vec::new();
        found.extend(self.modules.contains_key(&child).then_some(Target::Module(child)));
        found.extend(module.items.contains(name).then(|| item.clone()));
        for (_, source) in module.named_uses.iter().filter(|(alias, _)| alias == name) {
            found.extend(self.resolve(path, source, prefer, pending));
        }
        if found.is_empty() && !module.uses_name(name) {
            found.extend(module.macro_items.contains(name).then_some(item));
            for glob in &module.glob_uses {
                let source = self.resolve(path, glob, Prefer::Module, pending);
                if let Some(Target::Module(source)) = source {
                    found.extend(self.look_up(&source, name, prefer, pending));
                }
            }
        }
        pending.remove(&key);
        found
            .into_iter()
            .min_by_key(|target| matches!(target, Target::Module(_)) != (prefer == Prefer::Module))
    }
}

impl Module {
    fn uses_name(&self, name: &str) -> bool {
        self.named_uses.iter().any(|(alias, _)| alias == name)
    }

    fn add_use(&mut self, line: &ItemUse) {
        self.add_use_tree(&Path::new(), &line.tree, matches!(line.vis, Visibility::Inherited));
    }

    fn add_use_tree(&mut self, prefix: &Path, tree: &UseTree, is_private: bool) {
        let (name, alias) = match tree {
            UseTree::Path(step) => {
                return self.add_use_tree(&joined(prefix, &step.ident), &step.tree, is_private);
            }
            UseTree::Group(group) => {
                group.items.iter().for_each(|tree| self.add_use_tree(prefix, tree, is_private));
                return;
            }
            UseTree::Glob(_) => return self.glob_uses.push(prefix.clone()),
            UseTree::Name(leaf) if leaf.ident == "self" => {
                (&leaf.ident, prefix.last().cloned().unwrap_or_default())
            }
            UseTree::Name(leaf) => (&leaf.ident, leaf.ident.to_string()),
            UseTree::Rename(leaf) => (&leaf.ident, leaf.rename.to_string()),
        };
        let source = joined(prefix, name);
        // A trait is imported for its methods, so its name need not appear again.
        self.mentions.extend(is_private.then(|| source.clone()));
        self.named_uses.push((alias, source));
    }

    /// Collects the paths in some code, and the `use` lines inside its functions.
    fn scan(&mut self, stream: TokenStream) {
        let tokens = Vec::from_iter(stream);
        let mut at = 0;
        while at < tokens.len() {
            let (before, rest) = tokens.split_at(at);
            at += 1;
            match rest {
                [TokenTree::Group(group), ..] => self.scan(group.stream()),
                [TokenTree::Ident(word), ..] if word == "use" => {
                    let Some(end) = rest.iter().position(|token| is_punct(token, ';')) else {
                        continue;
                    };
                    if let Ok(line) = syn::parse2(rest[..=end].iter().cloned().collect()) {
                        self.add_use(&line);
                        at += end;
                    }
                }
                [TokenTree::Ident(first), ..] => {
                    let mut path = vec![first.to_string()];
                    while let [a, b, TokenTree::Ident(next), ..] = &tokens[at..]
                        && is_punct(a, ':')
                        && is_punct(b, ':')
                    {
                        path.push(next.to_string());
                        at += 3;
                    }
                    if path.len() > 1 || !is_member_or_binding(before, &tokens[at..]) {
                        self.mentions.insert(path);
                    }
                }
                _ => {}
            }
        }
    }

    /// Takes the names after `struct` and its like, and the `NAME:` rows of a table of constants.
    fn guess_macro_items(&mut self, stream: TokenStream, is_table: bool) {
        const KEYWORDS: [&str; 6] = ["struct", "enum", "trait", "type", "const", "static"];
        let tokens = Vec::from_iter(stream);
        for (at, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => self.guess_macro_items(group.stream(), false),
                TokenTree::Ident(name) => {
                    let name = name.to_string();
                    let follows_keyword =
                        at > 0 && KEYWORDS.contains(&&*tokens[at - 1].to_string());
                    let is_row = is_table
                        && name == name.to_uppercase()
                        && starts_with_lone_colon(&tokens[at + 1..]);
                    let is_static_lifetime = at > 1 && is_punct(&tokens[at - 2], '\'');
                    if (follows_keyword && !is_static_lifetime) || is_row {
                        self.macro_items.insert(name);
                    }
                }
                _ => {}
            }
        }
    }
}

/// Whether a lone name between these tokens is a field, a method or a new variable.
fn is_member_or_binding(before: &[TokenTree], after: &[TokenTree]) -> bool {
    starts_with_lone_colon(after)
        || match before {
            [.., a, b] if is_punct(a, '.') && is_punct(b, '.') => false,
            [.., TokenTree::Ident(word)] => word == "fn" || word == "let",
            [.., last] => is_punct(last, '.'),
            [] => false,
        }
}

fn starts_with_lone_colon(tokens: &[TokenTree]) -> bool {
    let [TokenTree::Punct(first), ..] = tokens else { return false };
    first.as_char() == ':' && first.spacing() == Spacing::Alone
}

fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

fn is_for_tests(item: &Item) -> bool {
    let tokens = Vec::from_iter(item.to_token_stream());
    tokens.chunks_exact(2).take_while(|attribute| is_punct(&attribute[0], '#')).any(|attribute| {
        let text = attribute[1].to_string().replace(' ', "");
        text == "[cfg(test)]" || text.starts_with("[cfg(all(test,")
    })
}

fn name_of(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Const(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Macro(item) => item.ident.as_ref(),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        Item::Union(item) => Some(&item.ident),
        _ => None,
    }
}

fn joined(path: &[String], name: impl ToString) -> Path {
    [path, &[name.to_string()]].concat()
}
