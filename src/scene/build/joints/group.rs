//! Resolves which bodies a `[[joint]]` table joins.

use super::description::joint;
use crate::Joint;
use crate::error::Invalid;
use crate::scene::build::bodies::{BodyGroup, BodyNames, Layout};
use crate::scene::build::key_error::KeyError;
use crate::scene::format::tables::JointTable;

/// The joints of one table: one for each body that the table's `body` selects.
#[derive(Debug, Clone)]
pub struct JointGroup {
    pub name: String,
    pub joint: Joint,
    /// The indices of each joint's body and connected body. `None` is the world.
    pub ends: Vec<(usize, Option<usize>)>,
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
        // A repeat that is joined to itself forms a chain along each row. The first link of a row
        // hangs on the world.
        let is_chain = connected.as_ref() == Some(&selection.bodies) && selection.bodies.len() > 1;
        let starts_row: Vec<bool> = match groups[selection.group].layout {
            Layout::Grid(grid) if is_chain => grid.row_starts().collect(),
            _ => vec![true],
        };
        let connect = |(copy, body): (usize, usize)| {
            let connected_body = match &connected {
                None => None,
                Some(_) if is_chain => (starts_row.get(copy) != Some(&true)).then(|| body - 1),
                Some(others) if others.contains(&body) => return Err("is the body itself"),
                Some(others) if others.len() == 1 => Some(others.start),
                Some(others) if others.len() == selection.bodies.len() => Some(others.start + copy),
                Some(_) => return Err("needs one body, or as many copies as `body` has"),
            };
            Ok((body, connected_body))
        };
        let ends = selection.bodies.clone().enumerate().map(connect).collect::<Result<_, _>>();
        Ok(Self {
            name: table.name.clone().unwrap_or_else(|| format!("joint{index}")),
            joint: joint(table)?,
            ends: ends.map_err(|problem| Invalid::new("connected_body", problem))?,
        })
    }

    /// The name of one joint, such as `link[3]`. A group's only joint has the group's name.
    pub fn name_of(&self, copy: usize) -> String {
        if self.ends.len() == 1 { self.name.clone() } else { format!("{}[{copy}]", self.name) }
    }
}
