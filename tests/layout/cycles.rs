//! Finds the cycles in a crate's imports, and describes them.

use std::collections::{BTreeMap, BTreeSet};

use crate::modules::{Crate, Path};

/// One report for each group of files, or of sibling modules, that import each other.
pub fn reports(source: &Crate) -> Vec<String> {
    let imports = source.imports();
    let mut between_files = Graph::new();
    let mut between_siblings = Graph::new();
    for ((from, to), items) in &imports {
        let items = Vec::from_iter(items.iter().map(String::as_str)).join(", ");
        let line = format!("  {} -> {}: {items}", source.file_names[from], source.file_names[to]);
        between_files.entry((from, to)).or_default().push(line.clone());
        // A module is no sibling of what it contains.
        if let Some(fork) = from.iter().zip(to).position(|(a, b)| a != b) {
            between_siblings.entry((&from[..=fork], &to[..=fork])).or_default().push(line);
        }
    }

    let file_cycles = cycles(&between_files);
    let mut reports = Vec::new();
    for cycle in &file_cycles {
        let names = cycle.iter().map(|&file| source.file_names[file].clone());
        reports.push(report("files", names.collect(), cycle, &between_files));
    }
    for cycle in cycles(&between_siblings) {
        let holds_others = |module: &&[String]| {
            let is_inside = |file: &Path| file.len() > module.len() && file.starts_with(module);
            source.file_names.keys().any(is_inside)
        };
        // A cycle of plain files has been reported above.
        if cycle.iter().any(holds_others) {
            let names = cycle.iter().map(|module| module.join("::"));
            reports.push(report("sibling modules", names.collect(), &cycle, &between_siblings));
        }
    }
    reports
}

type Node<'a> = &'a [String];

/// The edges, each with the lines that describe it.
type Graph<'a> = BTreeMap<(Node<'a>, Node<'a>), Vec<String>>;

/// The strongly connected components that have more than one node.
fn cycles<'a>(graph: &Graph<'a>) -> BTreeSet<BTreeSet<Node<'a>>> {
    let mut successors = BTreeMap::<Node, Vec<Node>>::new();
    graph.keys().for_each(|&(from, to)| successors.entry(from).or_default().push(to));
    let reach_of = |start: Node<'a>| {
        let (mut reached, mut stack) = (BTreeSet::new(), vec![start]);
        while let Some(node) = stack.pop() {
            let next = successors.get(node).into_iter().flatten();
            stack.extend(next.filter(|&&next| reached.insert(next)));
        }
        (start, reached)
    };
    let reach = BTreeMap::from_iter(successors.keys().copied().map(reach_of));
    let component = |(node, reached): (&Node<'a>, &BTreeSet<Node<'a>>)| {
        let leads_back = |other: &Node| reach.get(other).is_some_and(|back| back.contains(node));
        BTreeSet::from_iter(reached.iter().copied().filter(leads_back))
    };
    reach.iter().map(component).filter(|nodes| nodes.len() > 1).collect()
}

fn report(kind: &str, names: Vec<String>, cycle: &BTreeSet<Node>, graph: &Graph) -> String {
    let edges = graph.iter().filter(|((from, to), _)| cycle.contains(from) && cycle.contains(to));
    let lines = Vec::from_iter(edges.flat_map(|(_, lines)| lines).map(String::as_str));
    format!("cycle among {kind}: {}\n{}", names.join(", "), lines.join("\n"))
}
