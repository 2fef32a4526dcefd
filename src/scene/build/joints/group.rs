//! Resolves which bodies a `[[joint]]` table joins.

use std::ops::Range;

use super::description::joint;
use crate::error::Invalid;
use crate::scene::build::bodies::{BodyGroup, BodyNames, Layout};
use crate::scene::build::key_error::KeyError;
use crate::scene::format::tables::{ChainTable, JointTable};
use crate::{Axes, Joint};

/// The indices of each joint's body and connected body. `None` is the world.
type Ends = Vec<(usize, Option<usize>)>;

/// The joints of one table: one for each body that the table's `body` selects.
#[derive(Debug, Clone)]
pub struct JointGroup {
    pub name: String,
    pub joint: Joint,
    pub ends: Ends,
}

impl JointGroup {
    /// `index` is the table's position in the file, which gives the default name.
    pub fn new(
        index: usize,
        table: &JointTable,
        groups: &[BodyGroup],
        names: &BodyNames,
    ) -> Result<Self, KeyError> {
        let selection = names.find("body", &table.body)?;
        let connected = match &table.connected_body {
            Some(name) => Some(names.find("connected_body", name)?.bodies),
            None => None,
        };
        let (group, bodies) = (&groups[selection.group], selection.bodies);
        let is_whole_repeat = group.has_copy(0) && group.count() == bodies.len() as u64;
        // A repeat of one copy is a chain only by the key, which lets a chain be resized to one link.
        let is_chain = is_whole_repeat
            && connected.as_ref() == Some(&bodies)
            && (bodies.len() > 1 || table.chain.is_some());
        let ends = if is_chain {
            chain_ends(table.chain.as_ref(), &group.layout, bodies)?
        } else if table.chain.is_some() {
            let problem = "needs `body` and `connected_body` to name the same repeated body";
            return Err(Invalid::new("chain", problem).into());
        } else {
            paired_ends(bodies, connected)?
        };
        let name = table.name.clone().unwrap_or_else(|| format!("joint{index}"));
        Ok(Self { name, joint: joint(table)?, ends })
    }

    /// The name of one joint, such as `link[3]`. A group's only joint has the group's name.
    pub fn name_of(&self, copy: usize) -> String {
        if self.ends.len() == 1 { self.name.clone() } else { format!("{}[{copy}]", self.name) }
    }
}

/// Joins each copy of a repeat to the one before it in its row.
fn chain_ends(
    table: Option<&ChainTable>,
    layout: &Layout,
    bodies: Range<usize>,
) -> Result<Ends, Invalid> {
    let along = table.and_then(|table| table.along).map(Axes::from);
    let is_pinned = table.and_then(|table| table.pinned).unwrap_or(true);
    let predecessors: Vec<Option<usize>> = match (layout, along) {
        (Layout::Grid(grid), Some(Axes::Y)) => grid.predecessors(1).collect(),
        (Layout::Grid(grid), Some(Axes::Z)) => grid.predecessors(2).collect(),
        (Layout::Grid(grid), _) => grid.predecessors(0).collect(),
        (_, None) => (0..bodies.len()).map(|copy| copy.checked_sub(1)).collect(),
        (Layout::List(_), Some(_)) => {
            return Err(Invalid::new("chain.along", "needs a `repeat`, not `copies`"));
        }
        (_, Some(_)) => {
            return Err(Invalid::new("chain.along", "needs a `repeat`, not a `shell` or a `ring`"));
        }
    };
    let previous = predecessors.into_iter().map(|copy| Some(bodies.start + copy?));
    Ok(bodies
        .clone()
        .zip(previous)
        .filter(|(_, previous)| is_pinned || previous.is_some())
        .collect())
}

/// Joins each body to the world, to a single body, or to the same copy of another repeat.
fn paired_ends(bodies: Range<usize>, connected: Option<Range<usize>>) -> Result<Ends, Invalid> {
    let connect = |(copy, body): (usize, usize)| {
        let connected_body = match &connected {
            None => None,
            Some(others) if others.contains(&body) => return Err("is the body itself"),
            Some(others) if others.len() == 1 => Some(others.start),
            Some(others) if others.len() == bodies.len() => Some(others.start + copy),
            Some(_) => return Err("needs one body, or as many copies as `body` has"),
        };
        Ok((body, connected_body))
    };
    let ends = bodies.clone().enumerate().map(connect).collect::<Result<_, _>>();
    ends.map_err(|problem| Invalid::new("connected_body", problem))
}
